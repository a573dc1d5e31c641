"""The rule set. The judge knows the game; these rules only keep track of what it has said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Literal

from turnpost.engine import (
    Dice,
    Event,
    FileRef,
    GameOver,
    JudgedRules,
    Model,
    Outcome,
    Phase,
    Problem,
    Report,
    Ruling,
    TextOrder,
)
from turnpost.engine.judged import MAX_SEATS, JudgeOrder


@dataclass(frozen=True)
class State:
    turn: int
    ruling: Ruling
    out: tuple[int, ...]
    """Those whom the judge has put out, and those who have left."""


class View(Model):
    title: str
    """The judge's."""
    turn: int
    orders: Literal["text", "file"]
    reports: list[FileRef]
    """Those that opened this turn."""


class Judge(JudgedRules[State, View]):
    name = "judge"
    title = "Judge"
    summary = "Everybody sends orders, a program works out the turn, and each gets a report."
    seat_range = (1, MAX_SEATS)
    quick_below = 200_000
    help_folder = Path(__file__).with_name("help")
    endings: ClassVar[Mapping[str, str]] = {
        "victory": "The judge named the winners.",
        "draw": "The judge ended the game with no winner.",
        "abandoned": "Too few seats were left to play on.",
    }
    state_type, view_type = State, View

    def follow(self, state: State | None, ruling: Ruling) -> Outcome[State]:
        turn, out = (state.turn, state.out) if state else (0, ())
        losers = sorted({*ruling.out} - {*out})
        events = [Event("ruling", data={"turn": turn}, routine=True)]
        events += [Event("out", seat) for seat in losers]
        is_last = ruling.winners is not None and state is not None
        return Outcome(State(turn if is_last else turn + 1, ruling, (*out, *losers)), events)

    def ruling(self, state: State) -> Ruling:
        return state.ruling

    def phase(self, state: State) -> Phase | GameOver:
        ruling, out = state.ruling, state.out
        playing = tuple(seat for seat in range(len(self.seats)) if seat not in out)
        if ruling.winners is not None:
            return GameOver(
                state.turn, ruling.winners, "victory" if ruling.winners else "draw", out
            )
        if len(playing) < min(2, len(self.seats)):
            return GameOver(state.turn, playing, "abandoned", out)
        awaited = playing if ruling.waiting_for is None else ruling.waiting_for
        actors = tuple(seat for seat in playing if seat in awaited)
        return Phase(
            ruling.phase or "turn",
            state.turn,
            actors,
            out,
            tell=tuple(seat for seat in playing if seat in actors or ruling.reports_for(seat)),
            takes_file=ruling.orders == "file",
        )

    def check(self, view: View, orders: Sequence[JudgeOrder]) -> list[Problem]:
        if view.orders == "file" and any(isinstance(order, TextOrder) for order in orders):
            return [Problem("no_file", "this game takes its orders as a file, so upload one")]
        return super().check(view, orders)

    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        return Outcome(replace(state, out=(*state.out, seat)))

    def view(self, state: State, seat: int) -> View:
        ruling = state.ruling
        reports = list(ruling.reports_for(seat))
        return View(title=ruling.title, turn=state.turn, orders=ruling.orders, reports=reports)

    def describe(self, view: View) -> str:
        names = ", ".join(report.name for report in view.reports) or "none"
        return f"{view.title or self.title}, turn {view.turn}.\nYour reports: {names}"

    def narrate(self, report: Report) -> str:
        if report.kind == "out":
            return f"{report.seat} is out of the game."
        turn = report.data["turn"]
        return f"The judge worked out turn {turn}." if turn else "The judge set the game up."
