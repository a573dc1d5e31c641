"""A letter while it is being written."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from turnpost.engine import order_parsing, registry
from turnpost.engine.contract import Rules
from turnpost.mail.letter import Attachment
from turnpost.service.common import Server
from turnpost.service.games import presence, seat_deadlines
from turnpost.service.outbox.letters.body import Body
from turnpost.service.outbox.letters.command_words import first_word, is_any_command
from turnpost.service.players.mailed_codes import CodeIssuer
from turnpost.store import games, outbox
from turnpost.store.codes import Purpose, Topic
from turnpost.store.game import Game, MailChoice, Seat
from turnpost.store.messages import StoredMessage
from turnpost.store.outbox import Claimed, Notice
from turnpost.store.players import Player

_CHOICES = "none", "turns", "all"
_CAUSES = {
    "late_mail": "your turn mail was held up",
    "vacation": "your clock stops for your vacation",
    "quiet_hours": "it would fall in your quiet hours",
}


class Obsolete(Exception):
    """The notice has been overtaken, and is dropped."""


class RetryLater(Exception):
    """The notice waits for a step to resolve, or for its game's rule set."""


class Unwanted(Obsolete):
    """Its reader has chosen less of this game's mail."""

    def __init__(self, choice: MailChoice) -> None:
        super().__init__("the player has chosen less mail for this game")
        self.choice = choice


class StillPlaying(RetryLater):
    """Its reader is at the game, against bots alone."""

    def __init__(self, until: datetime) -> None:
        super().__init__()
        self.until = until


@dataclass
class LetterBuilder:
    server: Server
    notice: Claimed
    player: Player | None
    codes: CodeIssuer
    goes_with: MailChoice
    """The least mail that a player may choose and still get this kind."""
    subject: str = ""
    body: Body = field(default_factory=Body)
    attachments: list[Attachment] = field(default_factory=list)
    picture: bytes | None = None
    reply_token: str | None = None
    new_browsers: list[str] = field(default_factory=list)
    """The ids of those that it tells of."""
    delayed_turns: list[Notice] = field(default_factory=list)
    """Queued once it has gone."""
    events_after: int | None = None
    """The last entry whose events it leaves out, as mailed before."""
    mails_through: dict[str, int] = field(default_factory=dict)
    """What its seat's `mailed_entry` or `mailed_terms` is once it has gone."""
    last_message: StoredMessage | None = None
    """The newest of the messages that it holds."""
    unanswered_since: int | None = None
    """For mail that others can cause at will: the step in which its seat last played."""
    calls_to_move: bool = False
    announces: Game | None = None
    """The game whose open step it tells its reader of."""

    @property
    def age(self) -> timedelta:
        return self.server.now() - self.notice.created_at

    @property
    def is_repeat(self) -> bool:
        """It is being sent again, on request or because it came back."""
        return "resent" in self.notice.data or "events_after" in self.notice.data

    async def seat(self) -> tuple[Game, Seat]:
        game = await games.get(self.server.db, self.notice.game_id or "")
        seat = game.seat_of(self.notice.player_id) if game else None
        if game is None or seat is None:
            raise Obsolete
        if not registry.is_installed(game.rules):
            raise RetryLater
        self.require_choice(seat, self.goes_with)
        return game, seat

    def require_choice(self, seat: Seat, least: MailChoice) -> None:
        wants_less = _CHOICES.index(seat.mail) < _CHOICES.index(least)
        if wants_less and not self.notice.data.get("asked_for"):
            raise Unwanted(seat.mail)

    def wait_until_away(self, game: Game, seat: Seat) -> None:
        until = presence.mail_waits_until(game, seat)
        if until and until > self.server.now() and not self.notice.data.get("resent"):
            raise StillPlaying(until)

    def last_mailed_entry(self, seat: Seat) -> int:
        """A letter that is sent again tells of the same events as the first time."""
        before: int | None = self.notice.data.get("events_after")
        return seat.mailed_entry if before is None else min(before, seat.mailed_entry)

    async def overtaken_by(self, *kinds: str) -> bool:
        """Whether a later notice of those kinds goes to the same seat."""
        if self.notice.data.get("resent"):
            return False
        return not set(kinds).isdisjoint(await outbox.later_kinds(self.server.db, self.notice))

    async def is_coming(self, kind: str, step: int) -> bool:
        """Whether a notice of that kind and step is queued for the same seat."""
        return await outbox.is_queued_beside(self.server.db, self.notice, kind, step)

    def url(self, page: str, secret: str) -> str:
        return f"{self.server.settings.base_url}/{page}/{secret}"

    def link_to(self, game: Game, label: str) -> None:
        assert self.player is not None
        self.body.link(label, self.url("play", self.codes.link(self.player, game)))
        if self.notice.game_id and not self.reply_token:
            self.take_replies(game, game.step)
        else:
            self.hear_of_answers()

    def hear_of_answers(self) -> None:
        """Any answer quotes the letter's links, so the server has to spend them."""
        if self.server.settings.reply_address and not self.reply_token:
            self.reply_token = self.codes.code(Purpose.ANSWER)

    def link_to_rules(self, game: Game) -> None:
        self.body.minor_link("The rules", self.url("help/rules", game.rules))

    def take_replies(
        self, game: Game, step: int, purpose: Purpose = Purpose.REPLY, topic: Topic | None = None
    ) -> bool:
        """Let a reply to the letter act on that step, if this server reads replies."""
        if self.reply_token:
            self.codes.withdraw(self.reply_token)
        if self.server.settings.reply_address:
            self.reply_token = self.codes.code(purpose, game.id, step, topic=topic or None)
        return self.reply_token is not None

    def keep_apart_from_orders(self, rules: Rules, view: Any = None) -> None:
        @cache  # A position repeats many of its lines.
        def reads_as_order(line: str) -> bool:
            if first_word(line) in rules.verbs or is_any_command(line):
                return True
            tidy = order_parsing.tidy(line)
            return view is not None and order_parsing.parse_line(rules, view, tidy) is not None

        self.body.reads_as_order = reads_as_order

    async def deadline(self, game: Game, seat: Seat) -> str:
        """The reader's own, with why it is later than the game's."""
        own = await seat_deadlines.of_seat(self.server, game, seat)
        assert own is not None
        causes = " and ".join(_CAUSES[cause] for cause in own.put_off_by)
        return self.local(own.at) + (causes and f", with extra time since {causes}")

    def local(self, moment: datetime) -> str:
        zone = self.player.time_zone if self.player else "UTC"
        there = moment.astimezone(ZoneInfo(zone))
        return f"{there:%a} {there.day} {there:%b %Y, %H:%M} ({zone})"
