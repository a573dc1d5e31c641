"""Pictures in which each pixel holds the number of its territory."""

from collections.abc import Sequence
from itertools import groupby

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from turnpost.rules.conquest.maps import plane
from turnpost.rules.conquest.maps.model import Spot
from turnpost.rules.conquest.maps.outlines.mask import MAX_SIDE
from turnpost.rules.conquest.maps.outlines.svg import Figure
from turnpost.rules.conquest.maps.outlines.tracing import check_borders

_LEAST_SIDE = 1600
_ROOM = 110
"""Pixels of the long side for each territory along a square of them."""
_SEAM = 1 / 500
"""Of the long side: land is widened by this much into a gap that it can close."""
_ANY, _NONE, _ALL = [0] + [255] * 255, [255] + [0] * 255, [0] * 255 + [255]


def paint(figures: Sequence[Figure]) -> Image.Image:
    corner, size = plane.bounds([p for f in figures for ring in f.rings for p in ring] or [0j])
    side = min(MAX_SIDE, max(_LEAST_SIDE, _ROOM * len(figures) ** 0.5))
    scale = side / max(size.real, size.imag, 1e-9)
    check_borders(scale * sum(plane.length([*r, r[0]]) for f in figures for r in f.rings))
    picture = Image.new("I", plane.spot(size * scale + 1 + 1j))
    windings = Image.new("L", picture.size)
    for figure in figures:
        boxes = []
        for ring in figure.rings:
            # Counted modulo 256, so two turns of 128 cancel, and so do 1 and 255.
            turn = 128 if figure.even_odd else 1 if plane.area(ring) > 0 else 255
            boxes.append(_wind(windings, [plane.spot((p - corner) * scale) for p in ring], turn))
        for box in boxes:
            picture.paste(figure.number, box, windings.crop(box).point(_ANY))
            windings.paste(0, box)
    return picture


def _wind(windings: Image.Image, ring: list[Spot], turn: int) -> tuple[int, int, int, int]:
    """Adds `turn` inside the ring, and gives the box that holds it."""
    xs, ys = zip(*ring, strict=True)
    left, top, right, bottom = box = min(xs), min(ys), max(xs) + 1, max(ys) + 1
    inside = Image.new("L", (right - left, bottom - top))
    corners = [(x - left, y - top) for (x, y), _ in groupby(ring)]
    ImageDraw.Draw(inside).polygon([*corners, corners[0]], turn)
    windings.paste(ImageChops.add_modulo(windings.crop(box), inside), box)
    return box


def close_seams(picture: Image.Image) -> Image.Image:
    """Without the hairlines that people leave between neighbours, and with sea all around."""
    reach = max(1, int(max(picture.size) * _SEAM))
    picture = ImageOps.expand(picture, 2 * reach + 1)
    blur = ImageFilter.BoxBlur(reach)
    closed = picture.convert("L").point(_ANY).filter(blur).point(_ANY).filter(blur).point(_ALL)
    for step in ((1, 0), (-1, 0), (0, 1), (0, -1)) * reach:
        gaps = ImageChops.multiply(closed, picture.convert("L").point(_NONE))
        picture.paste(ImageChops.offset(picture, *step), mask=gaps)
    return picture
