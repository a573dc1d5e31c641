"""A small rule set with secrets, gates and text orders, for testing what holds for any."""

from dataclasses import dataclass, field
from typing import Literal

from turnpost.engine import (
    Count,
    Event,
    GameOver,
    Gate,
    Glimpse,
    Model,
    OrderModel,
    Outcome,
    Phase,
    Problem,
    RuleSet,
    Seat,
    seat_ref,
)


class Options(Model):
    turns: Count = 30
    hoard: Count | None = None
    """Added to the first seat's purse, and known to it alone."""
    gated: bool = False
    """The seats take turns, and each must begin its own."""


class Bid(OrderModel):
    type: Literal["bid"] = "bid"
    coins: Count


@dataclass
class State:
    purses: list[int]
    turn: int = 1
    begun: bool = False
    out: list[int] = field(default_factory=list)


class View(Model):
    you: Seat
    purse: int


class Auction(RuleSet[Options, State, View, Bid]):
    name = title = summary = "auction"
    verbs, examples = ("bid",), ("bid 3",)
    options_type, state_type, view_type, order_type = Options, State, View, Bid

    def public_options(self):
        return self.options.model_copy(update={"hoard": None})

    def setup(self, dice):
        purses = [100 + dice.roll(50) for _ in self.seats]
        purses[0] += self.options.hoard or 0
        return Outcome(State(purses))

    def phase(self, state):
        seats = tuple(seat for seat in range(len(self.seats)) if seat not in state.out)
        if len(seats) == 1 or state.turn > self.options.turns:
            return GameOver(state.turn, seats[:1], out=tuple(state.out))
        if not self.options.gated:
            return Phase("bidding", state.turn, seats, tuple(state.out), Gate.TIMER)
        gate = Gate.NONE if state.begun else Gate.TURN
        actor = seats[state.turn % len(seats)]
        return Phase("bidding", state.turn, (actor,), tuple(state.out), gate)

    def begin(self, state, seat, dice):
        state.begun = True
        return Outcome(state)

    def resolve(self, state, submissions, dice):
        events = []
        for seat in self.sequence(submissions):
            coins = sum(bid.coins for bid in submissions[seat].orders)
            state.purses[seat] -= coins
            glimpse = Glimpse(tuple(range(len(self.seats))), None, {})
            data = {"coins": coins, "by": seat_ref(seat)}
            events.append(Event("bid", seat, data, (seat,), (glimpse,)))
        state.turn, state.begun = state.turn + 1, False
        return Outcome(state, [*events, Event("omen", data=self.omen(dice), routine=True)])

    def sequence(self, submissions):
        return sorted(submissions)

    def omen(self, dice):
        return {"roll": dice.roll(6)}

    def leave(self, state, seat, dice):
        state.out.append(seat)
        return Outcome(state)

    def view(self, state, seat):
        return View(you=seat, purse=state.purses[seat])

    def check(self, view, orders):
        problems = [
            Problem("too_dear", "too dear", index)
            for index, bid in enumerate(orders)
            if bid.coins > view.purse
        ]
        return problems if orders else [Problem("no_bid", "bid something", incomplete=True)]

    def parse(self, view, line):
        words = line.split()
        if len(words) > 2:
            return None
        return (
            Bid(coins=int(words[-1])) if words[-1].isdecimal() else Problem("bad_bid", "how much?")
        )

    def write(self, view, order):
        return f"bid {order.coins}"

    def describe(self, view):
        return f"{self.names[view.you]} has {view.purse}."

    def narrate(self, report):
        return f"{report.seat or 'Someone'}: {report.kind} {report.data}."

    def bot(self, view, dice):
        return [Bid(coins=dice.roll(3))]
