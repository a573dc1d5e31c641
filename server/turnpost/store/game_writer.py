"""The one way in which a game is saved, with the rows that go with its change.

It is all stored, or nothing is. A change that needs other SQL takes the game's lock. One that
doesn't is stored only if the game's version hasn't moved, which on Postgres is one statement.
"""

from contextlib import AsyncExitStack
from functools import lru_cache
from typing import Any

from sqlalchemy import ARRAY, FromClause, Insert, Table, bindparam, func, select, true, update
from sqlalchemy.dialects import postgresql, sqlite

from turnpost.store import games, tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database, Deleted, upsert
from turnpost.store.game import Game

Shape = tuple[tuple[Table, tuple[str, ...], bool], ...]
"""The tables that are written, each with its columns, and whether it gets several rows."""

_games, _seats = tables.games.c, tables.seats.c
_LOCK = select(_games.version).where(_games.id == bindparam("game")).with_for_update(key_share=True)
_UNCHANGED = select(_games.id).where(
    _games.id == bindparam("game"), _games.version == bindparam("read_version")
)


class Stale(Exception):
    """Another has changed the game since it was read, or is doing so. Nothing was stored."""


class GameWriter:
    game: Game

    def __init__(self, db: Database, exits: AsyncExitStack) -> None:
        """Leaving `exits` commits."""
        self.db, self._exits = db, exits
        self._connection: Connection | None = None
        self._rows: dict[Table, list[dict[str, Any]]] = {}

    async def open(self, game: Game | str) -> None:
        """Read the game with that id under its lock, or start from a copy of the given one."""
        if isinstance(game, Game):
            self.game = game.copy()
            return
        self._connection = await self._exits.enter_async_context(self.db.write())
        await self._connection.execute(_LOCK, {"game": game})
        if (found := await games.load(self._connection, game)) is None:
            raise Deleted
        self.game = found

    async def connection(self) -> Connection:
        """Takes the game's lock, and keeps it to the end."""
        if self._connection is None:
            self._connection = await self._exits.enter_async_context(self.db.write())
            version = await self._connection.scalar(_LOCK, {"game": self.game.id})
            if version != self.game.read_version:
                raise Stale
        return self._connection

    def add(self, table: Table, *rows: dict[str, Any]) -> None:
        """Rows of one table have the same columns. They are written by `save`."""
        for row in rows:
            self._rows.setdefault(table, []).append(row)

    async def save(self) -> None:
        if self._connection or self.db.path or self.game.stored is None:
            connection = await self.connection()
            await games.save(connection, self.game)
            for table, rows in self._rows.items():
                await connection.execute(_adding(upsert(connection, table)), rows)
            return
        as_read = {"game": self.game.id, "read_version": self.game.read_version}
        changed, seats = games.take_changes(self.game)
        changed["version"] = self.game.version
        written = {tables.seats: seats, **self._rows} if seats else self._rows
        shape = tuple((table, tuple(rows[0]), len(rows) > 1) for table, rows in written.items())
        columns = {
            f"{table.name}__{name}": [row[name] for row in written[table]] if several else first
            for table, _, several in shape
            for name, first in written[table][0].items()
        }
        statement = _statement(tuple(changed), shape)
        if not await self.db.fetch(statement, **as_read, **changed, **columns):
            raise Stale


@lru_cache(maxsize=100)
def _statement(changed: tuple[str, ...], shape: Shape) -> Prepared:
    """Every part takes its rows from `saved`, so none writes unless the game's row was written."""
    unchanged = _UNCHANGED.with_for_update(key_share=True, skip_locked=True).scalar_subquery()
    saving = update(tables.games).where(_games.id == unchanged.correlate(None))
    saving = saving.values({name: bindparam(name, type_=_games[name].type) for name in changed})
    saved = saving.returning(_games.id).cte("saved")
    parts = []
    for table, names, several in shape:
        rows = _rows(table, names) if several else _row(table, names)
        if table is tables.seats:
            theirs = _seats.game_id == saved.c.id, _seats.number == rows.c.number
            values = {name: rows.c[name] for name in names if name != "number"}
            parts.append(update(table).where(*theirs).values(values).cte())
        else:
            if_saved = select(*rows.c).join_from(saved, rows, true())
            parts.append(_adding(postgresql.insert(table).from_select(names, if_saved)).cte())
    return Prepared(select(saved.c.id).add_cte(*parts))


def _row(table: Table, names: tuple[str, ...]) -> FromClause:
    """Arrays of one would cost both ends more."""
    values = [bindparam(f"{table.name}__{n}", type_=table.c[n].type).label(n) for n in names]
    return select(*values).subquery()


def _rows(table: Table, names: tuple[str, ...]) -> FromClause:
    """Rows that are sent as an array for each column, so that one statement fits any number."""
    arrays = [
        bindparam(f"{table.name}__{name}", type_=ARRAY(table.c[name].type, dimensions=1))
        for name in names
    ]
    return func.unnest(*arrays).table_valued(*names).render_derived()


def _adding(adding: postgresql.Insert | sqlite.Insert) -> Insert:
    """A list takes the place of the seat's last. Any other row is new."""
    if adding.table is not tables.order_lists:
        return adding
    key = adding.table.primary_key
    others = {c.name: adding.excluded[c.name] for c in adding.table.c if not c.primary_key}
    return adding.on_conflict_do_update(index_elements=key, set_=others)
