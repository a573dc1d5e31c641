"""A message that answers one of ours, and whose it is."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from turnpost.mail.incoming import Incoming, addresses
from turnpost.service.common import Caller, Server
from turnpost.service.common.quotas import normalised_address
from turnpost.service.hosting.chat import NewMessage
from turnpost.service.inbox import receive
from turnpost.service.outbox.letters.command_words import command_in
from turnpost.service.outbox.letters.reply_outcome import CommandOutcome
from turnpost.store import games, inbox, keys, players
from turnpost.store.codes import Code, Topic
from turnpost.store.game import Game
from turnpost.store.inbox import Claimed
from turnpost.store.order_lists import StoredList
from turnpost.store.players import Player

SKEW = timedelta(minutes=5)
"""How far a player's clock may be from ours."""


@dataclass(frozen=True)
class Reply:
    message: Claimed
    incoming: Incoming
    code: Code
    player: Player
    game: Game
    """As it was when the message came up."""
    outcomes: tuple[CommandOutcome, ...] = ()
    """What came of its commands so far."""
    messages: tuple[NewMessage, ...] = ()
    """Those that it is to post."""
    talk: tuple[str, ...] = ()
    """The lines of all its messages, as they were typed."""
    wants: frozenset[str] = frozenset()
    """Which of `status` and `help` its receipt is to give."""

    @property
    def caller(self) -> Caller:
        return Caller(self.player.id)

    @property
    def topic(self) -> Topic:
        return self.code.topic or {}

    @property
    def has_files(self) -> bool:
        return bool(self.incoming.files)

    @property
    def step(self) -> int:
        """That of the mail which it answers; 0 for an invitation."""
        return self.code.step or 0

    @property
    def from_its_player(self) -> bool:
        return is_from(self.incoming, self.player)

    @property
    def key(self) -> str:
        """The same for two deliveries of one message. Nobody can use up another's."""
        whose = f"{self.game.id} {self.player.id} {self.incoming.sender}"
        return keys.hashed(f"{whose} {self.incoming.message_id}")

    @property
    def written_at(self) -> datetime | None:
        """Its Date. If that is plainly wrong, when it reached the mailbox, where that is known."""
        date, in_mailbox = self.incoming.date, self.message.arrived_at
        arrival = in_mailbox or self.message.received_at
        earliest = (self.game.clock_started_at or self.game.created_at) - SKEW
        return min(date, arrival) if date and earliest <= date <= arrival + SKEW else in_mailbox

    def says(self, command: str) -> bool:
        return any(command_in(line) == command for line in self.incoming.lines)

    def was_written_before(self, stored: StoredList | None) -> bool:
        """Whether the seat committed that list after writing this."""
        written = self.written_at
        if not (written and stored and stored.committed_at):
            return False
        return written < (stored.written_at or stored.committed_at - SKEW)

    def with_outcome(self, outcome: CommandOutcome) -> "Reply":
        return replace(self, outcomes=(*self.outcomes, outcome))

    def without_move(self) -> "Reply":
        empty = replace(self.incoming, typed=(), attached_lines=(), attachments=())
        return replace(self, incoming=empty)


def is_from(incoming: Incoming, player: Player) -> bool:
    """From their mailbox: mail to `ann+games@` is often answered from `ann@`."""
    sender, own = incoming.sender or "", player.email or ""
    return incoming.is_from(own) or addresses.same(
        normalised_address(sender), normalised_address(own)
    )


async def identify(server: Server, message: Claimed, incoming: Incoming) -> Reply | str:
    """The reply, or the reason for which it gets no answer."""
    if incoming.automatic:
        return "automatic mail"
    async with server.db.read() as connection:
        code = await receive.code_of(connection, incoming)
        if code is None:
            return "not sent to a reply address that is in use"
        player = await players.by_id(connection, code.player_id or "")
        game = await games.load(connection, code.game_id or "")
        if player is None or player.disabled or game is None or not game.seat_of(player.id):
            return "its player is disabled, or no longer holds the seat"
        reply = Reply(message, incoming, code, player, game)
        if await inbox.has_seen(connection, reply.key):
            return "the same Message-ID came before"
    return reply
