"""Connections: to Postgres, or to a SQLite file."""

import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import asyncpg
from sqlalchemy import URL, ExceptionContext, Executable, Row, Table, event, exc, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine
from sqlalchemy.util import await_only

from turnpost.settings import MEGABYTE, Settings, SetupError
from turnpost.store.asyncpg_pool import Pool, Prepared
from turnpost.store.postgres import arguments_of, connect

Connection = AsyncConnection
ConstraintError = exc.IntegrityError

WAIT_SECONDS = 30
ANSWER_SECONDS = 20
"""How long Postgres may be silent over one statement before it counts as away."""
IDLE_SECONDS = 30
"""How long a transaction keeps its locks once its process has gone silent."""
MAX_WAL = 8 * MEGABYTE
"""SQLite's log grows past this while a backup reads, and is then cut back."""

# SQLSTATE classes: connection, login, no such database, rollback, resources, shutdown, system.
# The last is a transaction that Postgres ended for being idle.
_AWAY_STATES = ("08", "28", "3D", "40", "53", "57", "58", "25P03")
_AWAY_SQLITE = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "READONLY", "NOTADB", "CORRUPT")
_RETIRED_SQLITE = "SQLITE_CONSTRAINT_TRIGGER"
"""The only triggers are those by which a retired database refuses writes."""


class Unavailable(Exception):
    """The database is away, full or too busy. The same request may work later."""


class Deleted(Exception):
    """What a new row belongs to, such as its game, was deleted a moment ago."""


class Database:
    """Reads and writes have a pool each, so a read costs no BEGIN and never waits for a lock."""

    def __init__(self, url: str) -> None:
        scheme = url.partition("://")[0].partition("+")[0]
        self.path: Path | None = None
        self._direct: Pool | None = None
        try:
            if scheme in {"postgres", "postgresql"}:
                arguments = arguments_of(url)
                self._reader, self._writer, self._slow_writer = _postgres(arguments)
                self._direct = Pool(arguments | {"command_timeout": ANSWER_SECONDS}, 6)
            elif scheme == "sqlite" and make_url(url).database not in {None, "", ":memory:"}:
                self.path = Path(str(make_url(url).database))
                self._reader, self._writer = _sqlite(self.path)
                self._slow_writer = self._writer
            else:
                raise ValueError(url)
        except (ValueError, exc.ArgumentError):
            raise SetupError(
                "TURNPOST_DATABASE_URL must be postgresql://user:password@host/name "
                "or sqlite:///path"
            ) from None

    @classmethod
    def of(cls, settings: Settings) -> "Database":
        if settings.database_url:
            return cls(settings.database_url.get_secret_value())
        return cls(str(URL.create("sqlite", database=str(settings.data_dir / "turnpost.db"))))

    def read(self) -> AbstractAsyncContextManager[Connection]:
        """Each statement sees what was committed when it began."""
        return _guarded(self._reader.connect())

    def write(self) -> AbstractAsyncContextManager[Connection]:
        """One transaction. Don't open a second inside it: SQLite has a single writer."""
        return _guarded(self._writer.begin())

    def write_without_timeout(self) -> AbstractAsyncContextManager[Connection]:
        """Its statements may take any time: for a migration, a backup or a restore."""
        return _guarded(self._slow_writer.begin())

    async def rows(self, query: Executable, **values: Any) -> Sequence[Row[*tuple[Any, ...]]]:
        async with self.read() as connection:
            return (await connection.execute(query, values)).all()

    async def value(self, query: Executable, **values: Any) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in await self.rows(query, **values)), None)

    async def execute(self, statement: Executable, values: Any = None) -> int:
        """As a transaction of its own. Gives the number of rows that it changed."""
        async with self.write() as connection:
            return (await connection.execute(statement, values)).rowcount

    async def fetch(self, prepared: Prepared, **values: Any) -> Sequence[Sequence[Any]]:
        """The rows of one statement, by the shortest way."""
        if self._direct is None:
            return await self.rows(prepared.on_sqlite, **values)
        try:
            return await self._direct.fetch(prepared, values)
        except Exception as error:
            _translate(error)
            raise

    async def change(self, prepared: Prepared, **values: Any) -> Sequence[Sequence[Any]]:
        """Like `fetch`, for a statement that writes. It is a transaction of its own."""
        if self._direct:
            return await self.fetch(prepared, **values)
        async with self.write() as connection:
            return (await connection.execute(prepared.on_sqlite, values)).all()

    async def ping(self) -> None:
        """Raises unless the database answers."""
        await self.value(select(1))

    async def close(self) -> None:
        if self._direct:
            self._direct.close()
        for engine in {self._reader, self._writer, self._slow_writer}:
            await engine.dispose()


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_do_...`."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


@asynccontextmanager
async def _guarded(opening: AbstractAsyncContextManager[Connection]) -> AsyncIterator[Connection]:
    try:
        async with opening as connection:
            if setting := connection.info.get("in_each_transaction"):
                await connection.exec_driver_sql(setting)
            yield connection
    except Exception as error:
        _translate(error)
        raise


def _translate(error: Exception) -> None:
    cause = getattr(error, "orig", error)
    code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", None)
    if code in {"23503", "SQLITE_CONSTRAINT_FOREIGNKEY"}:
        raise Deleted from error
    if code == _RETIRED_SQLITE or _is_away(error):
        raise Unavailable(" ".join(str(cause).split()) or type(cause).__name__) from error


def _is_away(error: Exception) -> bool:
    cause = getattr(error, "orig", error)
    if isinstance(cause, sqlite3.Error):
        return any(name in getattr(cause, "sqlite_errorname", "") for name in _AWAY_SQLITE)
    return (
        isinstance(cause, OSError | exc.TimeoutError | asyncpg.InterfaceError)
        # Between Postgres's word that it is shutting down and its hanging up.
        or any(isinstance(one, asyncpg.InternalClientError) for one in (cause, cause.__cause__))
        or getattr(error, "connection_invalidated", False)
        or (getattr(cause, "sqlstate", None) or "").startswith(_AWAY_STATES)
    )


def _postgres(arguments: dict[str, Any]) -> tuple[AsyncEngine, AsyncEngine, AsyncEngine]:
    def engine(size: int, patience: float | None, **options: Any) -> AsyncEngine:
        timed = {**arguments, "command_timeout": patience}
        made = _engine("postgresql+asyncpg://", size, **options)
        event.listen(made.sync_engine, "do_connect", partial(_connect, timed))
        event.listen(made.sync_engine, "handle_error", _renew_a_silent_pool)
        event.listen(made.sync_engine, "checkout", _pass_over_if_closed)
        event.listen(made.sync_engine, "close", _hang_up)
        return made

    reader = engine(4, ANSWER_SECONDS, isolation_level="AUTOCOMMIT")
    writers = engine(6, ANSWER_SECONDS), engine(1, None)
    for writer in writers:
        event.listen(writer.sync_engine, "connect", _limit_idling)
    return reader, *writers


def _connect(arguments: dict[str, Any], dialect: Any, record: Any, *unused: Any) -> Any:
    driver, record.info["pooled"] = await_only(connect(arguments))

    async def opened() -> Any:
        return driver

    unnamed = {"prepared_statement_cache_size": 0, "prepared_statement_name_func": lambda: ""}
    return dialect.connect(async_creator_fn=opened, **(unnamed if record.info["pooled"] else {}))


def _renew_a_silent_pool(context: ExceptionContext) -> None:
    """After a failover every pooled connection is dead, and each would cost a request its wait."""
    if isinstance(context.original_exception, TimeoutError):
        context.is_disconnect = context.invalidate_pool_on_disconnect = True


def _pass_over_if_closed(connection: Any, record: Any, proxy: Any) -> None:
    """Otherwise each pool would fail one request, however long ago Postgres was restarted."""
    if connection.driver_connection.is_closed():
        raise exc.DisconnectionError


def _hang_up(connection: Any, record: Any) -> None:
    """A polite close would wait for a silent Postgres, and then log a traceback."""
    connection.driver_connection.terminate()


def _limit_idling(connection: Any, record: Any) -> None:
    """Or a machine that vanished in a transaction would keep its locks."""
    # Not a start-up parameter, since connection poolers refuse those that they don't know.
    setting = f"idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'"
    if record.info["pooled"]:
        record.info["in_each_transaction"] = f"SET LOCAL {setting}"
    else:
        connection.run_async(lambda driver: driver.execute(f"SET {setting}"))


def _sqlite(path: Path) -> tuple[AsyncEngine, AsyncEngine]:
    url = URL.create("sqlite+aiosqlite", database=str(path))
    arguments = {"timeout": WAIT_SECONDS, "isolation_level": None}
    reader = _engine(url, 4, connect_args=arguments)
    writer = _engine(url, 1, connect_args=arguments)

    @event.listens_for(writer.sync_engine, "connect")
    def configure(connection: Any, record: Any) -> None:
        cursor = connection.cursor()
        for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=FAST"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.execute(f"PRAGMA journal_size_limit={MAX_WAL}")
        cursor.close()

    @event.listens_for(writer.sync_engine, "begin")
    def lock_at_once(connection: Any) -> None:
        # This stands in for Postgres's row locks.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return reader, writer


def _engine(url: str | URL, size: int, **options: Any) -> AsyncEngine:
    return create_async_engine(
        url,
        pool_size=size,
        max_overflow=0,
        pool_timeout=WAIT_SECONDS,
        hide_parameters=True,  # orders and seeds stay out of the log
        **options,
    )
