"""Notices that wait to go out, by mail or to a webhook."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Update, bindparam, insert, select, update

from turnpost.store import keys, tables
from turnpost.store.database import Connection

PACE = 100
"""Notices a minute, of a mail to many."""


class Channel(StrEnum):
    MAIL = "mail"
    WEBHOOK = "webhook"


class State(StrEnum):
    QUEUED = "queued"
    SENT = "sent"
    DROPPED = "dropped"
    """Something later made it pointless."""
    BLOCKED = "blocked"
    """The address is dead or unsubscribed. It goes out if that is mended."""
    FAILED = "failed"


@dataclass(frozen=True)
class Notice:
    """What to tell whom. The words are composed when it is sent."""

    kind: str
    player_id: str | None
    game_id: str | None = None
    step: int | None = None
    data: dict[str, Any] = field(default_factory=dict)
    channel: str = Channel.MAIL


@dataclass(frozen=True, kw_only=True)
class Claimed(Notice):
    id: int
    key: str
    attempts: int
    """This one included."""
    created_at: datetime


_outbox = tables.outbox.c
_INSERT = insert(tables.outbox)
_ANY_DUE = (
    select(_outbox.id)
    .where(_outbox.channel == bindparam("channel"), _outbox.due_at <= bindparam("now"))
    .order_by(_outbox.due_at)  # so that every plan uses the index
    .limit(1)
)
_CLAIMED = [_outbox[name] for name in Claimed.__dataclass_fields__]


def rows_of(notices: Sequence[Notice], now: datetime) -> list[dict[str, Any]]:
    fresh = {"state": State.QUEUED, "attempts": 0, "created_at": now, "due_at": now}
    return [{**vars(notice), **fresh, "key": keys.new_secret()} for notice in notices]


def paced_rows_of(notices: Sequence[Notice], now: datetime) -> list[dict[str, Any]]:
    """For a mail to many, behind all of which no turn mail or sign-in code should have to wait."""
    rows = enumerate(rows_of(notices, now))
    return [{**row, "due_at": now + timedelta(minutes=n // PACE)} for n, row in rows]


async def enqueue_paced(connection: Connection, notices: Sequence[Notice], now: datetime) -> None:
    if notices:
        await connection.execute(_INSERT, paced_rows_of(notices, now))


async def enqueue(connection: Connection, notices: Sequence[Notice], now: datetime) -> None:
    if notices:
        await connection.execute(_INSERT, rows_of(notices, now))


async def withhold(connection: Connection, notice: Notice, now: datetime, why: str) -> None:
    """Keep a record of a notice that isn't to go out."""
    dropped = {"state": State.DROPPED, "attempts": 0, "created_at": now, "last_error": why}
    await connection.execute(_INSERT, {**vars(notice), **dropped, "key": keys.new_secret()})


async def withdraw(connection: Connection, player_id: str, kind: str) -> None:
    """Drop a player's notices of one kind that haven't gone out."""
    unsent = _outbox.player_id == player_id, _outbox.kind == kind, _outbox.state != State.SENT
    dropped = update(tables.outbox).where(*unsent).values(state=State.DROPPED, due_at=None)
    await connection.execute(dropped)


async def queue_afresh(
    connection: Connection, notice_id: int, due: datetime, **values: Any
) -> None:
    """Under a new key, so that no late bounce of the first sending counts against this one."""
    again = {"state": State.QUEUED, "due_at": due, "attempts": 0, "key": keys.new_secret()}
    await connection.execute(
        update(tables.outbox).where(_outbox.id == notice_id).values(**again, **values)
    )


async def any_failing(connection: Connection, player_id: str) -> bool:
    theirs = _outbox.player_id == player_id, _outbox.channel == Channel.MAIL
    failing = _outbox.state == State.QUEUED, _outbox.last_error.is_not(None)
    return await connection.scalar(select(_outbox.id).where(*theirs, *failing).limit(1)) is not None


async def any_due(connection: Connection, channel: Channel, now: datetime) -> bool:
    return await connection.scalar(_ANY_DUE, {"channel": channel, "now": now}) is not None


async def claim(
    connection: Connection, channel: Channel, now: datetime, until: datetime
) -> Claimed | None:
    """The notice that is due first. If its claimant dies, it falls due again at `until`."""
    due = select(_outbox.id).where(_outbox.channel == channel, _outbox.due_at <= now)
    first = due.order_by(_outbox.due_at, _outbox.id).limit(1).with_for_update(skip_locked=True)
    taken = update(tables.outbox).where(_outbox.id == first.scalar_subquery())
    taken = taken.values(due_at=until, attempts=_outbox.attempts + 1)
    row = (await connection.execute(taken.returning(*_CLAIMED))).first()
    return None if row is None else Claimed(**row._asdict())


async def renew(connection: Connection, notice: Claimed, until: datetime) -> None:
    """Hold a claim for longer, unless it has passed to another process."""
    ours = _still_queued(notice.id).where(_outbox.attempts == notice.attempts)
    await connection.execute(ours.values(due_at=until))


async def address_to(connection: Connection, notice_id: int, to: str) -> bool:
    """False if the notice was withdrawn, or sent by another process, since it was claimed."""
    marked = _still_queued(notice_id).values(sent_to=to).returning(_outbox.id)
    return await connection.scalar(marked) is not None


async def mark(connection: Connection, notice_id: int, state: State, **values: Any) -> Any:
    """Gives the row, or None if its game or player has been deleted."""
    marked = update(tables.outbox).where(_outbox.id == notice_id)
    marked = marked.values(state=state, due_at=None, **values)
    return (await connection.execute(marked.returning(tables.outbox))).first()


async def mark_sent(connection: Connection, notice: Claimed, now: datetime, **values: Any) -> bool:
    """False if it has come back already, which gives it a new key."""
    ours = update(tables.outbox).where(_outbox.id == notice.id, _outbox.key == notice.key)
    sent = ours.values(state=State.SENT, due_at=None, sent_at=now, last_error=None, **values)
    return await connection.scalar(sent.returning(_outbox.id)) is not None


async def put_off(
    connection: Connection, notice_id: int, until: datetime, error: str | None, **values: Any
) -> None:
    await connection.execute(
        _still_queued(notice_id).values(due_at=until, last_error=error, **values)
    )


def _still_queued(notice_id: int) -> Update:
    return update(tables.outbox).where(_outbox.id == notice_id, _outbox.state == State.QUEUED)
