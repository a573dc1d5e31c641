"""Messages that came in, kept raw until they have been acted on."""

import io
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, true, update

from turnpost.settings import MEGABYTE
from turnpost.store import paging, tables
from turnpost.store.database import Connection, Database, upsert

CHUNK = MEGABYTE
"""A database and its driver hold several copies of each value that they are given."""


class State(StrEnum):
    QUEUED = "queued"
    DONE = "done"
    SET_ASIDE = "set_aside"


@dataclass(frozen=True)
class Claimed:
    id: int
    digest: str
    attempts: int
    """This one included."""
    received_at: datetime
    arrived_at: datetime | None
    """When it reached the IMAP mailbox, if it came that way."""
    raw: bytes
    """Its start. `whole` adds the rest of a large one."""


@dataclass(frozen=True)
class Summary:
    id: int
    player_id: str | None
    state: str
    outcome: str | None
    size: int | None
    received_at: datetime


_inbox, _earlier = tables.inbox.c, tables.inbox.alias("earlier").c
_chunks = tables.inbox_chunks.c
_REST = select(func.sum(func.length(_chunks.data))).where(_chunks.message_id == _inbox.id)
_SIZE = (func.length(_inbox.raw) + func.coalesce(_REST.scalar_subquery(), 0)).label("size")
_SUMMARIES = select(*_inbox["id", "player_id", "state", "outcome"], _SIZE, _inbox.received_at)
# One player's messages are taken one at a time and in sequence, however many workers there are.
_BEHIND_ANOTHER = exists().where(
    _earlier.player_id == _inbox.player_id, _earlier.id < _inbox.id, _earlier.due_at.is_not(None)
)
_NEXT = (
    select(_inbox.id)
    .where(_inbox.due_at <= bindparam("now"), ~_BEHIND_ANOTHER)
    .order_by(_inbox.due_at, _inbox.id)
    .limit(1)
)
_CLAIMED = [_inbox[name] for name in Claimed.__dataclass_fields__]


async def add(
    connection: Connection,
    digest: str,
    raw: bytes | bytearray,
    player_id: str | None,
    now: datetime,
    arrived_at: datetime | None = None,
) -> int:
    """Gives the message's id. The same bytes again are stored once."""
    fresh = {"state": State.QUEUED, "attempts": 0, "received_at": now, "due_at": now}
    new = upsert(connection, tables.inbox).values(
        digest=digest, raw=bytes(raw[:CHUNK]), player_id=player_id, arrived_at=arrived_at, **fresh
    )
    if added := await connection.scalar(new.on_conflict_do_nothing().returning(_inbox.id)):
        for number, at in enumerate(range(CHUNK, len(raw), CHUNK)):
            chunk = {"message_id": added, "number": number, "data": bytes(raw[at : at + CHUNK])}
            await connection.execute(insert(tables.inbox_chunks), chunk)
    found = await connection.execute(select(_inbox.id).where(_inbox.digest == digest))
    return int(found.scalar_one())


async def whole(db: Database, message_id: int, start: bytes) -> bytes:
    if len(start) < CHUNK:
        return start
    message = io.BytesIO()
    message.write(start)
    chunk = select(_chunks.data).filter_by(message_id=message_id, number=bindparam("at"))
    number = 0
    while data := await db.value(chunk, at=number):
        message.write(data)
        number += 1
    return message.getvalue()


async def any_due(connection: Connection, now: datetime) -> bool:
    return await connection.scalar(_NEXT, {"now": now}) is not None


async def claim(connection: Connection, now: datetime, until: datetime) -> Claimed | None:
    """If its claimant dies, the message falls due again at `until`."""
    first = await connection.scalar(_NEXT.with_for_update(skip_locked=True), {"now": now})
    taken = update(tables.inbox).where(_inbox.id == first)
    taken = taken.values(due_at=until, attempts=_inbox.attempts + 1)
    row = (await connection.execute(taken.returning(*_CLAIMED))).first()
    return None if row is None else Claimed(*row)


async def has_queued(db: Database, player_id: str | None, since: datetime, until: datetime) -> bool:
    """Whether a message of theirs that came by `until`, and was stored `since`, still waits."""
    came_at = func.coalesce(_inbox.arrived_at, _inbox.received_at)
    queued = _inbox.due_at.is_not(None), _inbox.received_at >= since, came_at <= until
    return bool(await db.value(select(exists().where(_inbox.player_id == player_id, *queued))))


async def has_seen(connection: Connection, message_key: str) -> bool:
    seen = select(_inbox.id).where(_inbox.message_key == message_key)
    return await connection.scalar(seen) is not None


async def mark(
    connection: Connection, message_id: int, state: State, outcome: str, **values: Any
) -> bool:
    """False if another process has marked it, or it has been deleted."""
    if state is State.DONE:
        values["raw"] = None
    queued = update(tables.inbox).where(_inbox.id == message_id, _inbox.state == State.QUEUED)
    marked = queued.values(state=state, outcome=outcome, due_at=None, **values)
    if await connection.scalar(marked.returning(_inbox.id)) is None:
        return False
    if state is State.DONE:
        await connection.execute(delete(tables.inbox_chunks).filter_by(message_id=message_id))
    return True


async def summary(connection: Connection, message_id: int) -> Summary:
    row = (await connection.execute(_SUMMARIES.where(_inbox.id == message_id))).one()
    return Summary(**row._asdict())


async def newest(db: Database, state: str | None, before: int | None, most: int) -> list[Summary]:
    query = _SUMMARIES.where(_inbox.state == state if state else true())
    rows = await db.rows(paging.newest_first(query, _inbox.id, before, most))
    return [Summary(**row._asdict()) for row in rows]


async def any_set_aside(connection: Connection) -> bool:
    first = select(_inbox.id).where(_inbox.state == State.SET_ASIDE).limit(1)
    return await connection.scalar(first) is not None


async def start_of_set_aside(connection: Connection, message_id: int) -> bytes | None:
    raw: bytes | None = await connection.scalar(select(_inbox.raw).where(_set_aside(message_id)))
    return raw


async def queue_set_aside(connection: Connection, message_id: int, now: datetime) -> bool:
    """False unless it was set aside."""
    again = {"state": State.QUEUED, "outcome": None, "attempts": 0, "due_at": now}
    queued = update(tables.inbox).where(_set_aside(message_id)).values(again)
    return await connection.scalar(queued.returning(_inbox.id)) is not None


async def remove_set_aside(connection: Connection, message_id: int) -> bool:
    """False unless it was set aside."""
    gone = delete(tables.inbox).where(_set_aside(message_id))
    return await connection.scalar(gone.returning(_inbox.id)) is not None


def _set_aside(message_id: int) -> ColumnElement[bool]:
    return (_inbox.id == message_id) & (_inbox.state == State.SET_ASIDE)
