"""A drawing as a PNG, for mail."""

import io
import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageColor, ImageDraw

from turnpost.engine.drawing import Circle, Drawing, Label, Line, Point, Polygon, Shape
from turnpost.engine.text import shorten
from turnpost.mail.lettering import set_in_type

MAX_SIDE = 1400
"""Pixels, without the legend. A small drawing grows to `_MIN_SIDE`."""

_MIN_SIDE = 900
_FINE = 2
"""Pillow draws shapes with jagged edges, so they are drawn this much larger and then shrunk."""
_MAX_LEGEND = 100
_LEGEND_WIDTH = 360
_TEXT, _ROW, _MARGIN = 16, 26, 12
_PAPER, _INK = "#ffffff", "#1c2430"


def paint(drawing: Drawing) -> bytes:
    longest = max(drawing.width, drawing.height, 1)
    scale = min(max(longest, _MIN_SIDE), MAX_SIDE) / longest
    width, height = (max(1, round(side * scale)) for side in (drawing.width, drawing.height))
    legend = _legend(width, drawing.legend[:_MAX_LEGEND])
    fine = Image.new("RGB", (width * _FINE, height * _FINE), drawing.background)
    pen = ImageDraw.Draw(fine)
    for shape in drawing.shapes:
        _draw(pen, shape, scale * _FINE)
    sheet = Image.new("RGB", (legend.width, height + legend.height), _PAPER)
    sheet.paste(fine.reduce(_FINE), ((sheet.width - width) // 2, 0))
    sheet.paste(legend, (0, height))
    indexed = sheet.quantize(palette=_palette(drawing), dither=Image.Dither.NONE)
    png = io.BytesIO()
    indexed.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _palette(drawing: Drawing) -> Image.Image:
    """The drawing's own colours and, as far as there is room, shades of them for the edges."""
    used = Counter(
        getattr(shape, part, None) for shape in drawing.shapes for part in ("fill", "stroke")
    )
    named = [_PAPER, _INK, drawing.background, *(colour for colour, _ in drawing.legend)]
    named += [colour for colour, _ in used.most_common() if colour]
    own = [bytes(ImageColor.getrgb(colour)[:3]) for colour in dict.fromkeys(named)]
    paper, ink = own[:2]
    shades = [_mixed(paper, ink, step / 12) for step in range(1, 12)]
    for other, share in ((ink, 0.5), (ink, 0.25), (ink, 0.75), (paper, 0.5)):
        shades += [_mixed(colour, other, share) for colour in own[2:]]
    palette = Image.new("P", (1, 1))
    palette.putpalette(b"".join([*own, *shades][:256]))
    return palette


def _mixed(colour: bytes, other: bytes, share: float) -> bytes:
    return bytes(round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))


def _draw(pen: ImageDraw.ImageDraw, shape: Shape, scale: float) -> None:
    match shape:
        case Label((x, y), text, size, fill, flush_left):
            stamp = _stamp(text, min(max(1, round(size * scale)), 400))
            # A stamp has a quarter of its height as a margin on each side.
            before = stamp.height / 4 if flush_left else stamp.width / 2
            left, upper = round(x * scale - before), round(y * scale - stamp.height / 2)
            pen.bitmap((left, upper), stamp, fill)
        case Circle((x, y), radius, fill, stroke, width) if fill or stroke:
            outer = max(0, round((radius + width / 2 if stroke else radius) * scale))
            centre = round(x * scale), round(y * scale)
            pen.circle(centre, outer, fill, stroke, max(1, round(width * scale)))
        case Line(points, stroke, width) if len(points) > 1:
            pixels = max(1, round(width * scale))
            pen.line(_placed(points, scale), stroke, pixels, "curve" if pixels > 6 else None)
        case Polygon(points, fill, stroke, width) if len(points) > 1:
            if fill:
                pen.polygon(_placed(points, scale), fill)
            # A polygon's own wide outline costs a whole scratch image each time.
            if stroke:
                _draw(pen, Line([*points, points[0]], stroke, width), scale)


def _placed(points: Sequence[Point], scale: float) -> list[Point]:
    return [(round(x * scale), round(y * scale)) for x, y in points]


def _legend(width: int, legend: Sequence[tuple[str, str]]) -> Image.Image:
    if not legend:
        return Image.new("RGB", (width, 0))
    width = max(width, _LEGEND_WIDTH)
    entries = []
    x, y = _MARGIN, _MARGIN
    for colour, meaning in legend:
        text, font = set_in_type(shorten(meaning, 40), _TEXT)
        span = _ROW + math.ceil(font.getlength(text)) + 2 * _MARGIN
        if x > _MARGIN and x + span > width:
            x, y = _MARGIN, y + _ROW
        entries.append((x, y, colour, text, font))
        x += span
    sheet = Image.new("RGB", (width, y + _TEXT + _MARGIN), _PAPER)
    pen = ImageDraw.Draw(sheet)
    for x, y, colour, text, font in entries:
        pen.rectangle((x, y, x + _TEXT, y + _TEXT), colour, _INK)
        pen.text((x + _ROW - 3, y + _TEXT / 2), text, _INK, font, anchor="lm")
    return sheet


@lru_cache(maxsize=1024)
def _stamp(text: str, size: int) -> Image.Image:
    """A label's mask. Setting type is the dearest part of a map, and its labels repeat."""
    text, font = set_in_type(text, size)
    mask = Image.new("L", (math.ceil(font.getlength(text)) + size, 2 * size))
    ImageDraw.Draw(mask).text((mask.width / 2, size), text, 255, font, anchor="mm")
    return mask
