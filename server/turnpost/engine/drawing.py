"""A picture as plain shapes, which mail paints as a PNG and pages write as SVG.

Colours are `#rrggbb`. The origin is the top left corner, and later shapes cover earlier ones.
"""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, float]

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
_FIRST_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2")


def seat_colour(seat: int) -> str:
    if seat < len(_FIRST_COLOURS):
        return _FIRST_COLOURS[seat]
    # Steps of the golden ratio keep any number of hues far apart.
    channels = colorsys.hls_to_rgb(seat * 0.618034 % 1, 0.55 + seat % 3 * 0.1, 0.6)
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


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


Shape = Polygon | Line | Circle | Label


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    background: str
    shapes: Sequence[Shape]
    legend: Sequence[tuple[str, str]] = ()
    """Colours and what they stand for."""
