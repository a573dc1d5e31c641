"""Units' names in the picture. A front has no room for them, so they are listed under the map."""

from collections.abc import Sequence
from math import ceil
from string import ascii_lowercase, ascii_uppercase

from turnpost.engine.drawing import Label, Point, Polygon, Shape
from turnpost.engine.text import shorten
from turnpost.rules.front.nameplates import Box
from turnpost.rules.front.view import View
from turnpost.rules.hexes.geometry import Hex, column_row, hex_name
from turnpost.rules.hexes.shapes import MARGIN, Layout

MOST_NAMES = 240
"""The reader's own come first. The mail's text names every unit."""

_COLUMN, _ROW, _TEXT = 220, 18, 13
_TAGS = [letter for letter in ascii_uppercase + ascii_lowercase if letter not in "Icilosuvwxz"]
"""Without those that look like another. A longer tag would hide a counter's strength."""
_TAG_PAPER = "#ffffff"


def roll(view: View, layout: Layout, colours: Sequence[str]) -> tuple[list[Shape], float]:
    """A letter on each hex with units, and the list of their names. Also that list's height."""
    own = [(view.seat, unit.at, unit.name) for unit in view.units if unit.at]
    seen = [(1 - view.seat, unit.at, unit.name) for unit in view.contacts]
    units = [*sorted(own, key=_from_the_top), *sorted(seen, key=_from_the_top)][:MOST_NAMES]
    tags = dict(zip(dict.fromkeys(at for _, at, _ in units), _TAGS, strict=False))
    shapes: list[Shape] = []
    for at, tag in tags.items():
        shapes += _tag(layout.point(at, 0.72, 0.5), tag, max(8.5, layout.size * 0.3), _TAG_PAPER)
    rows = ceil(len(units) / max(1, (layout.width - MARGIN) // _COLUMN))
    for number, (seat, at, name) in enumerate(units):
        column, row = divmod(number, rows)
        x, y = MARGIN + column * _COLUMN, layout.height + row * _ROW
        shapes += _tag((x, y), tags.get(at, ""), _TEXT - 1, colours[seat])
        shapes.append(Label((x + 26, y), hex_name(at), _TEXT - 2))
        shapes.append(Label((x + 46, y), shorten(name, 24), _TEXT, flush_left=True))
    return shapes, rows * _ROW


def _from_the_top(unit: tuple[int, Hex, str]) -> tuple[int, ...]:
    return column_row(unit[1])[::-1]


def _tag(centre: Point, text: str, size: float, colour: str) -> list[Shape]:
    box = Box(centre, size * 0.45, size * 0.52)
    return [Polygon(box.corners, colour), Label(centre, text, size)]
