"""A game played in memory, through the same journal as on a server."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from turnpost.engine import codec, journal, order_parsing, saves, setup
from turnpost.engine.contract import Rules
from turnpost.engine.inputs import Begin, Input, Leave, OrderList, Orders, Rewind
from turnpost.engine.journal import Entry, PhaseOrResult
from turnpost.engine.phase import Gate, Phase
from turnpost.engine.problems import Problem, Refusal
from turnpost.engine.record import make_record
from turnpost.engine.reports import report
from turnpost.engine.seats import SeatInfo

Written = str | Sequence[Any]
"""An order list as text, as JSON, or as the rule set's own orders."""


class Table:
    def __init__(
        self,
        rule_set: type[Rules],
        seats: Sequence[str | SeatInfo] = ("A", "B"),
        options: Mapping[str, Any] | None = None,
        *,
        material: Any = None,
        seed: str = "seed",
    ) -> None:
        infos = [SeatInfo(seat) if isinstance(seat, str) else seat for seat in seats]
        setup.check_seats(rule_set, infos)
        chosen = codec.read_options(rule_set, options or {}, infos)
        if material is None and rule_set.material_type:
            material = rule_set.material_type.load(setup.material_name(rule_set, chosen) or "")
        if material is not None:  # through JSON, as on a server
            material = type(material).model_validate_json(material.model_dump_json())
        self.rules = setup.settled(rule_set, chosen, infos, material)
        self.seed = seed
        self.entries = [journal.start(self.rules, seed)]

    @property
    def last(self) -> Entry:
        return self.entries[-1]

    @property
    def phase(self) -> PhaseOrResult:
        return self.last.phase

    @property
    def state(self) -> Any:
        """A copy."""
        return codec.load_state(self.rules, self.last.state)

    def seat(self, name: str) -> int:
        return self.rules.names.index(name)

    def view(self, name: str) -> Any:
        return self.rules.view(self.state, self.seat(name))

    def shown(self, name: str) -> codec.Json:
        """The view as the API gives it."""
        return codec.show_view(self.rules, self.view(name))

    def report(self, name: str | None = None) -> list[codec.Json]:
        """The last entry's events as a seat sees them or, with no name, all of them."""
        return report(self.rules, self.last.events, None if name is None else self.seat(name))

    def problems(self, name: str, orders: Written, *, draft: bool = False) -> list[Problem]:
        view = self.view(name)
        return order_parsing.problems_with(self.rules, view, self._read(view, orders), draft=draft)

    def play(
        self, lists: Mapping[str, Written], seconds: Mapping[str, float] | None = None
    ) -> Entry:
        """Resolve the step. Actors that aren't named ran out of time."""
        played = [
            self.order_list(name, lists[name], (seconds or {}).get(name))
            for name in sorted(lists, key=self.seat)
        ]
        return self.apply(Orders(tuple(played)))

    def order_list(self, name: str, orders: Written, seconds: float | None = None) -> OrderList:
        """A list as the server would store it. Raises `Refusal`."""
        view = self.view(name)
        read = self._read(view, orders)
        if problems := order_parsing.problems_with(self.rules, view, read, draft=False):
            raise Refusal(*problems)
        stored = codec.dump_orders(self.rules, read.orders)
        return OrderList(self.seat(name), stored, seconds=seconds)

    def play_bots(self) -> Entry:
        """Let bots take the step for every actor."""
        assert isinstance(self.phase, Phase)
        if self.phase.gate is Gate.TURN:
            return self.apply(Begin(self.phase.actors[0]))
        state = self.state
        lists = [
            journal.bot_list(self.rules, self.seed, self.last, state, seat)
            for seat in sorted(self.phase.actors)
        ]
        return self.apply(Orders(tuple(lists)))

    def begin(self, name: str) -> Entry:
        return self.apply(Begin(self.seat(name)))

    def leave(self, name: str) -> Entry:
        return self.apply(Leave(self.seat(name)))

    def apply(self, given: Input) -> Entry:
        back = self.opening(given.to_step) if isinstance(given, Rewind) else None
        self.entries.append(journal.advance(self.rules, self.seed, self.last, given, back))
        return self.last

    def opening(self, step: int) -> Entry:
        return next(entry for entry in self.entries if entry.opens == step)

    def save(self, name: str, step: int | None = None) -> codec.Json:
        opening, seat = self.opening(step or self.last.open_step), self.seat(name)
        events = [
            event
            for entry in self.entries[: opening.number + 1]
            if entry.step >= opening.acted[seat]
            for event in entry.events
        ]
        seed_hash = journal.seed_hash(self.seed)
        return saves.make_save(self.rules, "table", seed_hash, opening, events, seat)

    def record(self) -> codec.Json:
        return make_record(self.rules, "table", self.seed, self.entries)

    def branch(self, number: int) -> "Table":
        """Another table, on which the game goes on from that entry."""
        other = copy(self)
        other.entries = self.entries[: number + 1]
        return other

    def _read(self, view: Any, orders: Written) -> order_parsing.ParsedOrders:
        if isinstance(orders, str):
            return order_parsing.read_text(self.rules, view, orders)
        if all(isinstance(order, dict) for order in orders):
            return order_parsing.read_json(self.rules, orders)
        return order_parsing.ParsedOrders(
            list(orders), [(index, None) for index in range(len(orders))]
        )
