"""Competitions and their entrants.

A competition's `version` goes up with each change to it, its entrants or its results. So its next
matches can be worked out with no lock held, and stored only if nothing has changed meanwhile.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update

from turnpost.store import players, tables
from turnpost.store.database import Connection, Database, upsert

_competitions, _entrants = tables.competitions.c, tables.entrants.c
_players, _vacations = tables.players.c, tables.vacations.c


class Status(StrEnum):
    OPEN = "open"
    PLAYING = "playing"
    FINISHED = "finished"


class EntrantStatus(StrEnum):
    ENTERED = "entered"
    WITHDRAWN = "withdrawn"
    BOOTED = "booted"
    """Off a ladder. Unlike one who has withdrawn, they may finish their other games."""


@dataclass(frozen=True)
class Competition:
    id: str
    name: str
    format: str
    rounds: int | None
    organiser_id: str | None
    ref_key: str | None
    rules: str
    options: str
    """As its games store them, secrets included."""
    shown_options: dict[str, Any]
    material_id: str | None
    clock: dict[str, Any]
    private_messages: bool
    pool: str
    """The ratings by which it seeds, or ranks its ladder."""
    created_at: datetime
    status: str = Status.OPEN
    version: int = 0
    due_at: datetime | None = None
    """When the worker next looks at it. None before the start, and once its table is final."""

    @property
    def is_ladder(self) -> bool:
        return self.format == "ladder"


@dataclass(frozen=True)
class Entrant:
    player_id: str
    name: str
    seed: int | None
    """From 1. Until the start, only those whom the admin listed have one."""
    status: str
    games_at_once: int
    disabled: bool


async def add(connection: Connection, competition: Competition) -> bool:
    """False if there is one with its `ref_key` already."""
    adding = upsert(connection, tables.competitions).values(vars(competition))
    added = adding.on_conflict_do_nothing().returning(_competitions.id)
    return await connection.scalar(added) is not None


async def get(connection: Connection, id: str, *, lock: bool = False) -> Competition | None:
    query = select(tables.competitions).where(_competitions.id == id)
    rows = await connection.execute(query.with_for_update(key_share=True) if lock else query)
    return next((Competition(**row._asdict()) for row in rows), None)


async def id_with_ref(connection: Connection, ref_key: str | None) -> str:
    query = select(_competitions.id).where(_competitions.ref_key == ref_key)
    return str((await connection.execute(query)).scalar_one())


async def newest(db: Database, before: str | None, most: int) -> list[Competition]:
    query = select(tables.competitions).order_by(_competitions.id.desc()).limit(most)
    rows = await db.rows(query.where(_competitions.id < before) if before else query)
    return [Competition(**row._asdict()) for row in rows]


async def change(connection: Connection, id: str, **values: Any) -> None:
    await _change(connection, _competitions.id == id, values)


async def change_if_as_read(connection: Connection, read: Competition, **values: Any) -> bool:
    unchanged = (_competitions.id == read.id) & (_competitions.version == read.version)
    return await _change(connection, unchanged, values)


async def _change(connection: Connection, which: ColumnElement[bool], values: Any) -> bool:
    changed = update(tables.competitions).where(which)
    changed = changed.values(version=_competitions.version + 1, **values)
    return (await connection.execute(changed)).rowcount > 0


async def remove(connection: Connection, id: str) -> None:
    await connection.execute(delete(tables.competitions).where(_competitions.id == id))


async def claim(db: Database, now: datetime, until: datetime) -> str | None:
    """The id of one that is due. No other worker is given it before `until`, unless it changes."""
    due = select(_competitions.id).where(_competitions.due_at <= now)
    first = due.order_by(_competitions.due_at).limit(1)
    # An idle worker looks without taking SQLite's one write lock.
    if await db.value(first) is None:
        return None
    free = first.with_for_update(skip_locked=True, key_share=True).correlate(None)
    taken = update(tables.competitions).where(_competitions.id == free.scalar_subquery())
    async with db.write() as connection:
        id: str | None = await connection.scalar(
            taken.values(due_at=until).returning(_competitions.id)
        )
    return id


async def entrants(connection: Connection, id: str) -> list[Entrant]:
    """By seed, and then by when they joined."""
    query = (
        select(
            _entrants.player_id,
            players.SHOWN_NAME.label("name"),
            *_entrants["seed", "status", "games_at_once"],
            _players.disabled,
        )
        .join_from(tables.entrants, tables.players)
        .where(_entrants.competition_id == id)
        .order_by(_entrants.seed.nulls_last(), _entrants.joined_at, _entrants.player_id)
    )
    return [Entrant(**row._asdict()) for row in await connection.execute(query)]


async def withdrawn(connection: Connection, id: str) -> set[str]:
    gone = _entrants.competition_id == id, _entrants.status == EntrantStatus.WITHDRAWN
    return set(await connection.scalars(select(_entrants.player_id).where(*gone)))


async def headcounts(db: Database, ids: Sequence[str]) -> dict[str, int]:
    """Of those who haven't left."""
    query = select(_entrants.competition_id, func.count()).group_by(_entrants.competition_id)
    query = query.where(_entrants.competition_id.in_(ids), _IS_IN)
    return {row[0]: row[1] for row in await db.rows(query)}


async def entered_by(db: Database, player_id: str | None) -> list[tuple[str, str, str]]:
    """The id and status of each that they have entered, with their own status in it."""
    query = select(_competitions.id, _competitions.status, _entrants.status).join(tables.entrants)
    rows = await db.rows(query.where(_entrants.player_id == (player_id or "")))
    return [(id, status, theirs) for id, status, theirs in rows]


async def enter(
    connection: Connection, id: str, player_ids: Sequence[str], now: datetime, games_at_once: int
) -> None:
    values = {"competition_id": id, "joined_at": now, "games_at_once": games_at_once}
    rows = [values | {"player_id": one, "status": EntrantStatus.ENTERED} for one in player_ids]
    if rows:
        await connection.execute(insert(tables.entrants), rows)


async def seed(connection: Connection, id: str, best_first: Sequence[str]) -> None:
    one = _entrants.competition_id == id, _entrants.player_id == bindparam("player")
    if rows := [{"player": player, "seed": seed} for seed, player in enumerate(best_first, 1)]:
        await connection.execute(update(tables.entrants).where(*one), rows)


async def change_entrant(connection: Connection, id: str, player_id: str, **values: Any) -> None:
    await connection.execute(update(tables.entrants).where(*_entrant(id, player_id)), values)


async def withdraw(connection: Connection, id: str, player_id: str) -> bool:
    """False if they never entered, or have withdrawn already."""
    gone = EntrantStatus.WITHDRAWN
    leaving = update(tables.entrants).where(*_entrant(id, player_id), _entrants.status != gone)
    return (await connection.execute(leaving.values(status=gone))).rowcount > 0


async def boot(connection: Connection, id: str, player_id: str) -> None:
    booted = update(tables.entrants).where(*_entrant(id, player_id), _IS_IN)
    await connection.execute(booted.values(status=EntrantStatus.BOOTED))


async def remove_entrant(connection: Connection, id: str, player_id: str) -> None:
    await connection.execute(delete(tables.entrants).where(*_entrant(id, player_id)))


async def on_vacation(connection: Connection, now: datetime) -> set[str]:
    away = select(_vacations.player_id).where(_vacations.starts_at <= now, _vacations.ends_at > now)
    return set(await connection.scalars(away))


async def note_return(connection: Connection, player_id: str, now: datetime) -> None:
    """Their ladders can pair them again."""
    theirs = exists().where(*_entrant(_competitions.id, player_id), _IS_IN)
    ladders = (_competitions.format == "ladder") & (_competitions.status == Status.PLAYING)
    await _change(connection, ladders & theirs, {"due_at": now})


_IS_IN = _entrants.status == EntrantStatus.ENTERED


def _entrant(id: Any, player_id: str) -> tuple[ColumnElement[bool], ...]:
    return _entrants.competition_id == id, _entrants.player_id == player_id
