"""What a list would do if nobody else moved and the dice fell evenly.

It is played by the real rules, on a state that is made up from the view.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from turnpost.engine import Dice, Model, Seat, Submission
from turnpost.engine.order_parsing import MAX_PROBLEMS
from turnpost.rules.conquest import checks
from turnpost.rules.conquest.combat import Combat
from turnpost.rules.conquest.fields import MAX_ARMIES, NEUTRAL
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.orders import Move, Order, Play
from turnpost.rules.conquest.sequence import ARMY_PHASES, phase_numbers, phase_of
from turnpost.rules.conquest.state import Effect, State
from turnpost.rules.conquest.turn import Turn
from turnpost.rules.conquest.view import View


class Outlook(Model):
    """What a move or an airlift would do. What the fog hides is null."""

    index: int
    source: int
    target: int
    kind: Literal["attack", "transfer", "airlift", "idle"]
    free: int | None
    """The armies that could leave at that moment."""
    armies: int | None
    reason: str | None = None
    """Why it is idle, as in a `skipped` event."""
    defenders: int | None = None
    lost: int | None = None
    killed: int | None = None
    """With the defenders unknown, the most that it could kill."""
    captured: bool | None = None
    needed: int | None = None
    """If it fails, the fewest armies that wouldn't."""


class Forecast(Model):
    moves: list[Outlook]
    free: list[int]
    """For each territory, the most that could still leave it after the whole list."""
    chancy: bool
    """Whether dice may change the losses."""
    teammates: list[tuple[Seat, list[Outlook]]]
    phases: dict[str, int]
    """Orders are played by phase, and only within one as they are listed."""


def forecast(
    game: Game, view: View, orders: Sequence[Order], teammates: Mapping[int, Submission[Order]]
) -> Forecast:
    def outlooks_of(seat: int) -> list[Outlook]:
        # Teammates see what I see, but their income is their own.
        theirs = replace(view, seat=seat, income=MAX_ARMIES)
        return _Rehearsal(game, theirs).play(teammates[seat].orders)

    mine = _Rehearsal(game, view)
    return Forecast(
        moves=mine.play(orders),
        free=[mine.free(territory) for territory in range(game.atlas.size)],
        chancy=game.options.luck > 0 or game.options.rounding == "weighted",
        teammates=[(seat, outlooks_of(seat)) for seat in view.teammates if seat in teammates],
        phases=phase_numbers(),
    )


class _Rehearsal:
    """Land whose armies are hidden is played as empty, and what follows from it stays unknown."""

    def __init__(self, game: Game, view: View) -> None:
        self.game, self.view = game, view
        lands, dice = view.territories, Dice("unused")
        self.state = State(
            turn=view.turn,
            owners=[NEUTRAL if land.owner is None else land.owner for land in lands],
            armies=[land.armies or 0 for land in lands],
            pieces=[],
            effects=[
                Effect(one.card, one.by, one.seats, one.last_turn)
                for one in view.effects
                if one.card == "diplomacy"
            ],
            out=list(view.out),
        )
        self.turn = Turn(game, self.state, [view.seat], dice)
        self.turn.to_deploy[view.seat] = view.income
        even = game.options.model_copy(update={"luck": 0, "rounding": "straight"})
        self.turn.combat = self.combat = Combat(even, dice)
        self.unknown = {number for number, land in enumerate(lands) if land.armies is None}

    def play(self, orders: Sequence[Order]) -> list[Outlook]:
        outlooks = []
        for index, order in self._in_sequence(orders):
            if isinstance(order, Move | Play) and order.source is not None:
                outlooks.append(self._outlook(index, order))
            else:
                self._execute(order)
        return outlooks

    def free(self, territory: int) -> int:
        ours = self.game.allied(self.view.seat, self.state.owners[territory])
        return self.turn.movable(territory) if ours else 0

    def _in_sequence(self, orders: Sequence[Order]) -> Iterator[tuple[int, Order]]:
        """Without the orders that have a problem, or that come after too many to be checked."""
        if self.view.phase != "orders" or self.view.seat in self.view.out:
            return
        wrong = [p.index for p in checks.check(self.game, self.view, orders) if p.index is not None]
        checked = orders[: wrong[-1]] if len(wrong) >= MAX_PROBLEMS else orders
        for phase in ARMY_PHASES:
            for index, order in enumerate(checked):
                if phase_of(order) == phase and index not in wrong:
                    yield index, order

    def _execute(self, order: Order) -> None:
        ARMY_PHASES[phase_of(order)](self.turn, self.view.seat, order)

    def _outlook(self, index: int, order: Move | Play) -> Outlook:
        source, target = map(self.turn.territories.number, (order.source, order.to))
        if target in self.unknown and self.state.owners[target] == self.view.seat:
            # The earlier attack on it may have failed.
            self.state.owners[target], self.state.armies[target] = NEUTRAL, 0
        free, defenders = self.free(source), self.state.armies[target]
        self._execute(order)
        event = self.turn.log.events.pop()
        armies = event.data.get("armies")
        reason = event.data.get("reason", event.data.get("failed"))
        told: dict[str, Any] = {"kind": "attack", "free": free, "armies": armies}
        if reason:
            told |= {"kind": "idle", "armies": 0, "reason": reason}
        elif target in self.unknown:
            told["killed"] = self.combat.fight(armies or 0, MAX_ARMIES).defenders_lost
        elif event.kind == "attack":
            told |= {
                "defenders": defenders,
                "lost": event.data["attackers_lost"],
                "killed": event.data["defenders_lost"],
                "captured": event.data["captured"],
                "needed": None if event.data["captured"] else self._needed(defenders),
            }
        else:
            told["kind"] = event.data.get("card", "transfer")
        if source in self.unknown and not reason:
            told = {"kind": told["kind"], "free": None, "armies": None}
            if told["kind"] == "attack":
                self.unknown.add(target)
        ids = self.turn.territories.ids
        return Outlook(index=index, source=ids[source], target=ids[target], **told)

    def _needed(self, defenders: int) -> int:
        # At the lowest kill rate, it takes a hundred attackers to kill each defender.
        forces = range(min(100 * defenders + 2, MAX_ARMIES))
        return bisect_left(forces, True, 1, key=lambda n: self.combat.fight(n, defenders).captured)
