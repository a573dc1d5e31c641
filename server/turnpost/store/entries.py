"""A game's journal."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam, select

from turnpost.engine.events import Event
from turnpost.engine.journal import ENTRY, Entry
from turnpost.store import tables
from turnpost.store.database import Database
from turnpost.store.game_writer import GameWriter

_entries = tables.entries.c

_NEWEST_FIRST = (
    select(_entries.body, _entries.state)
    .where(_entries.game_id == bindparam("game"))
    .order_by(_entries.step.desc(), _entries.number.desc())
    .limit(1)
)
_BY_NUMBER = _NEWEST_FIRST.where(_entries.number == bindparam("number"))
_LAST_BEFORE = _NEWEST_FIRST.where(_entries.step < bindparam("step"))


def add(writer: GameWriter, entry: Entry, body: str, now: datetime) -> None:
    """`body` is the whole entry as JSON, but for its state."""
    row = {"game_id": writer.game.id, "step": entry.step, "number": entry.number, "created_at": now}
    writer.add(tables.entries, {**row, "body": body, "state": entry.state})


async def recent(db: Database, game_id: str, number: int) -> Entry | None:
    """The entry with that number, searched for from the end."""
    rows = await db.rows(_BY_NUMBER, game=game_id, number=number)
    return _entry(*rows[0]) if rows else None


async def opening(db: Database, game_id: str, step: int) -> Entry | None:
    """The entry that opened a step."""
    rows = await db.rows(_LAST_BEFORE, game=game_id, step=step)
    entry = _entry(*rows[0]) if rows else None
    return entry if entry and entry.opens == step else None


async def during(db: Database, game_id: str, first: int, last: int) -> list[Entry]:
    """The entries of those steps, both included, without their states."""
    return await _bodies(db, game_id, _entries.step.between(first, last))


async def events_after(db: Database, game_id: str, number: int, through: Entry) -> list[Event]:
    """The events after one entry, up to and with another."""
    # Each entry's step is the one that an earlier entry opened, so this finds where to start.
    start = (
        select(_entries.step)
        .where(_entries.game_id == game_id, _entries.number <= max(number, 0))
        .order_by(_entries.step.desc(), _entries.number.desc())
        .limit(1)
        .correlate(None)
    )
    steps = _entries.step.between(start.scalar_subquery(), through.step)
    found = await _bodies(db, game_id, steps, _entries.number.between(number + 1, through.number))
    return [event for entry in found for event in entry.events]


async def whole(db: Database, game_id: str) -> list[Entry]:
    query = select(_entries.body, _entries.state).where(_entries.game_id == game_id)
    rows = await db.rows(query.order_by(_entries.step, _entries.number))
    return [_entry(*row) for row in rows]


async def _bodies(db: Database, game_id: str, *where: ColumnElement[bool]) -> list[Entry]:
    query = select(_entries.body).where(_entries.game_id == game_id, *where)
    rows = await db.rows(query.order_by(_entries.step, _entries.number))
    return [ENTRY.validate_json(row.body) for row in rows]


def _entry(body: str, state: str) -> Entry:
    return replace(ENTRY.validate_json(body), state=state)
