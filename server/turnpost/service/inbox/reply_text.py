"""Reading the text of a reply so that no typed order is lost, and no line of ours is taken."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from turnpost.engine import Event, Problem, codec
from turnpost.engine.contract import Rules
from turnpost.engine.lookalikes import words_of
from turnpost.engine.order_parsing import MAX_PROBLEMS, LineReader, is_order, tidy
from turnpost.engine.orders import MAX_ORDERS
from turnpost.engine.reports import report
from turnpost.engine.text import shorten
from turnpost.mail.incoming import Incoming
from turnpost.mail.incoming.quotes import Place
from turnpost.service.common import Server
from turnpost.service.games.positions import Position
from turnpost.store import entries, order_lists
from turnpost.store.games import Game

MAX_STEPS = 20
MAX_SEARCHES = 5000
"""For lines within what we told the seat. Each reads all of that."""

_POSITION = "The position"
"""The heading of a turn mail. Above it are events, which may be older than a `History`."""
_NAMES_THE_SAVE = re.compile(r"save file|\.json\b")


@dataclass(frozen=True)
class History:
    """What a seat's reply may be quoting."""

    seat: int
    events: Sequence[Event]
    orders: list[dict[str, Any]]
    game_name: str


async def history_of(server: Server, game: Game, position: Position, seat: int) -> History:
    first = max(position.entry.acted[seat], game.step - MAX_STEPS)
    recent = await entries.during(server.db, game.id, first, game.step)
    stored = await order_lists.of_seat(server.db, game.id, game.step, seat)
    events = [event for entry in recent for event in entry.events]
    return History(seat, events, stored.orders if stored else [], game.name)


class ReplyText:
    def __init__(self, rules: Rules, view: Any, incoming: Incoming, history: History) -> None:
        self._rules, self._view, self._incoming, self._history = rules, view, incoming, history
        self.reader = LineReader(rules, view, self.is_harmless)
        self._searches = 0

    def is_harmless(self, line: str) -> bool:
        """A line that we sent, or one of a signature, must not refuse every list."""
        if line in self._signature:
            return not self.reader.lookalikes.is_unmistakable(line)
        return line in self._told

    def untyped(self) -> tuple[list[Problem], list[str]]:
        """Of the lines in and below the quote, those that refuse the list, and those to list."""
        problems: list[Problem] = []
        ignored: list[str] = []
        lines = [(tidy(line.text), line.place) for line in self._incoming.untyped]
        repeated = self._stored_list_among([t for t, place in lines if place is Place.UNCLOSED])
        below_heading = False
        for at, (text, place) in enumerate(lines):
            if place is Place.OURS:
                below_heading = below_heading or text == _POSITION
                above = lines[at - 1][0] if at else ""
                if not self.reader.holds_order(text) or self._is_ours(text, above):
                    continue
                refuses = self._was_typed(text, below_heading)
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

    def _was_typed(self, text: str, below_heading: bool) -> bool:
        """For a line among ours that looks like an order."""
        if is_order(self.reader.parse_whole(text)):
            return True
        # A game's name may hold a verb and a number, and wrapping may put it first on a line.
        words, name = words_of(text), words_of(self._history.game_name)
        rest = [word for word in words if word not in name]
        if rest != words and not self.reader.holds_order(" ".join(rest)):
            return False
        return self.reader.lookalikes.is_unmistakable(text) or (
            below_heading and self._is_new(text)
        )

    def _is_new(self, text: str) -> bool:
        """Most of its pairs of words aren't ours. A mail program that joins lines adds a few."""
        pairs = list(pairwise(words_of(text)))
        new = sum(pair not in self._position_pairs for pair in pairs)
        return 2 * new > len(pairs) and not _NAMES_THE_SAVE.search(text)

    def _is_ours(self, text: str, above: str) -> bool:
        """Any run of our words, since the lines may have been wrapped anew."""
        if is_order(self.reader.parse_whole(text)):
            # We put a bar before a line like this, so it can only be the end of a wrapped one.
            if not words_of(above):
                return False
            text = f"{above} {text}"
        elif text in self._told:
            return True
        self._searches += 1
        return self._searches <= MAX_SEARCHES and _run(text) in self._told_words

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
    def _told(self) -> dict[str, None]:
        told = [
            one["text"] for one in report(self._rules, self._history.events, self._history.seat)
        ]
        text = "\n".join([*told, self._rules.describe(self._view)])
        return dict.fromkeys(map(tidy, text.splitlines()))

    @cached_property
    def _position_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(words_of(self._rules.describe(self._view))))

    @cached_property
    def _told_words(self) -> str:
        return "\n".join(map(_run, self._told))


def _run(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def _misplaced(text: str) -> Problem:
    return Problem(
        "misplaced_order",
        f"{shorten(text)!r} looks like an order, but stands in or below what seems to be quoted "
        "mail; write all your orders at the top, or delete the quoted text",
    )
