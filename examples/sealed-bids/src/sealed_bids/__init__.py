from collections.abc import Mapping, Sequence
from pathlib import Path

from sealed_bids.models import Bid, Options, State, View
from turnpost.engine import (
    Dice,
    Event,
    GameOver,
    Glimpse,
    Outcome,
    Phase,
    Problem,
    Report,
    RuleSet,
    Submission,
)


class SealedBids(RuleSet[Options, State, View, Bid]):
    name = "sealed_bids"
    title = "Sealed Bids"
    summary = "Bid in secret for one lot a turn. Every bid is paid, and the highest takes the lot."
    seat_range = (2, 8)
    verbs = ("bid",)
    examples = ("bid 4",)
    board_folders = (Path(__file__).with_name("board"),)
    help_folder = Path(__file__).with_name("help")
    options_type, state_type, view_type, order_type = Options, State, View, Bid

    def setup(self, dice: Dice) -> Outcome[State]:
        lots = [dice.roll(10) for _ in range(self.options.lots)]
        seats = len(self.seats)
        return Outcome(State(1, lots, [self.options.coins] * seats, [0] * seats, out=[]))

    def phase(self, state: State) -> Phase | GameOver:
        bidders = tuple(seat for seat in range(len(self.seats)) if seat not in state.out)
        if state.lots and len(bidders) > 1:
            return Phase("bidding", state.turn, actors=bidders, out=tuple(state.out))
        best = max(state.points[seat] for seat in bidders)
        winners = tuple(seat for seat in bidders if state.points[seat] == best)
        return GameOver(state.turn, winners, out=tuple(state.out))

    def resolve(
        self, state: State, submissions: Mapping[int, Submission[Bid]], dice: Dice
    ) -> Outcome[State]:
        bids = {seat: bid.coins for seat in sorted(submissions) for bid in submissions[seat].orders}
        events = []
        for seat, coins in bids.items():
            state.coins[seat] -= coins
            others = Glimpse(tuple(range(len(self.seats))), seat, data={})
            events.append(Event("bid", seat, {"coins": coins}, (seat,), (others,)))
        lot, buyer = state.lots.pop(0), None
        if bids:
            buyer = dice.choice([seat for seat in bids if bids[seat] == max(bids.values())])
            state.points[buyer] += lot
        state.turn += 1
        return Outcome(state, [*events, Event("sale", buyer, {"lot": lot})])

    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        state.out.append(seat)
        return Outcome(state)

    def view(self, state: State, seat: int) -> View:
        lot = state.lots[0] if state.lots else None
        return View(lot=lot, coins=state.coins[seat], points=list(enumerate(state.points)))

    def check(self, view: View, orders: Sequence[Bid]) -> list[Problem]:
        problems = [Problem("second_bid", "bid only once", at) for at in range(1, len(orders))]
        if orders and orders[0].coins > view.coins:
            problems.append(Problem("too_dear", f"you have only {view.coins} coins", 0))
        return problems

    def parse(self, view: View, line: str) -> Bid | Problem | None:
        match line.split():
            case [_, coins] | [_, coins, "coin" | "coins"] if coins.isdecimal():
                return Bid(coins=int(coins))
            case [_, _, _, *_] if not any(map(str.isdecimal, line)):
                return None  # Chat, such as "bid high if you dare".
        return Problem("bad_bid", "write a bid as `bid 4`")

    def write(self, view: View, order: Bid) -> str:
        return f"bid {order.coins}"

    def describe(self, view: View) -> str:
        lot = "All lots are sold." if view.lot is None else f"This lot is worth {view.lot}."
        points = ", ".join(f"{self.names[seat]} {points}" for seat, points in view.points)
        return f"{lot} You have {view.coins} coins.\nPoints: {points}."

    def narrate(self, report: Report) -> str:
        if report.kind == "bid":
            return f"{report.seat} bid {report.data.get('coins', 'in secret')}."
        return f"{report.seat or 'Nobody'} took a lot worth {report.data['lot']}."

    def bot(self, view: View, dice: Dice) -> list[Bid]:
        return [Bid(coins=min(view.coins, dice.roll(view.lot or 1)))]
