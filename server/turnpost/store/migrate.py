"""Bringing a database's schema up to date, once, however many processes start together."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from turnpost.settings import SetupError
from turnpost.store.database import WAIT_SECONDS, Connection, Database

_PACKAGE = Path(__file__).parents[1]
_MIGRATION_LOCK = int.from_bytes(b"turnpost") >> 1


def alembic_config() -> Config:
    shipped = _PACKAGE / "migrations"
    folder = shipped if shipped.is_dir() else _PACKAGE.parents[1] / "migrations"  # a checkout
    config = Config()
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


async def migrate(database: Database) -> None:
    if database.path is None:
        # Nearly every start has nothing to do, and needn't queue for the lock.
        async with database.read() as connection:
            if await connection.run_sync(revision_of) == _newest():
                return
    async with changing_schema(database) as connection:
        await connection.run_sync(_catch_up, database.path)


@asynccontextmanager
async def changing_schema(database: Database) -> AsyncIterator[Connection]:
    """One transaction, which no other process's change of the schema can overlap."""
    if database.path is None:
        async with database.write_without_timeout() as connection:
            lock = sqlalchemy.func.pg_advisory_xact_lock(_MIGRATION_LOCK)
            await connection.execute(sqlalchemy.select(lock))
            yield connection
        return
    _prepare_file(database.path)
    # SQLite alters a table by copying and dropping it, and on the writer's connection, which
    # enforces foreign keys, that would delete every row that refers to it.
    async with database.read() as connection:
        await connection.exec_driver_sql("PRAGMA synchronous=FULL")
        await connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection
        await connection.commit()


def revision_of(connection: sqlalchemy.Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def require_known(revision: str, of: str) -> None:
    scripts = ScriptDirectory.from_config(alembic_config())
    if revision not in {script.revision for script in scripts.walk_revisions()}:
        raise SetupError(f"{of} is from a newer Turnpost (schema {revision}); upgrade this one")


def upgrade(connection: sqlalchemy.Connection, revision: str = "head") -> None:
    config = alembic_config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)
    if connection.dialect.name == "sqlite" and (
        orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first()
    ):
        raise SetupError(f"a row of {orphan[0]} refers to a missing one; nothing was changed")


def _newest() -> str | None:
    return ScriptDirectory.from_config(alembic_config()).get_current_head()


def _prepare_file(path: Path) -> None:
    try:
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as connection:
            if not path.stat().st_size:
                connection.execute("PRAGMA auto_vacuum=INCREMENTAL")
            connection.execute("PRAGMA journal_mode=WAL")
    except (OSError, sqlite3.Error) as error:
        # Only a process that is switching the file to WAL this instant makes it busy.
        if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            raise SetupError(f"can't open the database {path}: {error}") from None


def _catch_up(connection: sqlalchemy.Connection, path: Path | None) -> None:
    current = revision_of(connection)
    if current == _newest():
        return
    if current:
        require_known(current, "the database")
    if path and current:
        _copy(path, path.with_name(f"{path.name}.schema-{current}"))
    upgrade(connection)


def _copy(path: Path, to: Path) -> None:
    to.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(to)) as copy:
        source.backup(copy)
