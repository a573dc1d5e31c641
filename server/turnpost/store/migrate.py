"""Bringing a database's schema up to date, once, however many processes start together."""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from turnpost.settings import SetupError
from turnpost.store.database import WAIT_SECONDS, Database

_PACKAGE = Path(__file__).parents[1]
_MIGRATION_LOCK = int.from_bytes(b"turnpost") >> 1


def alembic_config() -> Config:
    shipped = _PACKAGE / "migrations"
    folder = shipped if shipped.is_dir() else _PACKAGE.parents[1] / "migrations"  # a checkout
    config = Config()
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


async def migrate(database: Database) -> None:
    if database.path:
        _prepare_file(database.path)
    async with database.write() as connection:
        await connection.run_sync(_upgrade, database.path)


def _prepare_file(path: Path) -> None:
    try:
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
    except (OSError, sqlite3.Error) as error:
        # Only a process that is switching the file to WAL this instant makes it busy.
        if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            raise SetupError(f"can't open the database {path}: {error}") from None


def _upgrade(connection: sqlalchemy.Connection, path: Path | None) -> None:
    if path is None:
        connection.execute(
            sqlalchemy.select(sqlalchemy.func.pg_advisory_xact_lock(_MIGRATION_LOCK))
        )
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    current = MigrationContext.configure(connection).get_current_revision()
    if current == scripts.get_current_head():
        return
    if current and current not in {script.revision for script in scripts.walk_revisions()}:
        raise SetupError(
            f"the database is from a newer Turnpost (schema {current}); upgrade this one"
        )
    if path and current:
        _copy(path, path.with_name(f"{path.name}.schema-{current}"))
    config.attributes["connection"] = connection
    command.upgrade(config, "head")


def _copy(path: Path, to: Path) -> None:
    to.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(to)) as copy:
        source.backup(copy)
