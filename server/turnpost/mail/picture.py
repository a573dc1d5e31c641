"""A drawing as a PNG, for mail."""

import io
import math
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from turnpost.engine.drawing import Circle, Drawing, Label, Line, Point, Polygon, Shape
from turnpost.engine.text import shorten

MAX_SIDE = 1400
"""Pixels, without the legend. A small drawing grows to `_MIN_SIDE`."""

_MIN_SIDE = 900
_FINE = 2
"""Pillow draws shapes with jagged edges, so they are drawn this much larger and then shrunk."""
_MAX_LEGEND = 100
_LEGEND_WIDTH = 360
_TEXT, _ROW, _MARGIN = 16, 26, 12
_PLAINER = str.maketrans("ŁłØøĐđÐðı–—−×", "LlOoDdDdi---x") | str.maketrans(
    {"ß": "ss", "Æ": "Ae", "æ": "ae", "Œ": "Oe", "œ": "oe", "Þ": "Th", "þ": "th"}
)

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def paint(drawing: Drawing) -> bytes:
    longest = max(drawing.width, drawing.height, 1)
    scale = min(max(longest, _MIN_SIDE), MAX_SIDE) / longest
    width, height = (max(1, round(side * scale)) for side in (drawing.width, drawing.height))
    fine = Image.new("RGB", (width * _FINE, height * _FINE), drawing.background)
    pen = ImageDraw.Draw(fine)
    for shape in drawing.shapes:
        _draw(pen, shape, scale * _FINE)
    image = fine.reduce(_FINE)
    if drawing.legend:
        image = _with_legend(image, drawing.legend[:_MAX_LEGEND])
    png = io.BytesIO()
    image.quantize(256, Image.Quantize.FASTOCTREE).save(png, "PNG")
    return png.getvalue()


def _draw(pen: ImageDraw.ImageDraw, shape: Shape, scale: float) -> None:
    match shape:
        case Polygon(points, fill, stroke, width) if len(points) > 1:
            if fill:
                pen.polygon(_scaled(points, scale), fill)
            # A polygon's own wide outline costs a whole scratch image each time.
            if stroke:
                _draw(pen, Line([*points, points[0]], stroke, width), scale)
        case Line(points, stroke, width) if len(points) > 1:
            pixels = max(1, round(width * scale))
            pen.line(_scaled(points, scale), stroke, pixels, "curve" if pixels > 6 else None)
        case Circle((x, y), radius, fill, stroke, width) if fill or stroke:
            outer = radius + width / 2 if stroke else radius
            pixels = max(1, round(width * scale))
            pen.circle((x * scale, y * scale), max(0, outer * scale), fill, stroke, pixels)
        case Label((x, y), text, size, fill):
            stamp = _stamp(_legible(text), min(max(1, round(size * scale)), 400))
            corner = round(x * scale - stamp.width / 2), round(y * scale - stamp.height / 2)
            pen.bitmap(corner, stamp, fill)


def _scaled(points: Sequence[Point], scale: float) -> list[Point]:
    return [(x * scale, y * scale) for x, y in points]


def _with_legend(image: Image.Image, legend: Sequence[tuple[str, str]]) -> Image.Image:
    width = max(image.width, _LEGEND_WIDTH)
    font = _font(_TEXT)
    entries = []
    x, y = _MARGIN, image.height + _MARGIN
    for colour, meaning in legend:
        text = _legible(shorten(meaning, 40))
        span = _ROW + math.ceil(font.getlength(text)) + 2 * _MARGIN
        if x > _MARGIN and x + span > width:
            x, y = _MARGIN, y + _ROW
        entries.append((x, y, colour, text))
        x += span
    sheet = Image.new("RGB", (width, y + _TEXT + _MARGIN), "#ffffff")
    sheet.paste(image, ((width - image.width) // 2, 0))
    pen = ImageDraw.Draw(sheet)
    for x, y, colour, text in entries:
        pen.rectangle((x, y, x + _TEXT, y + _TEXT), colour, "#1c2430")
        pen.text((x + _ROW - 3, y + _TEXT / 2), text, "#1c2430", font, anchor="lm")
    return sheet


def _legible(text: str) -> str:
    """One line without accents, for which the built-in font would show boxes."""
    letters = unicodedata.normalize("NFKD", shorten(" ".join(text.split()), 80))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.translate(_PLAINER)


@lru_cache(maxsize=1024)
def _stamp(text: str, size: int) -> Image.Image:
    """A label's mask. Setting type is the dearest part of a map, and its labels repeat."""
    font = _font(size)
    mask = Image.new("L", (math.ceil(font.getlength(text)) + size, 2 * size))
    ImageDraw.Draw(mask).text((mask.width / 2, size), text, 255, font, anchor="mm")
    return mask


@lru_cache(maxsize=32)
def _font(size: int) -> Font:
    return ImageFont.load_default(size)
