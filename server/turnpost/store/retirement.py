"""A database whose contents have moved refuses every write.

Triggers do the refusing, so it holds for a process that is already running too.
"""

import sqlalchemy

from turnpost.settings import SetupError
from turnpost.store import migrate, reflection
from turnpost.store.database import Database

MOVED = (
    "this database was retired by `turnpost move`; "
    "set TURNPOST_DATABASE_URL to the new one, in .env and wherever else Turnpost gets its settings"
)

_WRITES = "insert", "update", "delete"
_FIND_ON_SQLITE = "SELECT 1 FROM sqlite_master WHERE name = 'moved_server_insert'"
_FIND_ON_POSTGRES = (
    "SELECT 1 FROM pg_trigger WHERE tgname = 'moved' AND tgrelid = to_regclass('server')"
)
# The code is "operator intervention", which callers take for a database that is away.
_REFUSE_ON_POSTGRES = (
    "CREATE OR REPLACE FUNCTION turnpost_moved() RETURNS trigger LANGUAGE plpgsql AS "
    f"$$ BEGIN RAISE EXCEPTION '{MOVED}' USING ERRCODE = '57000'; END $$"
)


async def is_retired(database: Database) -> bool:
    if database.path and not database.path.is_file():
        return False
    query = _FIND_ON_SQLITE if database.path else _FIND_ON_POSTGRES
    return bool(await database.value(sqlalchemy.text(query)))


async def require_in_use(database: Database) -> None:
    if await is_retired(database):
        raise SetupError(MOVED)


async def retire(database: Database) -> None:
    """Writes that are under way finish first."""
    async with migrate.changing_schema(database) as connection:
        await connection.run_sync(_add_triggers)


async def bring_back(database: Database) -> None:
    async with migrate.changing_schema(database) as connection:
        await connection.run_sync(_drop_triggers)


def _add_triggers(connection: sqlalchemy.Connection) -> None:
    run, tables = connection.exec_driver_sql, _tables(connection)
    if connection.dialect.name == "sqlite":
        refuse = f"BEGIN SELECT RAISE(ABORT, '{MOVED}'); END"
        for table in tables:
            for write in _WRITES:
                run(f"CREATE TRIGGER moved_{table}_{write} BEFORE {write} ON {table} {refuse}")
    else:
        run(_REFUSE_ON_POSTGRES)
        writes = " OR ".join(_WRITES)
        for table in tables:
            run(
                f"CREATE TRIGGER moved BEFORE {writes} ON {table} EXECUTE FUNCTION turnpost_moved()"
            )


def _drop_triggers(connection: sqlalchemy.Connection) -> None:
    if connection.dialect.name == "sqlite":
        for table in _tables(connection):
            for write in _WRITES:
                connection.exec_driver_sql(f"DROP TRIGGER moved_{table}_{write}")
    else:
        connection.exec_driver_sql("DROP FUNCTION turnpost_moved CASCADE")


def _tables(connection: sqlalchemy.Connection) -> list[str]:
    revision = migrate.revision_of(connection)
    if revision is None:
        raise SetupError("no Turnpost server has used this database, so there is nothing to move")
    migrate.require_known(revision, "the database")
    return [table.name for table in reflection.tables_of(connection, revision)]
