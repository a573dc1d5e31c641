"""The uploaded maps and scenarios that the club can choose by name."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, exists, select

from turnpost.engine import fold
from turnpost.store import tables
from turnpost.store.database import Connection, Database, upsert
from turnpost.store.game import GameStatus, SeatStatus

_library, _games, _seats = tables.library.c, tables.games.c, tables.seats.c
_ENTRIES = select(*_library["material_id", "rules", "name", "player_id"])


@dataclass(frozen=True)
class Entry:
    material_id: str
    rules: str
    name: str
    player_id: str | None


async def of_rules(db: Database, rules: Collection[str]) -> list[Entry]:
    return await _where(db, _library.rules.in_(rules))


async def named(db: Database, name: str) -> list[Entry]:
    """At most one for each rule set."""
    key = fold(name)
    # Postgres fails on a NUL, which no name holds.
    return await _where(db, _library.name_key == key) if key.isprintable() else []


async def entry(connection: Connection, material_id: str) -> Entry | None:
    found = await connection.execute(_ENTRIES.where(_library.material_id == material_id))
    return next((Entry(*row) for row in found), None)


async def is_guest_on(db: Database, material_id: str, player_id: str) -> bool:
    """Whether they have a seat in another's unfinished game on a material that isn't theirs."""
    own = exists().where(_library.material_id == material_id, _library.player_id == player_id)
    query = (
        select(_games.id)
        .join_from(tables.seats, tables.games)
        .where(_seats.player_id == player_id, _seats.status != SeatStatus.DECLINED)
        .where(_games.material_id == material_id, _games.status != GameStatus.FINISHED)
        .where(_games.host_id.is_distinct_from(player_id), ~own)
    )
    return await db.value(query.limit(1)) is not None


async def add(connection: Connection, new: Entry) -> bool:
    """Whether the material is listed now. It isn't if another has that name."""
    row = vars(new) | {"name_key": fold(new.name)}
    await connection.execute(upsert(connection, tables.library).on_conflict_do_nothing(), row)
    return await entry(connection, new.material_id) is not None


async def make_room(connection: Connection, new: Entry) -> None:
    """Removes the same player's entries that have its name or its material."""
    theirs = _library.rules == new.rules, _library.player_id == new.player_id
    same = (_library.name_key == fold(new.name)) | (_library.material_id == new.material_id)
    await connection.execute(delete(tables.library).where(*theirs, same))


async def remove(connection: Connection, material_id: str) -> None:
    await connection.execute(delete(tables.library).where(_library.material_id == material_id))


async def _where(db: Database, condition: ColumnElement[bool]) -> list[Entry]:
    return [Entry(*row) for row in await db.rows(_ENTRIES.where(condition))]
