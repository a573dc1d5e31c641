"""A game's journal."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, bindparam, insert, select

from turnpost.engine.events import Event
from turnpost.engine.journal import Entry
from turnpost.store import tables
from turnpost.store.database import Connection

_ENTRY = TypeAdapter(Entry)
_entries = tables.entries.c

_INSERT = insert(tables.entries)
_NEWEST_FIRST = (
    select(_entries.body, _entries.state)
    .where(_entries.game_id == bindparam("game"))
    .order_by(_entries.step.desc(), _entries.number.desc())
    .limit(1)
)
_BY_NUMBER = _NEWEST_FIRST.where(_entries.number == bindparam("number"))
_LAST_BEFORE = _NEWEST_FIRST.where(_entries.step < bindparam("step"))


def row_of(game_id: str, entry: Entry, now: datetime) -> dict[str, Any]:
    body = _ENTRY.dump_json(replace(entry, state="")).decode()
    row = {"game_id": game_id, "step": entry.step, "number": entry.number, "created_at": now}
    return {**row, "body": body, "state": entry.state}


async def add(connection: Connection, game_id: str, entry: Entry, now: datetime) -> None:
    await connection.execute(_INSERT, row_of(game_id, entry, now))


async def recent(connection: Connection, game_id: str, number: int) -> Entry | None:
    """The entry with that number, searched for from the end."""
    row = (await connection.execute(_BY_NUMBER, {"game": game_id, "number": number})).first()
    return None if row is None else _entry(*row)


async def opening(connection: Connection, game_id: str, step: int) -> Entry | None:
    """The entry that opened a step."""
    row = (await connection.execute(_LAST_BEFORE, {"game": game_id, "step": step})).first()
    entry = None if row is None else _entry(*row)
    return entry if entry and entry.opens == step else None


async def during(connection: Connection, game_id: str, first: int, last: int) -> list[Entry]:
    """The entries of those steps, both included, without their states."""
    return await _bodies(connection, game_id, _entries.step.between(first, last))


async def events_after(
    connection: Connection, game_id: str, number: int, through: Entry
) -> list[Event]:
    """The events after one entry, up to and with another."""
    # Each entry's step is the one that an earlier entry opened, so this finds where to start.
    start = (
        select(_entries.step)
        .where(_entries.game_id == game_id, _entries.number <= max(number, 0))
        .order_by(_entries.step.desc(), _entries.number.desc())
        .limit(1)
        .correlate(None)
    )
    found = await _bodies(
        connection,
        game_id,
        _entries.step.between(start.scalar_subquery(), through.step),
        _entries.number.between(number + 1, through.number),
    )
    return [event for entry in found for event in entry.events]


async def whole(connection: Connection, game_id: str) -> list[Entry]:
    query = select(_entries.body, _entries.state).where(_entries.game_id == game_id)
    rows = await connection.execute(query.order_by(_entries.step, _entries.number))
    return [_entry(*row) for row in rows]


async def _bodies(connection: Connection, game_id: str, *where: ColumnElement[bool]) -> list[Entry]:
    query = select(_entries.body).where(_entries.game_id == game_id, *where)
    bodies = await connection.scalars(query.order_by(_entries.step, _entries.number))
    return [_ENTRY.validate_json(body) for body in bodies]


def _entry(body: str, state: str) -> Entry:
    return replace(_ENTRY.validate_json(body), state=state)
