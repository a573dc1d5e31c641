"""A drawing as a PNG, for mail."""

import io
import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from PIL import Image, ImageColor, ImageDraw

from turnpost.engine.drawing import Drawing, Shape
from turnpost.engine.text import shorten
from turnpost.mail import painting
from turnpost.mail.lettering import set_in_type

MAX_SIDE = 1400
"""Pixels, without the legend. A small drawing grows to `_MIN_SIDE`."""

_MIN_SIDE = 900
_GROUNDS_KEPT = 2
"""Each takes up to 8 MB."""
_MAX_LEGEND = 100
_LEGEND_WIDTH = 360
_TEXT, _ROW, _MARGIN = 16, 26, 12
_PAPER, _INK = "#ffffff", "#1c2430"


@dataclass(frozen=True)
class _Ground:
    drawing: Drawing
    image: Image.Image
    colours: list[str]


_grounds: deque[_Ground] = deque(maxlen=_GROUNDS_KEPT)


def paint(drawing: Drawing) -> bytes:
    """What it keeps has no lock, so this is for a process that paints one picture at a time."""
    longest = max(drawing.width, drawing.height, 1)
    scale = min(max(longest, _MIN_SIDE), MAX_SIDE) / longest
    width, height = (max(1, round(side * scale)) for side in (drawing.width, drawing.height))
    image, colours = _painted(drawing, (width, height), scale)
    named = [_PAPER, _INK, drawing.background, *(colour for colour, _ in drawing.legend), *colours]
    palette = _palette(tuple(dict.fromkeys(named)))
    legend = _legend(width, drawing.legend[:_MAX_LEGEND])
    sheet = Image.new("P", (legend.width, height + legend.height))  # all paper
    sheet.putpalette(palette.getpalette() or [])
    for part, top in ((image, 0), (legend, height)):
        indexed = part.quantize(palette=palette, dither=Image.Dither.NONE)
        sheet.paste(indexed, ((sheet.width - part.width) // 2, top))
    png = io.BytesIO()
    sheet.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _painted(
    drawing: Drawing, size: tuple[int, int], scale: float
) -> tuple[Image.Image, list[str]]:
    """With its colours, in the order in which they get a place in the palette."""
    if drawing.ground:
        ground, rest = _ground_of(drawing, size, scale), drawing.shapes[drawing.ground :]
        if image := painting.over(ground.image, rest, scale):
            return image, sorted(_colours(rest)) + ground.colours
    image = painting.fresh(drawing.shapes, size, scale, drawing.background)
    return image, _colours(drawing.shapes)


def _ground_of(drawing: Drawing, size: tuple[int, int], scale: float) -> _Ground:
    """It is known by its very shapes, so no picture can show anything of another's."""
    bare = replace(drawing, shapes=drawing.shapes[: drawing.ground], legend=())
    for ground in _grounds:
        if ground.drawing == bare:
            return ground
    image = painting.fresh(bare.shapes, size, scale, bare.background)
    _grounds.append(_Ground(bare, image, _colours(bare.shapes)))
    return _grounds[-1]


def _colours(shapes: Sequence[Shape]) -> list[str]:
    """The most used first."""
    used = Counter(getattr(shape, part, None) for shape in shapes for part in ("fill", "stroke"))
    return [colour for colour, _ in used.most_common() if colour]


@lru_cache(maxsize=8)
def _palette(colours: tuple[str, ...]) -> Image.Image:
    """Those colours and, as far as there is room, shades of them for the edges.

    Pillow keeps in it which of them is nearest to each colour that it has met.
    """
    own = [bytes(ImageColor.getrgb(colour)[:3]) for colour in colours]
    paper, ink = own[:2]
    shades = [_mixed(paper, ink, step / 12) for step in range(1, 12)]
    for other, share in ((ink, 0.5), (ink, 0.25), (ink, 0.75), (paper, 0.5)):
        shades += [_mixed(colour, other, share) for colour in own[2:]]
    palette = Image.new("P", (1, 1))
    palette.putpalette(b"".join([*own, *shades][:256]))
    return palette


def _mixed(colour: bytes, other: bytes, share: float) -> bytes:
    return bytes(round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))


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
