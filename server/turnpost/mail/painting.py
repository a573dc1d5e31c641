"""Shapes as pixels: all of a drawing at once, or one at a time through stencils that are kept."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cachetools import LRUCache, cached
from PIL import Image, ImageDraw

from turnpost.engine.drawing import Circle, Label, Line, Point, Polygon, Shape
from turnpost.mail.lettering import set_in_type

_Pixel = tuple[int, int]

_FINE = 2
"""Pillow draws shapes with jagged edges, so they are drawn this much larger and then shrunk."""
_STENCIL_BYTES = 12 * 2**20
_LARGEST_STENCIL = 2**20
_MOST_STENCILLED = 6 * 2**20
"""Pixels for one picture. A stencil costs by its area, which for a long line is far too much."""
_OPEN, _ORIGIN = "#ffffff", (0, 0)


class _Stencil(NamedTuple):
    left: int
    top: int
    mask: Image.Image


def fresh(
    shapes: Sequence[Shape], size: tuple[int, int], scale: float, background: str
) -> Image.Image:
    fine = Image.new("RGB", (size[0] * _FINE, size[1] * _FINE), background)
    pen = ImageDraw.Draw(fine)
    for shape in shapes:
        _draw(pen, shape, scale * _FINE)
    return fine.reduce(_FINE)


def over(ground: Image.Image, shapes: Sequence[Shape], scale: float) -> Image.Image | None:
    """A copy of the ground with the shapes on it. None if painting afresh would be quicker."""
    image, pixels = ground.copy(), 0
    pen = ImageDraw.Draw(image)
    for shape in shapes:
        for (x, y), outline, colour in _parts(shape, scale):
            stencil = _stencil(outline, scale)
            if (
                stencil is None
                or (pixels := pixels + math.prod(stencil.mask.size)) > _MOST_STENCILLED
            ):
                return None
            corner = round(x * scale) + stencil.left, round(y * scale) + stencil.top
            pen.bitmap(corner, stencil.mask, colour)
    return image


def _parts(shape: Shape, scale: float) -> Iterator[tuple[Point, Shape, str]]:
    """Each has a place, a form and one colour. So all discs of a size share their stencils."""
    match shape:
        case Label(centre, text, size, fill, flush_left):
            yield centre, Label(_ORIGIN, text, size, _OPEN, flush_left), fill
        case Circle(centre, radius, fill, stroke, width):
            # It may have to fit into a ring on the ground, so it keeps its place within a pixel.
            (x, right), (y, down) = (divmod(round(one * scale * _FINE), _FINE) for one in centre)
            pixel, within = (x / scale, y / scale), (right / scale / _FINE, down / scale / _FINE)
            if fill:
                yield pixel, Circle(within, radius, _OPEN), fill
            if stroke:
                yield pixel, Circle(within, radius, None, _OPEN, width), stroke
        case Line(points, stroke, width) if len(points) > 1:
            yield _ORIGIN, Line(tuple(points), _OPEN, width), stroke
        case Polygon(points, fill, stroke, width) if len(points) > 1:
            if fill:
                yield _ORIGIN, Polygon(tuple(points), _OPEN), fill
            if stroke:
                yield _ORIGIN, Line((*points, points[0]), _OPEN, width), stroke


def _bytes(stencil: _Stencil | None) -> int:
    """With an allowance for the objects that hold it."""
    return 1000 + (math.prod(stencil.mask.size) if stencil else 0)


@cached(LRUCache(_STENCIL_BYTES, _bytes), key=lambda *arguments: arguments)
def _stencil(shape: Shape, scale: float) -> _Stencil | None:
    points: Sequence[Point] = [_ORIGIN]
    match shape:
        case Label():
            stamp = _stamp(shape, scale * _FINE)
            across, down = stamp.width / _FINE / (2 - shape.flush_left), stamp.height / _FINE / 2
        case Circle():
            across = down = abs(shape.radius + shape.width) * scale + 1
        case _:
            points, across = shape.points, abs(shape.width) * scale
            down = across
    xs, ys = zip(*points, strict=True)
    left, top = math.floor(min(xs) * scale - across) - 1, math.floor(min(ys) * scale - down) - 1
    right, bottom = math.ceil(max(xs) * scale + across) + 1, math.ceil(max(ys) * scale + down) + 1
    if (right - left) * (bottom - top) > _LARGEST_STENCIL:
        return None
    fine = Image.new("L", ((right - left) * _FINE, (bottom - top) * _FINE))
    _draw(ImageDraw.Draw(fine), shape, scale * _FINE, (left * _FINE, top * _FINE))
    return _Stencil(left, top, fine.reduce(_FINE))


def _draw(pen: ImageDraw.ImageDraw, shape: Shape, scale: float, corner: _Pixel = _ORIGIN) -> None:
    def placed(*points: Point) -> list[_Pixel]:
        return [(round(x * scale) - corner[0], round(y * scale) - corner[1]) for x, y in points]

    match shape:
        case Label(centre, _, _, fill, flush_left):
            stamp, [(x, y)] = _stamp(shape, scale), placed(centre)
            # A stamp has a quarter of its height as a margin on each side.
            before = stamp.height // 4 if flush_left else stamp.width // 2
            pen.bitmap((x - before, y - stamp.height // 2), stamp, fill)
        case Circle(centre, radius, fill, stroke, width) if fill or stroke:
            outer = max(0, round((radius + width / 2 if stroke else radius) * scale))
            pen.circle(placed(centre)[0], outer, fill, stroke, max(1, round(width * scale)))
        case Line(points, stroke, width) if len(points) > 1:
            pixels = max(1, round(width * scale))
            pen.line(placed(*points), stroke, pixels, "curve" if pixels > 6 else None)
        case Polygon(points, fill, stroke, width) if len(points) > 1:
            if fill:
                pen.polygon(placed(*points), fill)
            # A polygon's own wide outline costs a whole scratch image each time.
            if stroke:
                _draw(pen, Line([*points, points[0]], stroke, width), scale, corner)


def _stamp(label: Label, scale: float) -> Image.Image:
    return _set(label.text, min(max(1, round(label.size * scale)), 400))


@lru_cache(maxsize=1024)
def _set(text: str, size: int) -> Image.Image:
    """A label's mask. Setting type is the dearest part of a map, and its labels repeat."""
    text, font = set_in_type(text, size)
    mask = Image.new("L", (math.ceil(font.getlength(text)) + size, 2 * size))
    ImageDraw.Draw(mask).text((mask.width / 2, size), text, 255, font, anchor="mm")
    return mask
