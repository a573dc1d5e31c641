"""Reading the text of a reply so that no typed order is lost, and no line of ours is taken."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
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


@dataclass(frozen=True)
class History:
    """What a seat's reply may be quoting."""

    seat: int
    events: Sequence[Event]
    orders: list[dict[str, Any]]


async def history_of(server: Server, game: Game, position: Position, seat: int) -> History:
    first = max(position.entry.acted[seat], game.step - MAX_STEPS)
    recent = await entries.during(server.db, game.id, first, game.step)
    stored = await order_lists.of_seat(server.db, game.id, game.step, seat)
    events = [event for entry in recent for event in entry.events]
    return History(seat, events, stored.orders if stored else [])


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
        for at, (text, place) in enumerate(lines):
            if place is Place.OURS:
                above = lines[at - 1][0] if at else ""
                if not self.reader.holds_order(text) or self._is_ours(text, above):
                    continue
                refuses = self._is_unmistakable(text)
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

    def _is_unmistakable(self, text: str) -> bool:
        return is_order(self.reader.parse_whole(text)) or self.reader.lookalikes.is_unmistakable(
            text
        )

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
