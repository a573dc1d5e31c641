"""Hexes and counters as shapes of a `Drawing`."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import cos, radians, sin, sqrt

from turnpost.engine.drawing import Label, Line, Point, Polygon, Shape
from turnpost.rules.hexes.geometry import Grid, Hex, column_row, hex_at, neighbours

INK = "#1c2430"
WIDTH = 1200
MARGIN = 24
"""Room for the numbers of the columns and rows."""

_CORNERS = [(cos(radians(angle)), sin(radians(angle))) for angle in range(-30, 330, 60)]


@dataclass(frozen=True)
class Layout:
    """Where a map's hexes lie in a picture."""

    grid: Grid
    size: float
    """From a hex's centre to a corner."""

    @classmethod
    def fit(cls, grid: Grid) -> "Layout":
        """About `WIDTH` wide, but with hexes neither too small to read nor absurdly large."""
        return cls(grid, max(12, min(48, (WIDTH - 2 * MARGIN) / (grid.width + 0.5) / sqrt(3))))

    @property
    def width(self) -> float:
        return 2 * MARGIN + (self.grid.width + 0.5) * sqrt(3) * self.size

    @property
    def height(self) -> float:
        return 2 * MARGIN + (self.grid.height * 1.5 + 0.5) * self.size

    def point(self, at: Hex, right: float = 0, down: float = 0) -> Point:
        """A hex's centre, or a point that many sizes away from it."""
        column, row = column_row(at)
        x = (column - row % 2 / 2) * sqrt(3) + right
        y = row * 1.5 - 0.5 + down
        return round(MARGIN + x * self.size, 1), round(MARGIN + y * self.size, 1)

    def hexagon(
        self, at: Hex, fill: str | None, stroke: str | None = None, width: float = 1
    ) -> Polygon:
        return Polygon([self.point(at, *corner) for corner in _CORNERS], fill, stroke, width)

    def hexside(self, at: Hex, neighbour: Hex, stroke: str, width: float = 1) -> Line:
        side = neighbours(at).index(neighbour)
        ends = _CORNERS[side], _CORNERS[(side + 1) % 6]
        return Line([self.point(at, *end) for end in ends], stroke, width)

    def route(self, hexes: Iterable[Hex], stroke: str, width: float = 1) -> Line:
        return Line([self.point(at) for at in hexes], stroke, width)

    def counter(self, at: Hex, fill: str, top: str, bottom: str, stack: int = 1) -> list[Shape]:
        """A counter with two short lines of text, and the edges of those stacked under it."""
        shapes: list[Shape] = []
        for under in reversed(range(min(stack, 3))):
            low, high = under * 0.11 - 0.6, under * 0.11 + 0.6
            corners = (low, low), (high, low), (high, high), (low, high)
            shapes.append(Polygon([self.point(at, *corner) for corner in corners], fill, INK))
        lines = ((top, -0.27), (bottom, 0.28))
        return shapes + [
            Label(self.point(at, 0, down), text, self.size * min(0.56, 1.5 / len(text)))
            for text, down in lines
            if text
        ]

    def numbers(self) -> list[Shape]:
        """The columns' numbers above the map, and the rows' on both sides."""
        size = min(13, self.size * 0.7)
        above = [
            Label((self.point(hex_at(column, 1))[0], MARGIN / 2), f"{column:02}", size)
            for column in range(1, self.grid.width + 1)
        ]
        beside = [
            Label((x, self.point(hex_at(1, row))[1]), f"{row:02}", size)
            for row in range(1, self.grid.height + 1)
            for x in (MARGIN / 2, self.width - MARGIN / 2)
        ]
        return [*above, *beside]
