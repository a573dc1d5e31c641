"""The secrets that mail carries, by their hashes: links, reply addresses and sign-in codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TypedDict

from sqlalchemy import ColumnElement, delete, exists, insert, select, update

from turnpost.store import keys, tables
from turnpost.store.database import Connection, Database

_codes, _seats, _lists = tables.codes.c, tables.seats.c, tables.order_lists.c
_INSERT = insert(tables.codes)
# Asked when a link is opened, so that a commit has nothing more to write.
_SEAT_HAS_PLAYED = exists().where(
    _seats.game_id == _codes.game_id,
    _seats.player_id == _codes.player_id,
    _lists.game_id == _codes.game_id,
    _lists.seat == _seats.number,
    _lists.step >= _codes.step,
    _lists.committed_at.is_not(None),
)


class Purpose(StrEnum):
    SIGN_IN = "sign_in"
    WELCOME = "welcome"
    """Signs a new member in. They didn't ask for it, so it waits for them far longer."""
    ADMIN = "admin"
    ADDRESS = "address"
    LINK = "link"
    """Opens one seat in a browser, once. It lapses when the seat plays its step, or a later one."""
    REPLY = "reply"
    """In a reply address: stands for one seat and step."""
    SURRENDER = "surrender"
    """In the reply address of the mail that asks whether a seat really surrenders."""
    ANSWER = "answer"
    """In the reply address of a mail about no one game. An answer only spends its links."""
    UNSUBSCRIBE = "unsubscribe"
    """Stored only by 0.1.0. See `service.players.mailed_codes.unsubscribe_code`."""


class Topic(TypedDict, total=False):
    """What a mail was about, where that gives a reply to it its meaning."""

    message: int
    proposal: str
    helps: int
    """How many mails in a row, down to this one, only gave the help."""


@dataclass(frozen=True)
class Code:
    hash: str
    purpose: str
    player_id: str | None
    game_id: str | None
    step: int | None
    email: str | None
    expires_at: datetime | None
    used_at: datetime | None = None
    mail: str | None = None
    """The same for all the codes of one mail. None in those of 0.1.0."""
    fingerprint: bytes | None = None
    """Of the mail's words, if this is its reply address."""
    topic: Topic | None = None

    def usable(self, now: datetime) -> bool:
        return self.used_at is None and (self.expires_at is None or now < self.expires_at)


async def add(connection: Connection, made: Sequence[Code]) -> None:
    if made:
        await connection.execute(_INSERT, [vars(code) for code in made])


async def find(connection: Connection, hash: str, purposes: Sequence[Purpose]) -> Code | None:
    row = (await connection.execute(select(tables.codes).where(*_is(hash, purposes)))).first()
    return None if row is None else Code(**row._asdict())


async def has_lapsed(connection: Connection, link: Code) -> bool:
    lapsed = select(_codes.hash).where(_codes.hash == link.hash, _SEAT_HAS_PLAYED)
    return bool(await connection.scalar(lapsed))


async def any_issued(db: Database, secrets: Sequence[str]) -> bool:
    """Whether one of these is a code, or the key that a notice's bounce comes back to."""
    reply = exists().where(_codes.hash.in_([keys.hashed(secret) for secret in secrets]))
    bounce = exists().where(tables.outbox.c.key.in_(secrets))
    return bool(await db.value(select(reply | bounce)))


async def use(
    connection: Connection, hash: str, purposes: Sequence[Purpose], now: datetime
) -> Code | None:
    """Of two who race for a code, one gets it."""
    fresh = _codes.used_at.is_(None), _codes.expires_at > now
    lapsed = (_codes.purpose == Purpose.LINK) & _SEAT_HAS_PLAYED
    spend = update(tables.codes).where(*_is(hash, purposes), *fresh, ~lapsed).values(used_at=now)
    row = (await connection.execute(spend.returning(tables.codes))).first()
    return None if row is None else Code(**row._asdict())


async def spend_links_beside(connection: Connection, answered: Code, now: datetime) -> None:
    """A reply quotes the links of the mail that it answers, to everyone who gets a copy."""
    same_mail = _codes.mail == answered.mail
    if answered.mail is None:
        # Codes that don't name their mail can't be told apart, so a seat's count as one mail's.
        same_mail = _codes.mail.is_(None) & (_codes.game_id == answered.game_id)
    await _spend_links(connection, answered.player_id, same_mail, now)


async def spend_lapsed_links(
    connection: Connection, player_id: str | None, game_id: str, now: datetime
) -> None:
    """For good, so that they don't work again when a commit is taken back."""
    await _spend_links(connection, player_id, (_codes.game_id == game_id) & _SEAT_HAS_PLAYED, now)


async def _spend_links(
    connection: Connection, player_id: str | None, which: ColumnElement[bool], now: datetime
) -> None:
    is_link = _codes.purpose.in_([Purpose.LINK, Purpose.WELCOME])
    unused = _codes.player_id == player_id, is_link, _codes.used_at.is_(None)
    await connection.execute(update(tables.codes).where(*unused, which).values(used_at=now))


async def cancel(connection: Connection, player_id: str, purpose: Purpose) -> None:
    theirs = _codes.player_id == player_id, _codes.purpose == purpose
    await connection.execute(delete(tables.codes).where(*theirs))


async def cancel_all_but(connection: Connection, player_id: str, purpose: Purpose) -> None:
    theirs = _codes.player_id == player_id, _codes.purpose != purpose
    await connection.execute(delete(tables.codes).where(*theirs))


async def cancel_for_seat(connection: Connection, game_id: str, player_id: str) -> None:
    theirs = _codes.game_id == game_id, _codes.player_id == player_id
    await connection.execute(delete(tables.codes).where(*theirs))


def _is(hash: str, purposes: Sequence[Purpose]) -> tuple[ColumnElement[bool], ...]:
    return _codes.hash == hash, _codes.purpose.in_(purposes)
