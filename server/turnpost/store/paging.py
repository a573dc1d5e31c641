"""Lists that are read a page at a time. A page starts past the last key of the one before."""

from typing import Any

from sqlalchemy import ColumnElement, Select

Query = Select[*tuple[Any, ...]]


def newest_first(
    query: Query, key: ColumnElement[Any], before: str | int | None, most: int
) -> Query:
    older = query if before is None else query.where(key < before)
    return older.order_by(key.desc()).limit(most)


def oldest_first(query: Query, key: ColumnElement[Any], after: str | None, most: int) -> Query:
    newer = query if after is None else query.where(key > after)
    return newer.order_by(key).limit(most)
