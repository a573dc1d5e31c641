"""A picture as plain shapes, which mail paints as a PNG and pages write as SVG.

Colours are `#rrggbb`. The origin is the top left corner, and later shapes cover earlier ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class Polygon:
    points: Sequence[Point]
    fill: str | None
    stroke: str | None = None
    width: float = 1


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    stroke: str
    width: float = 1


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float
    fill: str | None
    stroke: str | None = None
    width: float = 1


@dataclass(frozen=True)
class Label:
    centre: Point
    text: str
    size: float
    fill: str = "#1c2430"
    flush_left: bool = False
    """The text starts at `centre`, as in a list."""


Shape = Polygon | Line | Circle | Label


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    background: str
    shapes: Sequence[Shape]
    legend: Sequence[tuple[str, str]] = ()
    """Colours and what they stand for."""
    ground: int = 0
    """How many of the first shapes are the same in every picture of this map. Mail paints them
    once. A wrong number only costs time."""
