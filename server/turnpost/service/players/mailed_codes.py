"""The secrets that mail carries. Like tokens, they are random and stored hashed."""

import hmac
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any, TypedDict

from sqlalchemy import ColumnElement, delete, exists, insert, select, update

from turnpost.store import keys, players, tables
from turnpost.store.database import Connection
from turnpost.store.game import Game
from turnpost.store.players import Player

SECRET_LENGTH = 26
SIGNATURE_LENGTH = 16

_LONG_AGO = datetime.fromtimestamp(0, UTC)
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
    """Stored only by 0.1.0. See `unsubscribe_code`."""


LIFE = {
    Purpose.SIGN_IN: timedelta(minutes=30),
    Purpose.WELCOME: timedelta(days=14),
    Purpose.ADMIN: timedelta(days=1),
    Purpose.ADDRESS: timedelta(days=1),
    Purpose.LINK: timedelta(days=30),
    Purpose.ANSWER: timedelta(days=30),
    Purpose.SURRENDER: timedelta(days=3),
}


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


@dataclass
class CodeIssuer:
    """Makes the codes of one mail, to be stored together before it goes."""

    now: datetime
    player_id: str | None
    made: list[Code] = field(default_factory=list)
    mail: str = field(default_factory=keys.new_id)

    def code(
        self,
        purpose: Purpose,
        game_id: str | None = None,
        step: int | None = None,
        email: str | None = None,
        ending: str = "",
        topic: Topic | None = None,
    ) -> str:
        # A sign-in code may have to be typed, and 80 bits outlast its half hour by far.
        secret = keys.new_secret(16 if purpose is Purpose.SIGN_IN else SECRET_LENGTH) + ending
        expires_at = self.now + LIFE[purpose] if purpose in LIFE else None
        made = Code(keys.hashed(secret), purpose, self.player_id, game_id, step, email, expires_at)
        self.made.append(replace(made, mail=self.mail, topic=topic))
        return secret

    def link(self, player: Player, game: Game) -> str:
        """Its end names the seat, so that it can offer a fresh link after its row is pruned."""
        seat = game.seat_of(player.id)
        # A link that follows the seat's move, as in a receipt, lasts until its next one.
        step = game.step if seat and (seat.waiting or seat.overdue) else game.step + 1
        return self.code(Purpose.LINK, game.id, step, ending=game.id + _signature(player, game.id))

    def withdraw(self, secret: str) -> None:
        self.made = [code for code in self.made if code.hash != keys.hashed(secret)]

    def add_fingerprint(self, secret: str, fingerprint: bytes) -> None:
        hashed = keys.hashed(secret)
        self.made = [
            replace(code, fingerprint=fingerprint) if code.hash == hashed and code.game_id else code
            for code in self.made
        ]

    async def store(self, connection: Connection) -> None:
        if self.made:
            await connection.execute(_INSERT, [vars(code) for code in self.made])


async def find(connection: Connection, secret: str, *purposes: Purpose) -> Code | None:
    """Used and expired ones too."""
    row = (await connection.execute(select(tables.codes).where(*_is(secret, purposes)))).first()
    return None if row is None else Code(**row._asdict())


async def find_link(connection: Connection, secret: str) -> Code | None:
    """One that has lapsed, or whose row has been pruned, counts as used."""
    if found := await find(connection, secret, Purpose.LINK):
        lapsed = select(_codes.hash).where(_codes.hash == found.hash, _SEAT_HAS_PLAYED)
        return replace(found, used_at=_LONG_AGO) if await connection.scalar(lapsed) else found
    game_id, signature = secret[SECRET_LENGTH:-SIGNATURE_LENGTH], secret[-SIGNATURE_LENGTH:]
    seated = select(_seats.player_id).where(_seats.game_id == game_id)
    for player in await players.where(connection, tables.players.c.id.in_(seated)):
        if hmac.compare_digest(signature.encode(), _signature(player, game_id).encode()):
            return Code("", Purpose.LINK, player.id, game_id, None, None, None, _LONG_AGO)
    return None


def unsubscribe_code(player: Player) -> str:
    """The same in all their mail, so that it needs no row and never runs out."""
    return player.id + _signature(player, Purpose.UNSUBSCRIBE)


async def unsubscriber(connection: Connection, secret: str) -> str | None:
    player = await players.by_id(connection, secret[:-SIGNATURE_LENGTH])
    if player and hmac.compare_digest(secret.encode(), unsubscribe_code(player).encode()):
        return player.id
    stored = await find(connection, secret, Purpose.UNSUBSCRIBE)
    return stored.player_id if stored else None


def _signature(player: Player, subject: str) -> str:
    assert player.mail_key is not None
    signed = hmac.digest(player.mail_key.encode(), subject.encode(), "sha256")
    return signed.hex()[:SIGNATURE_LENGTH]


async def use(
    connection: Connection, secret: str, now: datetime, *purposes: Purpose
) -> Code | None:
    """Of two who race for a code, one gets it."""
    fresh = _codes.used_at.is_(None), _codes.expires_at > now
    lapsed = (_codes.purpose == Purpose.LINK) & _SEAT_HAS_PLAYED
    spend = update(tables.codes).where(*_is(secret, purposes), *fresh, ~lapsed).values(used_at=now)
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


def _is(secret: str, purposes: tuple[Purpose, ...]) -> list[Any]:
    as_typed = re.sub(r"[\s-]", "", secret.lower()).translate(str.maketrans("ilo", "110"))
    return [_codes.hash == keys.hashed(as_typed), _codes.purpose.in_(purposes)]
