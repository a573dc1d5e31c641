"""A game's journal."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import bindparam, literal_column, select

from turnpost.engine.events import Event
from turnpost.engine.journal import ENTRY, Entry
from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Database
from turnpost.store.game_writer import GameWriter

_entries = tables.entries.c

_OF_GAME = _entries.game_id == bindparam("game")
_NEWEST = (
    select(_entries.body, _entries.state)
    .where(_OF_GAME)
    .order_by(_entries.step.desc(), _entries.number.desc())
    .limit(literal_column("1"))
)
_BY_NUMBER = Prepared(_NEWEST.where(_entries.number == bindparam("number")))
_LAST_BEFORE = Prepared(_NEWEST.where(_entries.step < bindparam("step")))
_BODIES = select(_entries.body).where(_OF_GAME).order_by(_entries.step, _entries.number)
_DURING = Prepared(_BODIES.where(_entries.step.between(bindparam("first"), bindparam("last"))))
# Each entry's step is the one that an earlier entry opened, so this finds where to start.
_START = _NEWEST.with_only_columns(_entries.step).where(_entries.number <= bindparam("start"))
_AFTER = Prepared(
    _BODIES.where(
        _entries.step.between(_START.correlate(None).scalar_subquery(), bindparam("step")),
        _entries.number.between(bindparam("first"), bindparam("last")),
    )
)


def add(writer: GameWriter, entry: Entry, body: bytes, now: datetime) -> None:
    """`body` is the whole entry as JSON, but for its state, and packed."""
    row = {"game_id": writer.game.id, "step": entry.step, "number": entry.number, "created_at": now}
    writer.add(tables.entries, {**row, "body": body, "state": entry.state})


async def recent(db: Database, game_id: str, number: int) -> Entry | None:
    """The entry with that number, searched for from the end."""
    rows = await db.fetch(_BY_NUMBER, game=game_id, number=number)
    return _entry(*rows[0]) if rows else None


async def opening(db: Database, game_id: str, step: int) -> Entry | None:
    """The entry that opened a step."""
    rows = await db.fetch(_LAST_BEFORE, game=game_id, step=step)
    entry = _entry(*rows[0]) if rows else None
    return entry if entry and entry.opens == step else None


async def during(db: Database, game_id: str, first: int, last: int) -> list[Entry]:
    """The entries of those steps, both included, without their states."""
    return await _bodies(db, _DURING, game=game_id, first=first, last=last)


async def events_after(db: Database, game_id: str, number: int, through: Entry) -> list[Event]:
    """The events after one entry, up to and with another."""
    span = {"start": max(number, 0), "first": number + 1, "last": through.number}
    found = await _bodies(db, _AFTER, game=game_id, step=through.step, **span)
    return [event for entry in found for event in entry.events]


async def whole(db: Database, game_id: str, from_step: int = 0) -> list[Entry]:
    wanted = _entries.game_id == game_id, _entries.step >= from_step
    query = select(_entries.body, _entries.state).where(*wanted)
    rows = await db.rows(query.order_by(_entries.step, _entries.number))
    return [_entry(*row) for row in rows]


async def _bodies(db: Database, query: Prepared, **values: str | int) -> list[Entry]:
    return [ENTRY.validate_json(body) for (body,) in await db.fetch(query, **values)]


def _entry(body: str, state: str) -> Entry:
    return replace(ENTRY.validate_json(body), state=state)
