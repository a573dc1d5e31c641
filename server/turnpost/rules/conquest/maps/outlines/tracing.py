"""From a picture of territories' numbers to polygons."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from PIL import Image, ImageChops, ImageMath

from turnpost.rules.conquest.maps import plane
from turnpost.rules.conquest.maps.outlines.faults import too_large

MAX_BORDERS = 2_000_000
"""Pixels of all territories' borders."""
MAX_PIECES = 50_000

_TOLERANCE = 0.8
"""Pixels by which a simplified border may stray."""
_LONGEST_STRETCH = 400
"""Pixels that are simplified at once, since that takes quadratic time at worst."""
_SPECK = 6
"""A piece or a hole of fewer pixels is left out."""


@dataclass
class Land:
    rings: list[list[complex]] = field(default_factory=list)
    """Its pieces run clockwise, and their holes the other way."""
    borders: Counter[int] = field(default_factory=Counter)
    """The pixels that it shares with each other number."""


def check_borders(pixels: float) -> None:
    if pixels > MAX_BORDERS:
        raise too_large(f"the borders of all territories may be at most {MAX_BORDERS} pixels long")


def trace(picture: Image.Image) -> dict[int, Land]:
    """By number. The picture has sea all around."""
    tops = _changes(picture, 0, 1)
    check_borders(2 * (tops.count(1) + _changes(picture, 1, 0).count(1)))
    pixels = memoryview(picture.tobytes()).cast("i")
    lands: dict[int, Land] = defaultdict(Land)
    walked: set[int] = set()
    pieces = 0
    for top in re.finditer(b"\x01", tops):
        start = top.start()
        if pixels[start] and start not in walked:
            if (pieces := pieces + 1) > MAX_PIECES:
                raise too_large(f"outlines may have at most {MAX_PIECES} pieces and holes")
            land = lands[pixels[start]]
            ring, junctions = _walk(pixels, picture.width, start, walked, land.borders)
            if abs(plane.area(ring)) >= _SPECK and len(corners := _simplified(ring, junctions)) > 2:
                land.rings.append(corners)
    return dict(lands)


def _changes(picture: Image.Image, right: int, down: int) -> bytes:
    """1 for each pixel that differs from the one before it in that direction."""
    moved = ImageChops.offset(picture, right, down)
    differs = ImageMath.lambda_eval(lambda them: them["a"] != them["b"], a=picture, b=moved)
    return bytes(differs.convert("L").tobytes())


def _walk(
    pixels: memoryview, width: int, start: int, walked: set[int], borders: Counter[int]
) -> tuple[list[complex], list[int]]:
    """Once round a border, with the land on the right, from the top left corner of a pixel.

    Gives the middles of its edges and the corners where borders meet, and which those corners are.
    """
    # East, south, west and north: a step, and where the pixel ahead on the right is.
    steps, halves = (1, width, -1, -width), (0.5, 0.5j, -0.5, -0.5j)
    ahead = (0, -1, -width - 1, -width)
    own, corner, heading = pixels[start], start, 0
    ring: list[complex] = []
    junctions = []
    while not ring or (corner, heading) != (start, 0):
        if heading == 0:
            walked.add(corner)
        beside = pixels[corner + ahead[heading - 1]]
        borders[beside] += 1
        corner += steps[heading]
        here = complex(corner % width, corner // width)
        ring.append(here - halves[heading])
        left, right = pixels[corner + ahead[heading - 1]], pixels[corner + ahead[heading]]
        if len({own, beside, left, right}) > 2 or (left == own and right == beside):
            junctions.append(len(ring))
            ring.append(here)
        heading = (heading + (1 if right != own else -1 if left == own else 0)) % 4
    return ring, junctions


def _simplified(ring: list[complex], junctions: list[int]) -> list[complex]:
    """Each stretch between junctions is done by itself, so that both its sides get the same."""
    junctions = junctions or [min(range(len(ring)), key=lambda n: _order(ring[n]))]
    twice = ring + ring
    corners: list[complex] = []
    for first, last in pairwise([*junctions, junctions[0] + len(ring)]):
        stretch = twice[first : last + 1]
        way = 1 if [*map(_order, stretch[:2])] < [*map(_order, stretch[:-3:-1])] else -1
        corners += [*_corners(stretch[::way])][::way][:-1]
    return corners


def _corners(line: list[complex]) -> Iterator[complex]:
    """By Douglas and Peucker."""
    marks = [*range(0, len(line) - 1, _LONGEST_STRETCH), len(line) - 1]
    parts = [*pairwise(marks)][::-1]
    while parts:
        first, last = parts.pop()
        ends = line[first], line[last]
        offs = ((plane.distance(line[n], *ends), n) for n in range(first + 1, last))
        farthest, middle = max(offs, default=(0, 0))
        if farthest > _TOLERANCE:
            parts += [(middle, last), (first, middle)]
        else:
            yield line[first]
    yield line[-1]


def _order(point: complex) -> tuple[float, float]:
    return point.real, point.imag
