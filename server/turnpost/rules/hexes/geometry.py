"""Hexes with a point on top, in rows. Even rows lie half a hex to the right of odd ones.

A hex is an int inside a game. Users read and write its number, as on a printed map: `0712` is
column 7, row 12, counted from 1 at the top left. Past 99, both halves have three digits.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema

from turnpost.engine.text import shorten

Hex = int

MAX_SIDE = 500
"""The most columns or rows of a map."""

_STRIDE = 1000
# Above any number that a user writes, so that one is never taken for the other.
_BASE = _STRIDE * _STRIDE
_OFFSETS = (
    (_STRIDE, _STRIDE + 1, 1, -_STRIDE, -1, _STRIDE - 1),
    (_STRIDE, 1, 1 - _STRIDE, -_STRIDE, -1 - _STRIDE, -1),
)
_WRITTEN = re.compile(
    r"(\d\d)(\d\d)|(\d{3})(\d{3})|[(\[]? ?(\d{1,3}) ?[,.] ?(\d{1,3}) ?[)\]]?", re.ASCII
)


def hex_at(column: int, row: int) -> Hex:
    return _BASE + column * _STRIDE + row


def column_row(at: Hex) -> tuple[int, int]:
    return divmod(at - _BASE, _STRIDE)


def hex_name(at: Hex) -> str:
    column, row = column_row(at)
    return f"{column:02}{row:02}" if max(column, row) < 100 else f"{column:03}{row:03}"


def parse_hex(text: str) -> Hex | None:
    """`0712`, `007012`, `7,12` or `(7, 12)`; None for anything else."""
    match = _WRITTEN.fullmatch(text.strip())
    if match is None:
        return None
    column, row = (int(half) for half in match.groups() if half)
    return hex_at(column, row)


def _read(value: Any) -> Hex:
    if type(value) is int and _BASE <= value < 2 * _BASE:
        return value
    at = parse_hex(str(value).zfill(4) if type(value) is int else str(value))
    # As a number, 7.10 can't be told from 7.1.
    if at is None or isinstance(value, float):
        raise ValueError(
            f"{shorten(str(value))!r} is not a hex; write column 7, row 12 as '0712' or '7,12'"
        )
    return at


HexRef = Annotated[
    int,
    BeforeValidator(_read),
    PlainSerializer(hex_name, when_used="json"),
    WithJsonSchema({"type": "string", "description": "A hex: '0712' is column 7, row 12"}),
]
"""A hex in a scenario, an order or a view, as a value or a key. States use plain `Hex`."""


def neighbours(at: Hex) -> tuple[Hex, ...]:
    """All six, clockwise from the east, on the map or not."""
    return tuple([at + offset for offset in _OFFSETS[at & 1]])


def distance(one: Hex, other: Hex) -> int:
    column, row = divmod(one, _STRIDE)
    other_column, other_row = divmod(other, _STRIDE)
    down = abs(row - other_row)
    half_hexes_across = abs(2 * (column - other_column) - (row & 1) + (other_row & 1))
    return down + max(0, half_hexes_across - down) // 2


def straight_line(start: Hex, end: Hex) -> list[Hex]:
    """A shortest run of hexes, both ends included, as near to the ruler's line as can be."""
    (x0, y0), (x1, y1) = _doubled(start), _doubled(end)

    def rank(at: Hex) -> tuple[int, bool, int, Hex]:
        x, y = _doubled(at)
        off_line = abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0))
        # Of the two zigzags down a column, only the one that keeps to it is sure to be on the map.
        strays = (column_row(at)[0] - column_row(start)[0]) * (
            column_row(at)[0] - column_row(end)[0]
        ) > 0
        return distance(at, end), strays, off_line, at

    line = [start]
    while line[-1] != end:
        line.append(min(neighbours(line[-1]), key=rank))
    return line


def joined(waypoints: Sequence[Hex]) -> list[Hex]:
    """The hexes of a road, a railway or a river bank that runs straight between its waypoints."""
    legs = (straight_line(start, end)[1:] for start, end in pairwise(waypoints))
    return [*waypoints[:1], *(at for leg in legs for at in leg)]


def _doubled(at: Hex) -> tuple[int, int]:
    column, row = column_row(at)
    return 2 * column - (row & 1), row


@dataclass(frozen=True)
class Grid:
    """The hexes of a rectangular map."""

    width: int
    height: int

    def __contains__(self, at: Hex) -> bool:
        column, row = column_row(at)
        return 1 <= column <= self.width and 1 <= row <= self.height

    @cached_property
    def hexes(self) -> tuple[Hex, ...]:
        """Row by row, as a map is read."""
        rows, columns = range(1, self.height + 1), range(1, self.width + 1)
        return tuple(hex_at(column, row) for row in rows for column in columns)

    @cached_property
    def adjacent(self) -> dict[Hex, tuple[Hex, ...]]:
        """Each hex's neighbours on the map."""
        on_map = set(self.hexes)
        return {at: tuple(n for n in neighbours(at) if n in on_map) for at in self.hexes}

    def within(self, centre: Hex, radius: int) -> list[Hex]:
        """The hexes at most `radius` away, row by row."""
        x, y = _doubled(centre)
        found: list[Hex] = []
        for row in range(max(1, y - radius), min(self.height, y + radius) + 1):
            spread = 2 * radius - abs(row - y)
            first = max(1, (x - spread + (row & 1)) // 2)
            last = min(self.width, (x + spread + (row & 1)) // 2)
            found += range(hex_at(first, row), hex_at(last, row) + 1, _STRIDE)
        return found
