"""The rule set, as the server sees it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from turnpost.engine import (
    Dice,
    Drawing,
    GameOver,
    Gate,
    Model,
    Name,
    Outcome,
    Phase,
    Problem,
    Refusal,
    Report,
    RuleSet,
    Submission,
)
from turnpost.rules.hexes import BOARD_FOLDER
from turnpost.rules.regimes import checks, drawing, examples, notation, play, sequence
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.bot import choose_orders
from turnpost.rules.regimes.describing import describe
from turnpost.rules.regimes.forecast import forecast
from turnpost.rules.regimes.game import Game, Position
from turnpost.rules.regimes.material import Scenarios
from turnpost.rules.regimes.narrating import narrate
from turnpost.rules.regimes.orders import Order
from turnpost.rules.regimes.outlook import Outlook, add_choices
from turnpost.rules.regimes.scenario.model import Scenario
from turnpost.rules.regimes.start import first_state
from turnpost.rules.regimes.state import State
from turnpost.rules.regimes.view import View, look


class Options(Model):
    scenario: Name = "tutorial"
    """An uploaded scenario's id, or tutorial, five-crowns or war-room."""


class Regimes(RuleSet[Options, State, View, Order]):
    name = "regimes"
    quick_below = 100_000
    title = "Regimes"
    summary = "Regimes take turns on a hex map, with production, supply and scripted events."
    seat_range = (1, 12)
    material_type = Scenarios()
    board_folders = (Path(__file__).with_name("board"), BOARD_FOLDER)
    help_folder = Path(__file__).with_name("help")
    verbs = notation.VERBS
    examples = examples.IN_THE_TUTORIAL
    endings: ClassVar[Mapping[str, str]] = {
        "victory points": "The victory points that the scenario asks for were reached.",
        "last round": "The last round has been played, and the victory points decided it.",
        "last side standing": "Only one side is left standing.",
        "scripted victory": "One of the scenario's events decided it.",
        "every regime is asleep": "Every regime is asleep, so the victory points decided it.",
        "no seat is left": "Only the computer's regimes are left.",
    }
    options_type, state_type, view_type, order_type = Options, State, View, Order

    material: Scenario

    @cached_property
    def atlases(self) -> dict[str | None, Atlas]:
        scenarios = [(None, self.material), *self.material.chapters.items()]
        return {chapter: Atlas(scenario) for chapter, scenario in scenarios}

    def settle(self) -> Options:
        most = len(self.material.playable)
        if chapters := self.material.chapters.values():
            most = min(most, max(len(chapter.playable) for chapter in chapters))
        if len(self.seats) > most:
            message = f"{self.material.name} takes at most {most} seats, not {len(self.seats)}"
            raise Refusal(Problem("bad_seats", message, field="seats"))
        return self.options

    def turn_limit(self, state: State | None) -> int | None:
        scenario = self.atlases[state.chapter if state else None].scenario
        return None if scenario.is_campaign_room else scenario.last_round

    def setup(self, dice: Dice) -> Outcome[State]:
        game = self._game(first_state(self.atlases, None, left=[]), dice)
        sequence.start_game(game)
        return self._played_on(game)

    def phase(self, state: State) -> Phase | GameOver:
        game = Position(self.atlases, len(self.seats), state)
        turn = max(1, min(state.round, game.atlas.scenario.last_round))
        if state.stage == "over":
            winners = (seat for seat, regime in enumerate(game.seated) if regime in state.winners)
            return GameOver(turn, tuple(winners), state.verdict or "ended", game.out)
        seat = game.seat_of(state.active)
        if state.stage == "loop" or seat is None:
            return Phase("loop", turn, (), game.out)
        return Phase(
            "campaign" if state.stage == "campaign" else "turn",
            turn,
            (seat,),
            game.out,
            gate=Gate.TURN if state.stage == "begin" else Gate.NONE,
            # Even a seat that has just acted, as the only seat of a game always has.
            tell=(seat,) if state.stage == "begin" else (),
            span=f"{state.chapter or ''}/{state.round}/{state.active}",
            immediate=True,
        )

    def begin(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        game = self._game(state, dice)
        sequence.begin_turn(game)
        return self._played_on(game)

    def resolve(
        self, state: State, submissions: Mapping[int, Submission[Order]], dice: Dice
    ) -> Outcome[State]:
        game = self._game(state, dice)
        if state.stage != "loop":
            sent = next(iter(submissions.values()), Submission[Order](()))
            play.take_list(game, sent.orders, last=sent.source == "draft")
        return self._played_on(game)

    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        game = self._game(state, dice)
        play.leave(game, seat)
        return self._played_on(game)

    def end(self, state: State) -> Outcome[State]:
        state.stage = "over"
        return Outcome(state)

    def view(self, state: State, seat: int) -> View:
        game = Position(self.atlases, len(self.seats), state)
        view = look(game, game.seated[seat])
        if state.stage == "orders" and view.active == view.regime:
            add_choices(game.atlas, view)
        return view

    def check(self, view: View, orders: Sequence[Order]) -> Sequence[Problem]:
        return checks.check(Outlook(self.atlases[view.chapter], view), orders)

    def forecast(
        self, view: View, orders: Sequence[Order], teammates: Mapping[int, Submission[Order]]
    ) -> Model | None:
        return forecast(Outlook(self.atlases[view.chapter], view), orders)

    def parse(self, view: View, line: str) -> Order | Problem | None:
        return notation.parse(self.atlases[view.chapter], view, line)

    def order_names(self, view: View) -> Iterable[str]:
        return notation.names(self.atlases[view.chapter], view)

    def example_orders(self, view: View) -> Iterable[Iterable[Order]]:
        return examples.to_try(view)

    def write(self, view: View, order: Order) -> str:
        return notation.write(order)

    def describe(self, view: View) -> str:
        return describe(self.atlases[view.chapter], view, self.names)

    def narrate(self, report: Report) -> str:
        return narrate(report)

    def draw(self, view: View) -> Drawing:
        return drawing.draw(self.atlases[view.chapter], view, self.names)

    def colours(self, view: View) -> Mapping[str, str]:
        atlas = self.atlases[view.chapter]
        return dict(zip(atlas.names, drawing.colours_of(atlas, view, self.names), strict=True))

    def bot(self, view: View, dice: Dice) -> Sequence[Order]:
        return choose_orders(self.atlases[view.chapter], view, dice)

    def _game(self, state: State, dice: Dice) -> Game:
        return Game(self.atlases, len(self.seats), state, dice)

    def _played_on(self, game: Game) -> Outcome[State]:
        play.go_on(game)
        return Outcome(game.state, game.events)
