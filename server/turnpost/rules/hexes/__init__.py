"""What the hex games share: geometry, paths, maps as text, scenario files, shapes and scripts."""

from pathlib import Path

from turnpost.rules.hexes.faults import Fault, Place, repeated
from turnpost.rules.hexes.files import read_scenario
from turnpost.rules.hexes.geometry import (
    Grid,
    Hex,
    HexRef,
    column_row,
    distance,
    hex_at,
    hex_name,
    neighbours,
    parse_hex,
    straight_line,
)
from turnpost.rules.hexes.paths import Reach, Steps, reach
from turnpost.rules.hexes.rows import Rows, grid_of, symbols, unknown_symbols, write_rows
from turnpost.rules.hexes.shapes import Layout

BOARD_FOLDER = Path(__file__).with_name("board")

__all__ = [
    "BOARD_FOLDER",
    "Fault",
    "Grid",
    "Hex",
    "HexRef",
    "Layout",
    "Place",
    "Reach",
    "Rows",
    "Steps",
    "column_row",
    "distance",
    "grid_of",
    "hex_at",
    "hex_name",
    "neighbours",
    "parse_hex",
    "reach",
    "read_scenario",
    "repeated",
    "straight_line",
    "symbols",
    "unknown_symbols",
    "write_rows",
]
