"""Reading the text of a reply so that no typed order is lost, and no line of ours is taken."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from turnpost.engine import Problem, codec
from turnpost.engine.contract import Rules
from turnpost.engine.lookalikes import words_of
from turnpost.engine.order_parsing import MAX_PROBLEMS, LineReader, is_order, tidy
from turnpost.engine.orders import MAX_ORDERS
from turnpost.engine.text import shorten
from turnpost.mail import fingerprint
from turnpost.mail.fingerprint import KnownWords
from turnpost.mail.incoming import Incoming
from turnpost.mail.incoming.quotes import Place
from turnpost.service.common import Server
from turnpost.store import fingerprints, order_lists
from turnpost.store.game import Game, Seat

_LOST_LETTER = re.compile(r"\ufffd|\?[\w?]")
"""What a mail program writes for a letter that its character set lacks."""
_LIKELY_OURS = {Place.PROGRAM, Place.OURS, Place.OURS_PREFIXED}


@dataclass(frozen=True)
class History:
    """What a seat's reply may be quoting."""

    fingerprints: Sequence[bytes]
    orders: list[dict[str, Any]]


async def history_of(server: Server, game: Game, seat: Seat) -> History:
    stored = await order_lists.of_seat(server.db, game.id, game.step, seat.number)
    sent = await fingerprints.latest(server.db, game, seat)
    return History(sent, stored.orders if stored else [])


class ReplyText:
    def __init__(self, rules: Rules, view: Any, incoming: Incoming, history: History) -> None:
        self._rules, self._view, self._incoming, self._history = rules, view, incoming, history
        self.reader = LineReader(rules, view, self.is_harmless)

    def is_harmless(self, line: str) -> bool:
        """A line that we sent, or one of a signature, must not refuse every list."""
        if line in self._signature:
            return not self.reader.lookalikes.is_unmistakable(line)
        return self._sent.has_line(line)

    def untyped(self) -> tuple[list[Problem], list[str]]:
        """Of the lines in and below the quote, those that refuse the list, and those to list."""
        problems: list[Problem] = []
        ignored: list[str] = []
        lines = [(tidy(line.text), line.place) for line in self._incoming.untyped]
        repeated = self._stored_list_among([t for t, place in lines if place is Place.UNCLOSED])
        padded = ["", *(text for text, _ in lines), ""]
        for at, (text, place) in enumerate(lines):
            if place is Place.OURS_PREFIXED and not self._quotes_what_we_sent:
                continue
            if place in _LIKELY_OURS:
                above, below = padded[at], padded[at + 2]
                if self._is_ours(above, text, below) or not self.reader.holds_order(text):
                    continue
                refuses = self._was_typed(above, text, below, place)
            elif place is Place.EARLIER:
                if not self.reader.holds_order(text):
                    continue
                refuses = False
            elif place is Place.UNCLOSED and text in repeated:
                refuses = False
            else:
                refuses = self.reader.holds_order(text)
            if refuses:
                problems.append(_misplaced(text))
            elif text:
                ignored.append(text)
            if len(problems) >= MAX_PROBLEMS:
                break
            if len(ignored) > MAX_ORDERS:
                problems.append(Problem("long_quote", "too much is quoted; delete the quoted text"))
                break
        return problems, ignored

    def _is_ours(self, above: str, text: str, below: str) -> bool:
        """A line that we sent, or a piece of one that stands where it belongs."""
        sent = self._sent
        intact = len(words_of(text)) < 2 or sent.share_in(text) == 1
        if text.startswith("|") or (intact and sent.runs_on(above, text)):
            return True
        # We put a bar before a line that is an order, so only a wrapped line can end in one.
        fits = sent.has_line(text) or (intact and sent.runs_on(text, below))
        return fits and not is_order(self.reader.parse_whole(text))

    def _was_typed(self, above: str, text: str, below: str, place: Place) -> bool:
        """For a line among ours that looks like an order. It may be one of ours, garbled."""
        if is_order(self.reader.parse_whole(text)) or self.reader.lookalikes.is_unmistakable(text):
            return True
        if place is Place.PROGRAM or not self._quotes_what_we_sent or _LOST_LETTER.search(text):
            return False
        in_place = self._sent.runs_on(above, text) or self._sent.runs_on(text, below)
        return not (in_place and self._sent.share_in(text) >= 0.5)

    def _stored_list_among(self, texts: Sequence[str]) -> set[str]:
        """The lines of the seat's earlier list, if the quoted orders start with the whole of it."""
        stored = codec.load_orders(self._rules, self._history.orders) if texts else []
        orders: list[Any] = []
        lines = set()
        for text in texts[:MAX_ORDERS]:
            if len(orders) >= len(stored):
                break
            if found := [one for _, one in self.reader.read(text) if is_order(one)]:
                orders += found
                lines.add(text)
        return lines if orders == list(stored) else set()

    @cached_property
    def _signature(self) -> set[str]:
        return {tidy(line.text) for line in self._incoming.typed if line.in_signature}

    @cached_property
    def _sent(self) -> KnownWords:
        position = fingerprint.of(self._rules.describe(self._view))
        return KnownWords([position, *self._history.fingerprints])

    @cached_property
    def _quotes_what_we_sent(self) -> bool:
        """Without a fingerprint of the quoted mail, our own lines would pass for typed ones."""
        ours = (Place.OURS, Place.OURS_PREFIXED)
        quote = [tidy(line.text) for line in self._incoming.untyped if line.place in ours]
        return bool(self._history.fingerprints) and self._sent.share_in(*quote) > 0.5


def _misplaced(text: str) -> Problem:
    return Problem(
        "misplaced_order",
        f"{shorten(text)!r} looks like an order, but stands in or below what seems to be quoted "
        "mail; write all your orders at the top, or delete the quoted text",
    )
