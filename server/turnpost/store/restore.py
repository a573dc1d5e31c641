"""Loading a backup: build the schema that it was taken from, fill that, and migrate on."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NoReturn

import sqlalchemy
from sqlalchemy import Table, delete, exc, func, insert, select

from turnpost.settings import MEGABYTE, SetupError
from turnpost.store import backup_file, migrate, reflection
from turnpost.store.backup_file import Progress, Section

_BATCH_BYTES = MEGABYTE

# What an admin may have made. The rest hangs on these, or is the server's own housekeeping.
_WORTH_KEEPING = {
    "games": "games",
    "players": "players",
    "materials": "maps or scenarios",
    "webhooks": "webhooks",
}


def load(connection: sqlalchemy.Connection, path: Path, progress: Progress) -> None:
    """Within `migrate.changing_schema`, whose transaction undoes it all if anything fails."""
    _clear_unused(connection)
    with backup_file.reading(path) as (contents, lines):
        migrate.upgrade(connection, contents.schema)
        tables = {one.name: one for one in reflection.tables_of(connection, contents.schema)}
        _require_same_shape(tables.values(), contents.sections)
        for table in reversed(tables.values()):
            connection.execute(delete(table))  # the rows that migrations put in
        done = 0
        for section in contents.sections:
            table = tables[section.table]
            for batch in _batches(islice(lines, section.rows)):
                _insert(connection, table, section, batch)
                progress("Restoring", done := done + len(batch), contents.rows)
            _move_sequence_on(connection, table)
    migrate.upgrade(connection)


def _clear_unused(connection: sqlalchemy.Connection) -> None:
    """A server that has only been started counts as empty: its admin token is all that is lost."""
    revision = migrate.revision_of(connection)
    if revision:
        migrate.require_known(revision, "the database")
    tables = reflection.tables_of(connection, revision) if revision else []
    ours = {reflection.VERSION_TABLE, *(table.name for table in tables)}
    if foreign := sorted(set(sqlalchemy.inspect(connection).get_table_names()) - ours):
        _refuse(f"another program's table, {foreign[0]}")
    # Twice, so that a server in use is refused without being locked, and none fills up unseen.
    _require_unused(connection, tables)
    if tables and connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(_WORTH_KEEPING)} IN EXCLUSIVE MODE")
        _require_unused(connection, tables)
    for table in reversed(tables):
        table.drop(connection)
    connection.exec_driver_sql(f"DROP TABLE IF EXISTS {reflection.VERSION_TABLE}")


def _require_unused(connection: sqlalchemy.Connection, tables: list[Table]) -> None:
    held = []
    for table in (table for table in tables if table.name in _WORTH_KEEPING):
        # Signing in to the pages makes the player `admin`.
        counted = select(func.count()).select_from(table).where(table.c.id != "admin")
        if count := connection.scalar(counted):
            held.append(f"{_WORTH_KEEPING[table.name]} ({count})")
    if held:
        _refuse(", ".join(held))


def _refuse(what: str) -> NoReturn:
    raise SetupError(
        f"the database isn't empty: it holds {what}. Nothing was changed; point "
        "TURNPOST_DATABASE_URL at a new database, or TURNPOST_DATA_DIR at a new folder"
    )


def _require_same_shape(tables: Iterable[Table], sections: list[Section]) -> None:
    expected = {table.name: set(table.c.keys()) for table in tables}
    if expected != {section.table: set(section.columns) for section in sections}:
        raise SetupError("the backup's tables aren't those of its schema; nothing was changed")


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line)) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _insert(
    connection: sqlalchemy.Connection, table: Table, section: Section, lines: list[bytes]
) -> None:
    columns = [table.c[name] for name in section.columns]
    try:
        connection.execute(insert(table), [backup_file.read_row(line, columns) for line in lines])
    except exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]  # the next line quotes the row
        raise SetupError(f"can't restore {table.name}: {cause}; nothing was changed") from None


def _move_sequence_on(connection: sqlalchemy.Connection, table: Table) -> None:
    """SQLite does this by itself."""
    column = table.autoincrement_column
    if column is not None and connection.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))
