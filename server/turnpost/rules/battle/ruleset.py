"""The rule set."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from turnpost.engine import (
    Dice,
    Drawing,
    GameOver,
    Outcome,
    Phase,
    Problem,
    Refusal,
    Report,
    RuleSet,
    Submission,
)
from turnpost.rules.battle import describing, drawing, narrating, notation, screen
from turnpost.rules.battle.options import EXAMPLE_FACTIONS, Options
from turnpost.rules.battle.orders import LEADS_TO, Order, Place, Press, SetDie
from turnpost.rules.battle.state import GM, FactionState, State, UnitState, View, view_of
from turnpost.rules.battle.sums import Sums, sums


class Battle(RuleSet[Options, State, View, Order]):
    name = "battle"
    quick_below = 100_000
    title = "Mass battle"
    summary = "A game master fights out battles between factions, while the other seats watch."
    seat_range = (1, 40)
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "border_war": {"factions": EXAMPLE_FACTIONS}
    }
    board_folders = (Path(__file__).with_name("board"),)
    help_folder = Path(__file__).with_name("help")
    verbs = notation.VERBS
    idioms = ("next time", "next week")
    examples = ("place Reavers left", "start", "set right 17", "fight", "next", "stop", "finish")
    endings: ClassVar[Mapping[str, str]] = {
        "finished": "The GM finished it.",
    }
    options_type, state_type, view_type, order_type = Options, State, View, Order

    def settle(self) -> Options:
        # The options' own model lets these pass, since stored games may have them.
        problems = [
            Problem("no_units", f"the faction {card.name} needs at least one unit", field="options")
            for card in self.options.factions
            if not card.units
        ]
        if problems:
            raise Refusal(*problems)
        return self.options

    def can_skip(self) -> bool:
        return False

    def setup(self, dice: Dice) -> Outcome[State]:
        factions = [
            FactionState([UnitState(number) for number in range(len(card.units))])
            for card in self.options.factions
        ]
        return Outcome(State(factions))

    def phase(self, state: State) -> Phase | GameOver:
        out = tuple(state.out)
        if state.stage == "finished":
            return GameOver(state.battle, (), "the GM left" if GM in out else "finished", out)
        watchers = tuple(seat for seat in range(1, len(self.seats)) if seat not in out)
        tell = watchers if state.news else ()
        # Only what the watchers wait for, a fight or a stop, gives the GM a new deadline.
        fights = (state.round or 0) - (state.stage == "rolling")
        span = f"{state.battle}/{fights}"
        return Phase(state.stage, state.battle, (GM,), out, tell=tell, span=span, immediate=True)

    def resolve(
        self, state: State, submissions: Mapping[int, Submission[Order]], dice: Dice
    ) -> Outcome[State]:
        orders = submissions[GM].orders if GM in submissions else ()
        state.news = any(order.type in {"fight", "stop"} for order in orders)
        return Outcome(state, screen.execute(self.options, state, orders, dice))

    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        state.out.append(seat)
        return self.end(state) if seat == GM else Outcome(state)

    def end(self, state: State) -> Outcome[State]:
        state.stage = "finished"
        return Outcome(state)

    def view(self, state: State, seat: int) -> View:
        return view_of(self.options, state, seat)

    def check(self, view: View, orders: Sequence[Order]) -> list[Problem]:
        return list(screen.problems(view, orders))

    def forecast(
        self, view: View, orders: Sequence[Order], teammates: Mapping[int, Submission[Order]]
    ) -> Sums | None:
        return sums(self.options, view)

    def parse(self, view: View, line: str) -> Order | Problem | None:
        return notation.parse(view, line)

    def order_names(self, view: View) -> Iterable[str]:
        return [faction.name for faction in view.factions]

    def example_orders(self, view: View) -> Iterable[Iterable[Order]]:
        pool = [faction.name for faction in view.factions if faction.units and not faction.side]
        yield (Place(faction=name, side="left") for name in pool)
        yield (Place(faction=name, side="right") for name in pool[1:])
        yield [SetDie(side="right", value=17)]
        yield from ([Press(type=button)] for button in LEADS_TO)

    def write(self, view: View, order: Order) -> str:
        return notation.write(order)

    def describe(self, view: View) -> str:
        return describing.describe(view)

    def narrate(self, report: Report) -> str:
        return narrating.narrate(report)

    def draw(self, view: View) -> Drawing:
        return drawing.draw(view)
