"""Saving a game that was changed without its lock, with the rows that go with the change.

It is all stored, or nothing is: if the game's version has moved since it was read, the caller
does the work again under the lock. On Postgres this is one statement, and so one round trip.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import ARRAY, Insert, Table, bindparam, func, select, true, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.sql.selectable import TableValuedAlias

from turnpost.store import games, tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Database
from turnpost.store.games import Game

Rows = Sequence[Mapping[str, Any]]
Shape = tuple[tuple[Table, tuple[str, ...]], ...]
"""The tables that are written, each with its columns."""

_games, _seats = tables.games.c, tables.seats.c
_UNCHANGED = select(_games.id).where(
    _games.id == bindparam("game"), _games.version == bindparam("read_version")
)


async def save(db: Database, game: Game, added: Mapping[Table, Rows]) -> bool:
    """False if another has changed the game, or holds its lock. `game` is then of no more use."""
    as_read = {"game": game.id, "read_version": game.version}
    added = {table: rows for table, rows in added.items() if rows}
    if db.path:
        return await _in_a_transaction(db, game, as_read, added)
    changed, seats = games.take_changes(game)
    written = {tables.seats: seats, **added} if seats else added
    shape = tuple((table, tuple(rows[0])) for table, rows in written.items())
    columns = {
        f"{table.name}__{name}": [row[name] for row in written[table]]
        for table, names in shape
        for name in names
    }
    return bool(await db.fetch(_statement(tuple(changed), shape), **as_read, **changed, **columns))


async def _in_a_transaction(
    db: Database, game: Game, as_read: Mapping[str, Any], added: Mapping[Table, Rows]
) -> bool:
    async with db.write() as connection:
        if await connection.scalar(_UNCHANGED, as_read) is None:
            return False
        for table, rows in added.items():
            await connection.execute(_adding(sqlite.insert(table)), rows)
        await games.save(connection, game)
    return True


@lru_cache(maxsize=64)
def _statement(changed: tuple[str, ...], shape: Shape) -> Prepared:
    """Every part takes its rows from `saved`, so none writes unless the game's row was written."""
    unchanged = _UNCHANGED.with_for_update(key_share=True, skip_locked=True).scalar_subquery()
    saving = update(tables.games).where(_games.id == unchanged.correlate(None))
    saving = saving.values({name: bindparam(name, type_=_games[name].type) for name in changed})
    saved = saving.returning(_games.id).cte("saved")
    parts = []
    for table, names in shape:
        rows = _rows(table, names)
        if table is tables.seats:
            theirs = _seats.game_id == saved.c.id, _seats.number == rows.c.number
            values = {name: rows.c[name] for name in names if name != "number"}
            parts.append(update(table).where(*theirs).values(values).cte())
        else:
            if_saved = select(*rows.c).join_from(saved, rows, true())
            parts.append(_adding(postgresql.insert(table).from_select(names, if_saved)).cte())
    return Prepared(select(saved.c.id).add_cte(*parts))


def _rows(table: Table, names: tuple[str, ...]) -> TableValuedAlias:
    """Rows that are sent as an array for each column, so that one statement fits any number."""
    arrays = [
        bindparam(f"{table.name}__{name}", type_=ARRAY(table.c[name].type, dimensions=1))
        for name in names
    ]
    return func.unnest(*arrays).table_valued(*names).render_derived()


def _adding(adding: postgresql.Insert | sqlite.Insert) -> Insert:
    """A list takes the place of its draft. Any other row is new."""
    if adding.table is not tables.order_lists:
        return adding
    key = adding.table.primary_key
    others = {c.name: adding.excluded[c.name] for c in adding.table.c if not c.primary_key}
    return adding.on_conflict_do_update(index_elements=key, set_=others)
