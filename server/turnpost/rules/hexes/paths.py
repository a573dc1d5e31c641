"""Cheapest paths. Of two that cost the same, the one through the lower hex is always taken."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

from turnpost.rules.hexes.geometry import Hex

Steps = Callable[[Hex], Iterable[tuple[Hex, int]]]
"""The hexes that can be entered from a hex, each with its cost, which is never negative."""


@dataclass(frozen=True)
class Reach:
    costs: dict[Hex, int]
    """Every hex reached, cheapest first."""
    came_from: dict[Hex, Hex]

    def __contains__(self, at: Hex) -> bool:
        return at in self.costs

    def path(self, goal: Hex) -> list[Hex]:
        """From the nearest start to a hex that was reached, both included."""
        path = [goal]
        while path[-1] in self.came_from:
            path.append(self.came_from[path[-1]])
        return path[::-1]


def reach(
    starts: Iterable[Hex] | Mapping[Hex, int],
    steps: Steps,
    budget: int | None = None,
    *,
    goal: Hex | None = None,
) -> Reach:
    """What can be reached from any of `starts`, which as a mapping gives what each has spent.

    With a `goal`, the search stops there.
    """
    best = dict(starts) if isinstance(starts, Mapping) else dict.fromkeys(starts, 0)
    frontier = [(cost, at) for at, cost in best.items() if budget is None or cost <= budget]
    heapify(frontier)
    found = Reach({}, {})
    while frontier:
        spent, at = heappop(frontier)
        if at in found.costs:
            continue
        found.costs[at] = spent
        if at == goal:
            break
        for onward, cost in steps(at):
            total = spent + cost
            if (budget is None or total <= budget) and total < best.get(onward, total + 1):
                best[onward] = total
                found.came_from[onward] = at
                heappush(frontier, (total, onward))
    return found
