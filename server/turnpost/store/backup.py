"""Taking a backup: one snapshot of a database in use, for which no writer waits."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy import LargeBinary, Table, func, select, tuple_

from turnpost.settings import SetupError
from turnpost.store import backup_file, migrate, reflection
from turnpost.store.backup_file import Contents, Progress, Section
from turnpost.store.database import Connection, Database


async def take(database: Database, path: Path, now: datetime, progress: Progress) -> Contents:
    """Of the schema as it is, so that a new release can back up a database before migrating it."""
    if database.path and not database.path.exists():
        raise SetupError(f"there is no database at {database.path} to back up")
    path = path.resolve()
    _refuse_to_overwrite(path, database.path)
    async with _snapshot(database) as connection:
        return await connection.run_sync(_write, path, now, progress)


def _refuse_to_overwrite(path: Path, live: Path | None) -> None:
    """Only an earlier backup, or an empty file, may be replaced."""
    if live and str(path) in {f"{live.resolve()}{end}" for end in ("", "-wal", "-shm", "-journal")}:
        raise SetupError(f"{path} is the server's own database; choose another name")
    if path.exists() and not (
        path.is_file() and (path.stat().st_size == 0 or backup_file.is_backup(path))
    ):
        raise SetupError(f"{path} exists and isn't a Turnpost backup; choose another name")


@asynccontextmanager
async def _snapshot(database: Database) -> AsyncIterator[Connection]:
    if database.path:
        opening, begin = database.read(), "BEGIN"
    else:
        opening = database.write_without_timeout()
        begin = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
    async with opening as connection:
        await connection.exec_driver_sql(begin)
        if not database.path:
            # It holds up no writer, and may wait long for a slow disk.
            await connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield connection


def _write(
    connection: sqlalchemy.Connection, path: Path, now: datetime, progress: Progress
) -> Contents:
    revision = migrate.revision_of(connection)
    if revision is None:
        raise SetupError(
            "no Turnpost server has used this database, so there is nothing to back up"
        )
    migrate.require_known(revision, "the database")
    tables = reflection.tables_of(connection, revision)
    sections = [_section(connection, table) for table in tables]
    contents = Contents(backup_file.FORMAT, revision, now, sections)

    def rows() -> Iterator[Sequence[Any]]:
        total = contents.rows
        for done, row in enumerate((row for one in tables for row in _rows(connection, one)), 1):
            yield row
            progress("Backing up", done, total)

    backup_file.write(path, contents, rows())
    return contents


def _section(connection: sqlalchemy.Connection, table: Table) -> Section:
    count = connection.execute(select(func.count()).select_from(table)).scalar_one()
    return Section(table.name, table.c.keys(), count)


def _rows(connection: sqlalchemy.Connection, table: Table) -> Iterator[Sequence[Any]]:
    """Page by page, since a Postgres cursor would fetch 50 rows at a time, however large."""
    bulky = any(isinstance(column.type, LargeBinary) for column in table.c)
    key = list(table.primary_key)
    page = first = select(table).order_by(*key).limit(4 if bulky else 500)
    while rows := connection.execute(page).all():
        yield from rows
        page = first.where(tuple_(*key) > tuple(rows[-1]._mapping[column] for column in key))
