"""The tables of any revision of the schema, read from a database instead of from `tables`."""

from typing import Any

import sqlalchemy
from sqlalchemy import JSON, DateTime, MetaData, Table, event

from turnpost.store import migrate
from turnpost.store.columns import Json, Time

VERSION_TABLE = "alembic_version"


def tables_of(connection: sqlalchemy.Connection, revision: str) -> list[Table]:
    """Each comes after those that it refers to. Another program's tables are left out."""
    metadata = MetaData()
    event.listen(metadata, "column_reflect", _as_on_both_databases)
    metadata.reflect(connection, only=_names_at(revision))
    return metadata.sorted_tables


def _names_at(revision: str) -> list[str]:
    scratch = sqlalchemy.create_engine("sqlite://", poolclass=sqlalchemy.NullPool)
    with scratch.begin() as connection:
        migrate.upgrade(connection, revision)
        names = sqlalchemy.inspect(connection).get_table_names()
    return [name for name in names if name != VERSION_TABLE]


def _as_on_both_databases(inspector: Any, table: Table, column: dict[str, Any]) -> None:
    if isinstance(column["type"], DateTime):
        column["type"] = Time()
    elif isinstance(column["type"], JSON):
        column["type"] = Json
