"""Whether a list makes a move: one file that fits, with the next seat or the winners if any."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from turnpost.engine import FileOrder, Problem
from turnpost.engine.text import shorten
from turnpost.rules.relay import sides
from turnpost.rules.relay.models import Anyway, Next, Order, Side, View, Winners

_WAY_OUT = (
    "If you are sure of the file, send it again with the order “send anyway” "
    "(on the command line, --anyway)"
)


def check(view: View, orders: Sequence[Order], names: Sequence[str]) -> list[Problem]:
    problems = [*_clashing(view, orders, names), *_unknown_sides(view, orders)]
    if file_in(orders) is None and not _gives_the_file_up(_corrected(view, orders), orders):
        message = "a move is a file: upload your save, or attach it to your reply"
        problems.append(Problem("no_file", message))
    if not is_anyway(orders) and (refusal := _refusal(view, orders)):
        problems.append(replace(refusal, message=f"{refusal.message}. {_WAY_OUT}"))
    return problems


def file_in(orders: Sequence[Order]) -> FileOrder | None:
    return next((order for order in orders if isinstance(order, FileOrder)), None)


def is_anyway(orders: Sequence[Order]) -> bool:
    return any(isinstance(order, Anyway) and order.send for order in orders)


def overrules_the_reader(view: View, orders: Sequence[Order]) -> bool:
    return is_anyway(orders) and _refusal(view, orders) is not None


def _refusal(view: View, orders: Sequence[Order]) -> Problem | None:
    file = file_in(orders)
    return sides.refusal(_corrected(view, orders), sides.reading_of(file)) if file else None


def _corrected(view: View, orders: Sequence[Order]) -> View:
    if view.saves is None or view.to_move is None:
        return view
    return view.model_copy(update={"saves": sides.corrected(view.saves, view.to_move, orders)})


def _gives_the_file_up(view: View, orders: Sequence[Order]) -> bool:
    """A seat that was sent another side's turn can't play it, so it need only name its own side."""
    save = view.file and view.file.save
    if not (view.saves and save) or save.waits_for is None:
        return False
    return (
        {order.type for order in orders} in ({"side"}, {"side", "next"})
        and sides.owner(view.saves, save) != view.to_move
        and all(order.seat != view.to_move for order in orders if isinstance(order, Next))
    )


def _unknown_sides(view: View, orders: Sequence[Order]) -> Iterator[Problem]:
    for index, order in enumerate(orders):
        if isinstance(order, Side) and order.name not in view.sides:
            yield Problem("unknown_side", f"there is no side called {shorten(order.name)!r}", index)


def _clashing(view: View, orders: Sequence[Order], names: Sequence[str]) -> Iterator[Problem]:
    seen: set[str] = set()
    for index, order in enumerate(orders):
        if order.type in seen and not isinstance(order, Winners | Side):
            yield Problem("repeated", f"a move may have only one `{order.type}`", index)
        seen.add(order.type)
        if not isinstance(order, Next | Winners):
            continue
        if {"next", "winners"} <= seen:
            yield Problem("next_and_winners", "name the next seat or winners, not both", index)
        for seat in [order.seat] if isinstance(order, Next) else order.seats:
            if seat not in view.playing:
                yield Problem("seat_is_out", f"{names[seat]} is out of the game", index)
