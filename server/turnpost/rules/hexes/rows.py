"""A map drawn as rows of text: one symbol a hex. Spaces and blank lines don't count."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from turnpost.rules.hexes.geometry import MAX_SIDE, Grid, Hex, hex_at, hex_name

MAX_HEXES = 40_000


def _split(drawn: Any) -> Any:
    return drawn.splitlines() if isinstance(drawn, str) else drawn


def _rectangle(lines: list[str]) -> list[str]:
    rows = [row for line in lines if (row := "".join(line.split()))]
    if not rows:
        raise ValueError("the map has no rows")
    width = len(rows[0])
    if max(width, len(rows)) > MAX_SIDE or width * len(rows) > MAX_HEXES:
        raise ValueError(f"a map may have {MAX_SIDE} columns or rows, and {MAX_HEXES} hexes in all")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise ValueError(f"row {number} has {len(row)} hexes, but row 1 has {width}")
        if not row.isprintable():
            raise ValueError(f"row {number} holds a character that can't be printed")
    return rows


Rows = Annotated[
    list[str],
    Field(fail_fast=True),
    BeforeValidator(_split, json_schema_input_type=str | list[str]),
    AfterValidator(_rectangle),
]
"""A field of a scenario: one string of several lines, or a list of lines."""


def grid_of(rows: Sequence[str]) -> Grid:
    return Grid(len(rows[0]), len(rows))


def symbols(rows: Sequence[str]) -> dict[Hex, str]:
    return {
        hex_at(column, row): symbol
        for row, line in enumerate(rows, 1)
        for column, symbol in enumerate(line, 1)
    }


def unknown_symbols(rows: Sequence[str], known: Container[str]) -> list[str]:
    """A message for each symbol that isn't known, naming the first hex that has it."""
    first: dict[str, Hex] = {}
    for at, symbol in symbols(rows).items():
        if symbol not in known:
            first.setdefault(symbol, at)
    return [f"hex {hex_name(at)} has the unknown symbol {symbol!r}" for symbol, at in first.items()]


def write_rows(grid: Grid, symbol: Callable[[Hex], str]) -> str:
    """The map with its even rows shifted, under and beside the numbers of its columns and rows."""
    columns = range(1, grid.width + 1)
    digits = len(f"{max(grid.width, grid.height):02}")

    def line(margin: str, cells: Iterable[str]) -> str:
        return (margin + " ".join(cells)).rstrip()

    heading = [
        line(" " * (digits + 1), (f"{column:0{digits}}"[place] for column in columns))
        for place in range(digits)
    ]
    body = [
        line(f"{row:0{digits}}" + " " * (2 - row % 2), (symbol(hex_at(c, row)) for c in columns))
        for row in range(1, grid.height + 1)
    ]
    return "\n".join(heading + body)
