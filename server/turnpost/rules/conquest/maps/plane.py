"""Geometry on a flat map. Points are complex numbers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product

from turnpost.rules.conquest.maps.model import Spot


def spot(point: complex) -> Spot:
    return round(point.real), round(point.imag)


def spots(lines: Iterable[Iterable[complex]]) -> tuple[tuple[Spot, ...], ...]:
    return tuple(tuple(map(spot, line)) for line in lines)


def bounds(points: Sequence[complex]) -> tuple[complex, complex]:
    """The top left corner and the size."""
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs) - min(xs), max(ys) - min(ys))


def area(ring: Sequence[complex]) -> float:
    """Positive if the ring runs clockwise on the screen."""
    return sum((a.conjugate() * b).imag for a, b in pairwise([*ring, ring[0]])) / 2


def length(line: Iterable[complex]) -> float:
    return sum(abs(b - a) for a, b in pairwise(line))


def distance(point: complex, start: complex, end: complex) -> float:
    """From a point to a segment."""
    along = end - start
    share = ((point - start) / along).real if along else 0
    return abs(point - (start if share <= 0 else end if share >= 1 else start + share * along))


def crosses(a: complex, b: complex, c: complex, d: complex) -> bool:
    """Whether a-b crosses c-d. Sharing an end isn't crossing."""
    one = (b - a).conjugate()
    if (one * (c - a)).imag * (one * (d - a)).imag >= 0:
        return False
    other = (d - c).conjugate()
    return (other * (a - c)).imag * (other * (b - c)).imag < 0


def points_along(start: complex, end: complex, step: float) -> Iterator[complex]:
    """From one end to the other, at most `step` apart."""
    count = int(abs(end - start) / step) + 1
    return (start + (end - start) * n / count for n in range(count + 1))


class Crowd:
    """Points in square cells, to find those near a place without looking at all."""

    _MOST_IN_A_CELL = 12
    """Heeding only a few keeps a pile of thousands cheap."""

    def __init__(self, points: Sequence[complex], reach: float) -> None:
        self._reach = reach
        self._cells: dict[tuple[int, int], list[int]] = {}
        for number, point in enumerate(points):
            members = self._cells.setdefault(self._cell(point), [])
            if len(members) < self._MOST_IN_A_CELL:
                members.append(number)

    def near(self, point: complex) -> list[int]:
        """The numbers of the points within reach, and of some beyond."""
        x, y = self._cell(point)
        around = product((x - 1, x, x + 1), (y - 1, y, y + 1))
        return [number for cell in around for number in self._cells.get(cell, ())]

    def _cell(self, point: complex) -> tuple[int, int]:
        return int(point.real // self._reach), int(point.imag // self._reach)
