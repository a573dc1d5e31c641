"""The contract, each part handed to the module that knows it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from turnpost.engine import (
    Dice,
    Drawing,
    GameOver,
    Gate,
    Outcome,
    Phase,
    Problem,
    Report,
    RuleSet,
    Submission,
)
from turnpost.rules.conquest import (
    bot,
    checks,
    describing,
    drawing,
    ending,
    examples,
    move_order,
    sequence,
    start,
)
from turnpost.rules.conquest.atlas import atlas_of
from turnpost.rules.conquest.forecast import Forecast, forecast
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.maps import Maps
from turnpost.rules.conquest.narrating import narrate
from turnpost.rules.conquest.notation.parsing import VERBS, Parser
from turnpost.rules.conquest.notation.writing import write
from turnpost.rules.conquest.options import PRESETS, Options
from turnpost.rules.conquest.orders import AnyOrder, Order
from turnpost.rules.conquest.state import State
from turnpost.rules.conquest.view import View, public_move_order, view_of


class Conquest(RuleSet[Options, State, View, Order]):
    name = "conquest"
    quick_below = 100_000
    title = "Conquest"
    summary = "Deploy, attack and play cards on a map of territories, all seats at once."
    has_teams = True
    material_type = Maps()
    presets = PRESETS
    board_folders = (Path(__file__).with_name("board"),)
    help_folder = Path(__file__).with_name("help")
    verbs = VERBS
    examples = (
        "pick Alaska",
        "deploy 5 Alaska",
        "move 7 Alaska to Kamchatka",
        "attack 50% Alaska -> Yukon",
        "transfer 3 Alaska to Yukon",
        "play blockade Alaska",
        "discard order delay",
    )
    page_texts: ClassVar[Mapping[str, str]] = {
        "timer": "The fastest player is first in the cycle.",
        "move_order": "Each plays one order in this sequence, then in reverse, and so on.",
        "map_file": "A Warzone, Domination or Conquest map, told apart by its content.",
    }
    rankings: ClassVar = {"Moves": lambda options, phase: phase.move_order or ()}
    endings: ClassVar[Mapping[str, str]] = {
        "victory": "No opponent has any land left.",
        "turn_limit": "The turn limit was reached, so income decided it, and then land.",
        "no_survivors": "Nobody has any land left.",
    }
    options_type, state_type, view_type, order_type = Options, State, View, AnyOrder

    @cached_property
    def game(self) -> Game:
        return Game(self.options, self.seats, atlas_of(self.material))

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.game)

    def settle(self) -> Options:
        return start.settle(self.game)

    def public_options(self) -> Options:
        return self.options.model_copy(update={"position": None, "hands": None})

    def turn_limit(self, state: State | None) -> int:
        return self.options.turn_limit

    def setup(self, dice: Dice) -> Outcome[State]:
        return start.set_up(self.game, dice)

    def phase(self, state: State) -> Phase | GameOver:
        if state.over:
            return ending.result(self.game, state)
        known = public_move_order(self.game, state)
        timed = self.options.move_order == "no_luck_cycle" and not state.cycle
        return Phase(
            name="orders" if state.turn else "picks",
            turn=state.turn,
            actors=tuple(self.game.playing(state)),
            out=tuple(state.out),
            gate=Gate.TIMER if timed else Gate.NONE,
            move_order=None if known is None else tuple(known),
        )

    def resolve(
        self, state: State, submissions: Mapping[int, Submission[Order]], dice: Dice
    ) -> Outcome[State]:
        order = self._move_order(state, submissions, dice)
        play = sequence.play_turn if state.turn else start.distribute
        events = play(self.game, state, submissions, order, dice)
        state.cycle = [] if self.options.move_order == "random" else order[::-1]
        return Outcome(state, events + ending.close_step(self.game, state))

    def _move_order(
        self, state: State, submissions: Mapping[int, Submission[Order]], dice: Dice
    ) -> list[int]:
        if state.cycle:
            return [seat for seat in state.cycle if seat not in state.out]
        teams = self.game.teams_playing(state)
        if self.options.move_order == "no_luck_cycle":
            return move_order.fastest_first(teams, submissions, dice)
        return move_order.shuffled(teams, dice)

    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        ending.leave(self.game, state, seat)
        return Outcome(state)

    def end(self, state: State) -> Outcome[State]:
        state.over = True
        return Outcome(state)

    def view(self, state: State, seat: int) -> View:
        return view_of(self.game, state, seat)

    def check(self, view: View, orders: Sequence[Order]) -> Sequence[Problem]:
        return checks.check(self.game, view, orders)

    def clashes(
        self, view: View, orders: Sequence[Order], teammates: Mapping[int, Sequence[Order]]
    ) -> Sequence[Problem]:
        return checks.clashes(self.game, view, orders, teammates)

    def forecast(
        self, view: View, orders: Sequence[Order], teammates: Mapping[int, Submission[Order]]
    ) -> Forecast:
        return forecast(self.game, view, orders, teammates)

    def parse(self, view: View, line: str) -> Order | Problem | None:
        return self._parser.parse(view, line)

    def order_names(self, view: View) -> Iterable[str]:
        return self._parser.names

    def example_orders(self, view: View) -> Iterable[Iterable[Order]]:
        return examples.to_try(self.game, view)

    def write(self, view: View, order: Order) -> str:
        return write(self.game, order)

    def describe(self, view: View) -> str:
        return describing.describe(self.game, view)

    def narrate(self, report: Report) -> str:
        return narrate(self.game.atlas, report)

    def draw(self, view: View) -> Drawing:
        return drawing.draw(self.game, self.material, view)

    def bot(self, view: View, dice: Dice) -> Sequence[Order]:
        return bot.orders(self.game, view, dice)
