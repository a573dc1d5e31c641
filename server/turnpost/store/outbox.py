"""Notices that wait to go out, by mail or to a webhook."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, exists, insert, select, update

from turnpost.store import keys, tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database
from turnpost.store.game_writer import GameWriter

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


URGENT = {"sign_in", "link", "address", "receipt", "no_game"}
"""The kinds of mail that a person sits waiting for."""

_outbox = tables.outbox.c
_INSERT = insert(tables.outbox)
_UPDATE = update(tables.outbox).where(_outbox.id == bindparam("notice")).returning(_outbox.id)
_LATER = select(_outbox.kind).where(
    _outbox.id > bindparam("notice"),
    _outbox.player_id == bindparam("player"),
    _outbox.state != bindparam("dropped"),
)
_LATER_IN_GAME = Prepared(_LATER.where(_outbox.game_id == bindparam("game")))
_LATER_IN_NO_GAME = Prepared(_LATER.where(_outbox.game_id.is_(None)))
_IF_QUEUED = _UPDATE.where(_outbox.state == State.QUEUED)
_UNDER_KEY = _UPDATE.where(_outbox.key == bindparam("its_key"))


def _rows(notices: Sequence[Notice], now: datetime) -> list[dict[str, Any]]:
    return [{**_row(notice, now), "state": State.QUEUED, "due_at": now} for notice in notices]


def _row(notice: Notice, now: datetime) -> dict[str, Any]:
    key = keys.new_secret()
    if notice.channel == Channel.WEBHOOK:
        lane = notice.data["webhook"]
    else:
        lane = f"{notice.game_id} {notice.player_id}" if notice.game_id else key
    place = {"lane": lane, "holds_lane": False, "urgent": notice.kind in URGENT}
    # It is random, since gaps in the ids would show a player that others are writing in private.
    ids = {"key": key, "own_id": secrets.randbits(31)}
    return {**vars(notice), **place, **ids, "attempts": 0, "created_at": now}


def _paced_rows(notices: Sequence[Notice], now: datetime) -> list[dict[str, Any]]:
    """For a mail to many, behind all of which no turn mail should have to wait."""
    rows = enumerate(_rows(notices, now))
    return [{**row, "due_at": now + timedelta(minutes=n // PACE)} for n, row in rows]


def add(writer: GameWriter, notices: Sequence[Notice], now: datetime) -> None:
    """They are stored with the game's change."""
    writer.add(tables.outbox, *_rows(notices, now))


def add_paced(writer: GameWriter, notices: Sequence[Notice], now: datetime) -> None:
    writer.add(tables.outbox, *_paced_rows(notices, now))


async def enqueue_paced(connection: Connection, notices: Sequence[Notice], now: datetime) -> None:
    if notices:
        await connection.execute(_INSERT, _paced_rows(notices, now))


async def enqueue(connection: Connection, notices: Sequence[Notice], now: datetime) -> None:
    if notices:
        await connection.execute(_INSERT, _rows(notices, now))


async def withhold(connection: Connection, notice: Notice, now: datetime, why: str) -> None:
    """Keep a record of a notice that isn't to go out."""
    dropped = {"state": State.DROPPED, "last_error": why}
    await connection.execute(_INSERT, _row(notice, now) | dropped)


async def withdraw(connection: Connection, player_id: str, kind: str) -> None:
    """Drop a player's notices of one kind that haven't gone out."""
    unsent = _outbox.player_id == player_id, _outbox.kind == kind, _outbox.state != State.SENT
    await _drop(connection, *unsent)


async def withdraw_for_seat(connection: Connection, game_id: str, player_id: str) -> None:
    theirs = _outbox.game_id == game_id, _outbox.player_id == player_id
    await _drop(connection, *theirs, _outbox.state != State.SENT)


async def withdraw_for_game(connection: Connection, game_id: str, *, but: Collection[str]) -> None:
    """Drop those that are queued or blocked, but for some kinds."""
    waiting = _outbox.state.in_([State.QUEUED, State.BLOCKED])
    await _drop(connection, _outbox.game_id == game_id, waiting, _outbox.kind.not_in(but))


async def _drop(connection: Connection, *which: ColumnElement[bool]) -> None:
    dropped = update(tables.outbox).where(*which).values(state=State.DROPPED, due_at=None)
    await connection.execute(dropped)


async def remove(connection: Connection, game_id: str, kind: str) -> None:
    """A game's notices of one kind, sent or not."""
    which = _outbox.game_id == game_id, _outbox.kind == kind
    await connection.execute(delete(tables.outbox).where(*which))


async def queue_afresh(
    connection: Connection, notice_id: int, due: datetime, **values: Any
) -> None:
    """Under a new key, so that no late bounce of the first sending counts against this one."""
    again = {"state": State.QUEUED, "due_at": due, "attempts": 0, "key": keys.new_secret()}
    await connection.execute(_UPDATE, {"notice": notice_id, **again, **values})


async def bring_mail_forward(connection: Connection, now: datetime, *, due_after: datetime) -> None:
    far = _outbox.channel == Channel.MAIL, _outbox.due_at > due_after
    await connection.execute(update(tables.outbox).where(*far).values(due_at=now))


async def blocked(connection: Connection, player_id: str) -> list[int]:
    theirs = _outbox.player_id == player_id, _outbox.state == State.BLOCKED
    return list(await connection.scalars(select(_outbox.id).where(*theirs)))


async def any_mail_waits(connection: Connection) -> bool:
    waiting = exists().where(_outbox.channel == Channel.MAIL, _outbox.due_at.is_not(None))
    return bool(await connection.scalar(select(waiting)))


async def is_queued_beside(db: Database, notice: Notice, kind: str, step: int) -> bool:
    """Whether one of that kind and step is queued for the same seat."""
    queued = exists().where(
        _outbox.game_id == notice.game_id,
        _outbox.player_id == notice.player_id,
        _outbox.kind == kind,
        _outbox.step == step,
        _outbox.state == State.QUEUED,
    )
    return bool(await db.value(select(queued)))


async def any_failing(connection: Connection, player_id: str) -> bool:
    theirs = _outbox.player_id == player_id, _outbox.channel == Channel.MAIL
    failing = _outbox.state == State.QUEUED, _outbox.last_error.is_not(None)
    return await connection.scalar(select(_outbox.id).where(*theirs, *failing).limit(1)) is not None


async def later_kinds(db: Database, notice: Claimed) -> set[str]:
    """Of the notices that follow it to the same player about the same game, and aren't dropped."""
    query = _LATER_IN_GAME if notice.game_id else _LATER_IN_NO_GAME
    whose = {"notice": notice.id, "player": notice.player_id, "game": notice.game_id}
    return {kind for (kind,) in await db.fetch(query, **whose, dropped=State.DROPPED)}


async def others_get_through(connection: Connection, notice: Claimed, since: datetime) -> bool:
    """Whether another mail is being sent, or has been since then. It may read the whole table."""
    others = _outbox.channel == Channel.MAIL, _outbox.id != notice.id
    being_sent = _outbox.holds_lane & _outbox.last_error.is_(None) & (_outbox.due_at > since)
    found = select(_outbox.id).where(*others, being_sent | (_outbox.sent_at > since))
    return await connection.scalar(found.limit(1)) is not None


async def renew(connection: Connection, notice: Claimed, until: datetime) -> None:
    """Hold a claim for longer, unless it has passed to another process."""
    ours = _IF_QUEUED.where(_outbox.attempts == notice.attempts)
    await connection.execute(ours, {"notice": notice.id, "due_at": until})


async def address_to(connection: Connection, notice_id: int, to: str) -> bool:
    """False if the notice was withdrawn, or sent by another process, since it was claimed."""
    return await connection.scalar(_IF_QUEUED, {"notice": notice_id, "sent_to": to}) is not None


async def mark(connection: Connection, notice_id: int, state: State, **values: Any) -> Any:
    """Gives the row, or None if its game or player has been deleted."""
    marked = update(tables.outbox).where(_outbox.id == notice_id)
    marked = marked.values(state=state, due_at=None, holds_lane=False, **values)
    return (await connection.execute(marked.returning(tables.outbox))).first()


async def mark_sent(connection: Connection, notice: Claimed, now: datetime, **values: Any) -> bool:
    """False if it has come back already, which gives it a new key."""
    ours = {"notice": notice.id, "its_key": notice.key}
    sent = {"state": State.SENT, "due_at": None, "holds_lane": False, "last_error": None}
    return await connection.scalar(_UNDER_KEY, ours | sent | values | {"sent_at": now}) is not None


async def put_off(
    connection: Connection,
    notice_id: int,
    until: datetime,
    error: str | None,
    *,
    holds_lane: bool = False,
    **values: Any,
) -> None:
    """With `holds_lane`, the rest of its lane waits with it."""
    later = {"due_at": until, "last_error": error, "holds_lane": holds_lane}
    await connection.execute(_IF_QUEUED, {"notice": notice_id, **later, **values})
