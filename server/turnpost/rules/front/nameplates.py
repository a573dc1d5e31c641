"""Cities' names in the picture, each on the side of its city where it hides least."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from turnpost.engine.drawing import Label, Point, Polygon, Shape
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.hexes.shapes import Layout

COUNTER = 0.62
"""From a counter's centre to its edge, in hex sizes."""
SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
"""Right and down from the city, best first."""


@dataclass(frozen=True)
class Box:
    centre: Point
    across: float
    up: float
    """Both from the centre."""

    @property
    def corners(self) -> list[Point]:
        (x, y), ways = self.centre, ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [(x + right * self.across, y + down * self.up) for right, down in ways]

    def overlap(self, other: "Box") -> float:
        (left, top), _, (right, bottom), _ = self.corners
        (other_left, other_top), _, (other_right, other_bottom), _ = other.corners
        width = min(right, other_right) - max(left, other_left)
        return max(0, width) * max(0, min(bottom, other_bottom) - max(top, other_top))


def nameplates(
    theatre: Theatre, layout: Layout, counters: Container[Hex], paper: str, edge: str
) -> Iterator[Shape]:
    size, half = min(15, max(11, layout.size * 0.4)), layout.size * COUNTER
    for at, city in theatre.cities.items():
        (x, y), across, up = layout.point(at), size * (len(city.name) * 0.29 + 0.3), size * 0.58
        places = [
            Box((x + right * (half + across), y + down * (half + up)), across, up)
            for right, down in SIDES
        ]
        taken = [
            Box(layout.point(near), half, half)
            for near in theatre.grid.within(at, 5)
            if near in counters or near in theatre.cities
        ]
        plate = _clearest(places, taken, layout)
        yield Polygon(plate.corners, paper, edge)
        yield Label(plate.centre, city.name, size)


def _clearest(places: list[Box], taken: list[Box], layout: Layout) -> Box:
    def harm(place: Box) -> tuple[bool, int]:
        inside = all(0 <= x <= layout.width and 0 <= y <= layout.height for x, y in place.corners)
        return not inside, round(sum(map(place.overlap, taken)))

    return min(places, key=harm)
