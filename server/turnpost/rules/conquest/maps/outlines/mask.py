"""Domination's masks: pictures in which a pixel's grey level is its country's number."""

import io
import warnings

from PIL import Image

from turnpost.engine import Problem, Refusal
from turnpost.rules.conquest.maps.model import Map
from turnpost.rules.conquest.maps.outlines.faults import mismatches, refuse_any, too_large

MAX_SIDE = 4000

_SEA = 255
_STRAY_PIXELS = 20
"""So few of a grey that no territory has are a slip of the brush."""
_JPEG = b"\xff\xd8\xff"


def is_picture(data: bytes) -> bool:
    return data.startswith((b"GIF8", b"\x89PNG", b"BM", _JPEG))


def read_mask(map: Map, data: bytes) -> Image.Image:
    greys = _greys(data)
    numbers = {land.id: number for number, land in enumerate(map.territories, 1)}
    # Black is no country's, so people draw borders in it.
    drawn = [
        grey
        for grey, pixels in enumerate(greys.histogram()[:_SEA])
        if (pixels and grey in numbers) or (grey and pixels > _STRAY_PIXELS)
    ]
    refuse_any(mismatches(map, drawn, "no pixel of the mask has the grey level {}"))
    return greys.point([numbers.get(grey, 0) for grey in range(_SEA)] + [0], "I")


def _greys(data: bytes) -> Image.Image:
    if data.startswith(_JPEG):
        message = (
            "a JPEG blurs the grey levels; a mask is a GIF, PNG or BMP, often called …_map.gif"
        )
        raise Refusal(Problem("bad_mask", message))
    huge = too_large(f"a mask may be at most {MAX_SIDE} pixels wide and high")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(data), formats=["GIF", "PNG", "BMP"])
        # So far only the header has been read.
        if max(picture.size) > MAX_SIDE:
            raise huge
        *_, blue, alpha = picture.convert("RGBA").split()
    except Image.DecompressionBombError:
        raise huge from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Refusal(Problem("bad_mask", "this picture is damaged, and can't be read")) from None
    blue.paste(_SEA, mask=alpha.point([255] * 255 + [0]))
    return blue
