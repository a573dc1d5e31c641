"""The rule set, as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from turnpost.engine import (
    Dice,
    Drawing,
    GameOver,
    Model,
    Name,
    Outcome,
    Phase,
    Problem,
    Report,
    RuleSet,
    Submission,
    seat_ref,
)
from turnpost.rules.front import (
    bot,
    checks,
    describing,
    drawing,
    examples,
    narrating,
    notation,
    sequence,
    viewing,
)
from turnpost.rules.front.executing import execute
from turnpost.rules.front.forecast import forecast
from turnpost.rules.front.material import Scenarios
from turnpost.rules.front.orders import EndPhase, Order, OrderType
from turnpost.rules.front.plan import Plan
from turnpost.rules.front.schedule import starting_state
from turnpost.rules.front.state import PHASES, Ending, State
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.view import View
from turnpost.rules.front.war import Position, War
from turnpost.rules.hexes import BOARD_FOLDER


class Options(Model):
    scenario: Name = "tutorial"
    """An uploaded scenario's id, or a built-in one: `tutorial` or `amber-coast`."""


class Front(RuleSet[Options, State, View, Order]):
    name = "front"
    version, also_replays = 2, (1,)
    quick_below = 100_000
    title = "Front"
    summary = "A two-sided hex wargame on land, at sea and in the air, fought for the initiative."
    seat_range = (2, 2)
    material_type = Scenarios()
    board_folders = (Path(__file__).with_name("board"), BOARD_FOLDER)
    help_folder = Path(__file__).with_name("help")
    verbs = notation.VERBS
    examples = examples.IN_THE_TUTORIAL
    pass_means = "end phase"
    endings: ClassVar[Mapping[str, str]] = {
        "victory": "The last turn has been played, and the victory points decided it.",
        "stalemate": "The last turn has been played, and neither side has the points to win.",
    }
    options_type, state_type, view_type, order_type = Options, State, View, OrderType

    @cached_property
    def theatre(self) -> Theatre:
        return Theatre(self.material)

    def turn_limit(self, state: State | None) -> int:
        return int(self.material.turns)

    def setup(self, dice: Dice) -> Outcome[State]:
        war = War(self.theatre, starting_state(self.theatre), dice)
        sides = [
            {"seat": seat_ref(seat), "side": side.name}
            for seat, side in enumerate(war.scenario.sides)
        ]
        war.announce("start", None, scenario=war.scenario.name, sides=sides)
        return Outcome(war.state, war.events)

    def phase(self, state: State) -> Phase | GameOver:
        if ending := state.ending:
            return GameOver(
                min(state.turn, self.material.turns), ending.winners, ending.reason, ending.out
            )
        return Phase(
            PHASES[state.letter],
            state.turn,
            (state.actor,),
            tell=(1 - state.actor,) if state.turn_just_ended else (),
            span=str(state.handovers),
            immediate=True,
        )

    def resolve(
        self, state: State, submissions: Mapping[int, Submission[Order]], dice: Dice
    ) -> Outcome[State]:
        war, side = War(self.theatre, state, dice), state.actor
        state.turn_just_ended = False
        submission = submissions.get(side)
        orders = submission.orders if submission else []
        execute(war, side, orders)
        out_of_time = submission is None or submission.source == "draft"
        if out_of_time and EndPhase() not in orders:
            sequence.end_phase(war)
        elif not orders:
            war.confide("no_orders", side, phase=PHASES[state.letter])
        return Outcome(state, war.events)

    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        state.ending = Ending((1 - seat,), "victory", out=(seat,))
        return Outcome(state)

    def end(self, state: State) -> Outcome[State]:
        state.ending = Ending((), "ended")
        return Outcome(state)

    def view(self, state: State, seat: int) -> View:
        return viewing.view(Position(self.theatre, state), seat)

    def check(self, view: View, orders: Sequence[Order]) -> Sequence[Problem]:
        return checks.check(self.theatre, view, orders)

    def forecast(
        self, view: View, orders: Sequence[Order], teammates: Mapping[int, Submission[Order]]
    ) -> Model | None:
        return forecast(Plan(self.theatre, view), orders)

    def parse(self, view: View, line: str) -> Order | Problem | None:
        return notation.parse(self.theatre, view, line)

    def order_names(self, view: View) -> Iterable[str]:
        return notation.names(view)

    def example_orders(self, view: View) -> Iterable[Iterable[Order]]:
        return examples.to_try(self.theatre, view)

    def write(self, view: View, order: Order) -> str:
        return notation.write(self.theatre, view, order)

    def describe(self, view: View) -> str:
        return describing.describe(self.theatre, view, self.names)

    def narrate(self, report: Report) -> str:
        return narrating.narrate(report)

    def draw(self, view: View) -> Drawing:
        return drawing.draw_view(self.theatre, view, self.names)

    def bot(self, view: View, dice: Dice) -> Sequence[Order]:
        return bot.orders(Plan(self.theatre, view), dice)
