"""Lines for links that keep clear of other territories' markers, and where they can of each other.

A link that can't go straight takes the cheapest way over a fine lattice, and is then pulled taut.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import inf

from turnpost.rules.conquest.maps import plane

Line = list[complex]

MAX_LENGTH = 2_000_000
"""If a map's links are longer than this in all, they stay straight."""
_EFFORT = 300_000
"""Lattice points that the searches of one map may visit. Then the other links stay straight."""

_MOVES = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_UNDER_A_MARKER, _ON_A_LINK = 200, 7
"""What a step costs there, over the 1 that it costs in the open."""


@dataclass(frozen=True)
class Leg:
    """A link or, if it goes round the back of the map, one of its halves."""

    start: complex
    end: complex
    owners: tuple[int, int]
    """The numbers of the two markers that it may touch."""


def legs(
    start: complex, end: complex, owners: tuple[int, int], width: int, wraps: bool
) -> list[Leg]:
    if not wraps:
        return [Leg(start, end, owners)]
    out = 0 if end.real > start.real else width
    beyond = end + (width if out else -width)
    y = round(start.imag + (beyond - start).imag * (out - start.real) / (beyond - start).real)
    return [Leg(start, complex(out, y), owners), Leg(complex(width - out, y), end, owners)]


def route(
    wanted: Sequence[Leg], markers: Sequence[complex], clearance: float, size: complex
) -> list[Line]:
    """A line for each leg, which stays `clearance` from every marker but its own two."""
    lines = [[leg.start, leg.end] for leg in wanted]
    if sum(map(plane.length, lines)) > MAX_LENGTH:
        return lines
    field = _Field(markers, clearance, size)
    for line in lines:
        field.traffic.update(field.covered(line))
    for number in sorted(range(len(lines)), key=lambda n: plane.length(lines[n])):
        leg = wanted[number]
        if field.effort > 0 and not field.is_clear(leg.start, leg.end, leg):
            field.traffic.subtract(field.covered(lines[number]))
            lines[number] = field.pulled_taut(field.cheapest_way(leg), leg)
            field.traffic.update(field.covered(lines[number]))
    return lines


class _Field:
    def __init__(self, markers: Sequence[complex], clearance: float, size: complex) -> None:
        self.markers, self.clearance, self.size = markers, clearance, size
        self.step = round(clearance / 3)
        self.crowd = plane.Crowd(markers, 1.5 * clearance)
        self.traffic: Counter[complex] = Counter()
        """How many lines pass each point of the lattice."""
        self.effort = _EFFORT
        self._above: dict[complex, list[int]] = {}

    def covered(self, line: Line) -> set[complex]:
        """A band with no gap that a diagonal step could slip through."""
        points = (p for ends in pairwise(line) for p in plane.points_along(*ends, self.step))
        corners = {self._snapped(point - self.step * (0.5 + 0.5j)) for point in points}
        return {corner + self.step * step for corner in corners for step in (0, 1, 1j, 1 + 1j)}

    def is_clear(self, start: complex, end: complex, leg: Leg) -> bool:
        return not any(
            number not in leg.owners
            and plane.distance(self.markers[number], start, end) < self.clearance
            for point in plane.points_along(start, end, self.clearance)
            for number in self.crowd.near(point)
        )

    def cheapest_way(self, leg: Leg) -> Line:
        """By A*."""
        start, goal = self._snapped(leg.start), self._snapped(leg.end)
        costs = {start: 0.0}
        before: dict[complex, complex] = {}
        queue = [(0.0, 0.0, start.real, start.imag)]
        while queue and self.effort > 0:
            _, cost, x, y = heappop(queue)
            here = complex(x, y)
            if here == goal:
                way = [goal]
                while way[-1] != start:
                    way.append(before[way[-1]])
                return [leg.start, *way[-2:0:-1], leg.end]
            if cost > costs[here]:
                continue
            self.effort -= 1
            for there in self._steps(here, goal):
                total = cost + abs(there - here) * self._toll(there, leg)
                if total < costs.get(there, inf):
                    costs[there], before[there] = total, here
                    heappush(queue, (total + abs(goal - there), total, there.real, there.imag))
        return [leg.start, leg.end]

    def pulled_taut(self, way: Line, leg: Leg) -> Line:
        """Without the corners that get it round nothing."""
        taut = [way[0]]
        for corner, after in pairwise(way[1:]):
            last = taut[-1]
            saved = self._cost(last, corner, leg) + self._cost(corner, after, leg)
            saved -= self._cost(last, after, leg)
            if saved < -2 * _ON_A_LINK * self.step or not self.is_clear(last, after, leg):
                taut.append(corner)
        taut.append(way[-1])
        return taut if len(taut) == len(way) else self.pulled_taut(taut[::-1], leg)[::-1]

    def _cost(self, start: complex, end: complex, leg: Leg) -> float:
        tolls = [
            self._toll(self._snapped(p), leg) for p in plane.points_along(start, end, self.step)
        ]
        self.effort -= len(tolls) // 8
        return abs(end - start) * sum(min(toll, 1 + _ON_A_LINK) for toll in tolls) / len(tolls)

    def _steps(self, here: complex, goal: complex) -> Iterator[complex]:
        for move in _MOVES:
            there = here + move * self.step
            inside = 0 < there.real < self.size.real and 0 < there.imag < self.size.imag
            if inside or there == goal:
                yield there

    def _toll(self, point: complex, leg: Leg) -> float:
        if point not in self._above:
            # A step between two points outside this still keeps the clearance.
            reach = self.clearance * 1.1
            near = self.crowd.near(point)
            self._above[point] = [n for n in near if abs(self.markers[n] - point) < reach]
        if above := self._above[point]:
            return 1 if all(number in leg.owners for number in above) else _UNDER_A_MARKER
        return 1 + _ON_A_LINK * self.traffic.get(point, 0)

    def _snapped(self, point: complex) -> complex:
        return complex(*plane.spot(point / self.step)) * self.step
