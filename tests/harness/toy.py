"""A rule set whose shape a test chooses, and that can be made to raise or to hang."""

import threading
from dataclasses import replace

from tests.engine import auction
from turnpost.engine import Count, Gate, Phase, Problem


class Options(auction.Options):
    steps_a_turn: Count = 1
    """More than one makes each turn a span."""
    fragile: bool = False
    """Resolving raises while `Toy.broken`."""
    slow: bool = False
    """Resolving waits for `Toy.release`."""


class Toy(auction.Auction):
    """Every seat sends `bid N` or `pass` in every step. A bid of 13 needs all seats in play."""

    name = title = summary = "toy"
    options_type = Options
    quick_below = 10_000  # In the test's own process, where it can see the three below.
    broken, attempts, release = True, 0, threading.Event()

    def phase(self, state):
        phase, steps = super().phase(state), self.options.steps_a_turn
        if not isinstance(phase, Phase) or self.options.gated:
            return phase
        turn = (state.turn - 1) // steps + 1
        return replace(phase, turn=turn, gate=Gate.NONE, span=str(turn))

    def view(self, state, seat):
        return super().view(state, seat).model_copy(update={"purse": 12} if state.out else {})

    def check(self, view, orders):
        found = super().check(view, orders) if orders else []
        if any(bid.coins == 0 for bid in orders):
            found.append(Problem("unfinished", "a bid of 0 is yet to be made", incomplete=True))
        return found

    def resolve(self, state, submissions, dice):
        if self.options.fragile or self.options.slow:
            Toy.attempts += 1
        if self.options.fragile and Toy.broken:
            raise RuntimeError(f"the purses are {state.purses}")
        if self.options.slow:
            assert Toy.release.wait(60)
        return super().resolve(state, submissions, dice)

    def omen(self, dice):
        return {"roll": dice.roll(10**9)}


async def bids(player, game, step):
    """The bids of a step that `player` may know of: their own, or all once the game is over."""
    events = (await player.get(f"{game}/steps/{step}/report"))["events"]
    return {e["seat"]: e["data"]["coins"] for e in events if e["kind"] == "bid" and e["seat"]}
