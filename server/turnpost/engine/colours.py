"""The colour of each seat, as `#rrggbb`."""

import colorsys
import re
from collections.abc import Sequence
from functools import lru_cache
from math import dist

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
_FIRST_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2")

# Each is light enough to bear dark figures.
_NAMED = {
    "red": "#e5484d",
    "blue": "#4a90e2",
    "green": "#2fa84f",
    "yellow": "#f0e442",
    "orange": "#f28c1b",
    "purple": "#a371e0",
    "violet": "#a371e0",
    "pink": "#f29ac4",
    "magenta": "#e252d0",
    "cyan": "#4fd8e8",
    "teal": "#1fa5a0",
    "brown": "#a9744a",
    "gold": "#d9b13b",
    "white": "#ffffff",
    "grey": "#a6a6ad",
    "gray": "#a6a6ad",
    "black": "#66666c",
}
_ALIKE = 100
"""Colours that are nearer than this, in red, green and blue, could be taken for each other."""


def seat_colour(seat: int) -> str:
    """The usual colour of a place at the table."""
    if seat < len(_FIRST_COLOURS):
        return _FIRST_COLOURS[seat]
    # Steps of the golden ratio keep any number of hues far apart.
    channels = colorsys.hls_to_rgb(seat * 0.618034 % 1, 0.55 + seat % 3 * 0.1, 0.6)
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


def seat_colours(names: Sequence[str], usual: Sequence[str] = ()) -> tuple[str, ...]:
    """The first seat to be named after a colour has it. The rest keep theirs unless it is alike."""
    return _colours(tuple(names), tuple(usual or map(seat_colour, range(len(names)))))


@lru_cache(maxsize=256)
def _colours(names: tuple[str, ...], usual: tuple[str, ...]) -> tuple[str, ...]:
    named: dict[int, str] = {}
    for seat, name in enumerate(names):
        words = re.findall(r"[^\W\d_]+", name.casefold())
        colour = next((_NAMED[word] for word in words if word in _NAMED), None)
        if colour and colour not in named.values():
            named[seat] = colour

    def is_alike(colour: str) -> bool:
        return any(dist(_channels(colour), _channels(one)) < _ALIKE for one in named.values())

    given = {seat: colour for seat, colour in enumerate(usual) if not is_alike(colour)} | named
    palette = map(seat_colour, range(len(names) + len(_NAMED)))
    spare = iter(sorted((one for one in palette if one not in given.values()), key=is_alike))
    return tuple(given.get(seat) or next(spare) for seat in range(len(names)))


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])
