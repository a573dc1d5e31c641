"""Who moves first in a simultaneous step, and how the seats' lists are woven together."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import Any, TypeVar

from turnpost.engine import Dice, Submission

Order = TypeVar("Order")
Teams = Iterable[Iterable[int]]
"""The seats of each team. A seat that plays alone is a team of one."""


def shuffled(teams: Teams, dice: Dice) -> list[int]:
    """The teams at random, and the seats within each."""
    return _one_from_each([dice.shuffled(team) for team in dice.shuffled(teams)])


def fastest_first(
    teams: Teams, submissions: Mapping[int, Submission[Any]], dice: Dice
) -> list[int]:
    """A team is as fast as its slowest seat. Dice break ties."""

    def slowness(seat: int) -> tuple[int, float]:
        submission = submissions.get(seat)
        if submission is None or submission.source == "draft":
            return 2, 0
        if submission.source == "bot":
            return 1, 0
        return 0, inf if submission.seconds is None else submission.seconds

    ranked = [sorted(dice.shuffled(team), key=slowness) for team in dice.shuffled(teams)]
    return _one_from_each(sorted(ranked, key=lambda team: slowness(team[-1])))


def weave(
    move_order: Sequence[int],
    lists: Mapping[int, Iterable[Order]],
    execute: Callable[[int, Order], bool],
    is_delay: Callable[[Order], bool] = lambda order: False,
) -> None:
    """Execute one order for each seat in turn, reversing after each round: AB BA AB.

    When `execute` answers False the order took no slot, and the seat goes on to its next. A delay
    holds its seat back until every seat with orders left is at one; then each is executed, which
    takes no round.
    """
    queues = [(seat, deque(lists[seat])) for seat in move_order if seat in lists]
    while queues := [(seat, queue) for seat, queue in queues if queue]:
        if all(is_delay(queue[0]) for _, queue in queues):
            for seat, queue in queues:
                execute(seat, queue.popleft())
            continue
        for seat, queue in queues:
            while queue and not is_delay(queue[0]):
                if execute(seat, queue.popleft()):
                    break
        queues.reverse()


def _one_from_each(teams: Sequence[Sequence[int]]) -> list[int]:
    """A1 B1 A2 B2, so that the reverse hands the first move to another team."""
    places = range(max(map(len, teams), default=0))
    return [team[place] for place in places for team in teams if place < len(team)]
