"""Whether a list makes a move: one file, with the next seat or the winners if any."""

from collections.abc import Iterator, Sequence

from turnpost.engine import FileOrder, Problem
from turnpost.rules.relay.models import Next, Order, View, Winners


def check(view: View, orders: Sequence[Order], names: Sequence[str]) -> list[Problem]:
    problems = list(_clashing(view, orders, names))
    if not any(isinstance(order, FileOrder) for order in orders):
        message = "a move is a file: upload your save, or attach it to your reply"
        problems.append(Problem("no_file", message))
    return problems


def _clashing(view: View, orders: Sequence[Order], names: Sequence[str]) -> Iterator[Problem]:
    seen: set[str] = set()
    for index, order in enumerate(orders):
        if order.type in seen and not isinstance(order, Winners):
            yield Problem("repeated", f"a move may have only one `{order.type}`", index)
        seen.add(order.type)
        if isinstance(order, FileOrder):
            continue
        if {"next", "winners"} <= seen:
            yield Problem("next_and_winners", "name the next seat or winners, not both", index)
        for seat in [order.seat] if isinstance(order, Next) else order.seats:
            if seat not in view.playing:
                yield Problem("seat_is_out", f"{names[seat]} is out of the game", index)
