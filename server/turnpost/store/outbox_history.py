"""Looking notices up, whatever has become of them. A player knows theirs by ids of their own."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Row, Select, func, select, update

from turnpost.store import paging, tables
from turnpost.store.database import Connection, Database
from turnpost.store.outbox import Claimed, State

_outbox = tables.outbox.c
_OWN_ID = func.coalesce(_outbox.own_id, _outbox.id)


@dataclass(frozen=True, kw_only=True)
class StoredNotice(Claimed):
    state: str
    last_error: str | None
    due_at: datetime | None
    sent_at: datetime | None


async def get(db: Database, notice_id: int | None) -> StoredNotice | None:
    rows = await db.rows(select(tables.outbox).where(_outbox.id == notice_id))
    return _notice(rows[0]) if rows else None


async def newest(
    db: Database,
    before: int | None,
    most: int,
    *,
    player_id: str | None,
    state: str | None,
    channel: str | None,
) -> list[StoredNotice]:
    query = select(tables.outbox)
    if player_id:
        query = query.where(_outbox.player_id == player_id)
    if state:
        query = query.where(_outbox.state == state)
    if channel:
        query = query.where(_outbox.channel == channel)
    rows = await db.rows(paging.newest_first(query, _outbox.id, before, most))
    return [_notice(row) for row in rows]


async def newest_own(
    db: Database, player_id: str, before: int | None, most: int, *, state: str | None
) -> list[StoredNotice]:
    """Their ids, and `before`, are the player's own."""
    query = select(*(one for one in _outbox if one is not _outbox.id), _OWN_ID.label("id"))
    query = query.where(_outbox.player_id == player_id)
    if state:
        query = query.where(_outbox.state == state)
    if before is not None:
        last = _id_of(player_id, before).correlate(None).scalar_subquery()
        query = query.where(_outbox.id < last)
    return [_notice(row) for row in await db.rows(query.order_by(_outbox.id.desc()).limit(most))]


async def id_of(db: Database, player_id: str, own_id: int) -> int | None:
    found: int | None = await db.value(_id_of(player_id, own_id))
    return found


async def player_and_game(connection: Connection, key: str) -> tuple[str | None, str | None] | None:
    """The ids of those of the notice with that key, if there is one."""
    query = select(_outbox.player_id, _outbox.game_id).where(_outbox.key == key)
    row = (await connection.execute(query)).first()
    return None if row is None else (row.player_id, row.game_id)


async def lock_sent(connection: Connection, keys: Sequence[str]) -> dict[int, str | None]:
    """The addresses to which the notices with those keys went, by their ids, newest first."""
    named = select(_outbox.id, _outbox.sent_to).where(
        _outbox.key.in_(keys),
        # A bounce can be quicker than the note that its mail was sent.
        _outbox.state.in_([State.SENT, State.QUEUED]),
    )
    rows = await connection.execute(named.order_by(_outbox.id.desc()).with_for_update())
    return {row.id: row.sent_to for row in rows}


async def queue_again(
    db: Database, notice_id: int, now: datetime, **values: Any
) -> StoredNotice | None:
    """None if it has been deleted."""
    again = {"state": State.QUEUED, "due_at": now, "attempts": 0, **values}
    queued = update(tables.outbox).where(_outbox.id == notice_id).values(again)
    async with db.write() as connection:
        row = (await connection.execute(queued.returning(tables.outbox))).first()
    return None if row is None else _notice(row)


def _id_of(player_id: str, own_id: int) -> Select[Any]:
    return select(func.max(_outbox.id)).where(_outbox.player_id == player_id, _OWN_ID.in_([own_id]))


def _notice(row: Row[*tuple[Any, ...]]) -> StoredNotice:
    return StoredNotice(**{one.name: getattr(row, one.name) for one in fields(StoredNotice)})
