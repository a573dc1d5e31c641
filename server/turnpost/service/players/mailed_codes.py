"""The secrets that mail carries. Like tokens, they are random and stored hashed."""

import hmac
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from turnpost.store import codes, keys, players
from turnpost.store.codes import Code, Purpose, Topic
from turnpost.store.database import Connection
from turnpost.store.game import Game
from turnpost.store.players import Player

SECRET_LENGTH = 26
SIGNATURE_LENGTH = 16

_LONG_AGO = datetime.fromtimestamp(0, UTC)

LIFE = {
    Purpose.SIGN_IN: timedelta(minutes=30),
    Purpose.WELCOME: timedelta(days=14),
    Purpose.ADMIN: timedelta(days=1),
    Purpose.ADDRESS: timedelta(days=1),
    Purpose.LINK: timedelta(days=30),
    Purpose.ANSWER: timedelta(days=30),
    Purpose.SURRENDER: timedelta(days=3),
}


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
        await codes.add(connection, self.made)


async def find(connection: Connection, secret: str, *purposes: Purpose) -> Code | None:
    """Used and expired ones too."""
    return await codes.find(connection, _hash_of(secret), purposes)


async def find_link(connection: Connection, secret: str) -> Code | None:
    """One that has lapsed, or whose row has been pruned, counts as used."""
    if found := await find(connection, secret, Purpose.LINK):
        lapsed = await codes.has_lapsed(connection, found)
        return replace(found, used_at=_LONG_AGO) if lapsed else found
    game_id, signature = secret[SECRET_LENGTH:-SIGNATURE_LENGTH], secret[-SIGNATURE_LENGTH:]
    for player in await players.of_game(connection, game_id):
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
    return await codes.use(connection, _hash_of(secret), purposes, now)


def _hash_of(secret: str) -> str:
    as_typed = re.sub(r"[\s-]", "", secret.lower()).translate(str.maketrans("ilo", "110"))
    return keys.hashed(as_typed)
