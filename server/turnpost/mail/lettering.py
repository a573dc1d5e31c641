"""Choosing type for a text, so that no letter is painted as a box."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from anyascii import anyascii
from PIL import ImageFont, features

from turnpost.engine.text import shorten

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

_BUILT_IN = ""
_BROAD_FONTS = (
    "DejaVuSans.ttf",
    "NotoSans-Regular.ttf",
    "NotoSansCJK-Regular.ttc",
    "wqy-microhei.ttc",
    "DroidSansFallbackFull.ttf",
    "Arial Unicode.ttf",
)
"""Pillow looks for these in the system's folders of fonts."""
_NO_LETTER = "\U0010ffff"


def set_in_type(text: str, size: int) -> tuple[str, Font]:
    """One line in the font that has most of it. The letters that it lacks are spelt in Latin."""
    text = unicodedata.normalize("NFC", shorten(" ".join(text.split()), 80))
    lacking = {}
    for name in _candidates(text):
        missing = {letter for letter in text if not _has(name, letter)}
        if not missing:
            return text, _font(name, size)
        if _has(name, "a"):
            lacking[name] = missing
    best = min(lacking, key=lambda name: len(lacking[name]))
    spelt = "".join(anyascii(letter) if letter in lacking[best] else letter for letter in text)
    return spelt, _font(best, size)


def _candidates(text: str) -> Iterator[str]:
    yield _BUILT_IN
    # A letter's name starts with its script's, and Noto has a font for each script.
    scripts = {unicodedata.name(letter, "X").split()[0] for letter in text if letter.isalpha()}
    own = (f"NotoSans{script.title()}-Regular.ttf" for script in sorted(scripts))
    yield from filter(_is_installed, (*_BROAD_FONTS, *own))


@cache
def _is_installed(name: str) -> bool:
    try:
        _sample(name)
    except OSError:
        return False
    return True


@lru_cache(maxsize=4096)
def _has(name: str, letter: str) -> bool:
    # Without Raqm, a script that runs from right to left would come out backwards.
    if unicodedata.bidirectional(letter) in {"R", "AL"} and not features.check("raqm"):
        return False
    font = _sample(name)
    return letter == " " or bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER))


@cache
def _sample(name: str) -> Font:
    """It shapes nothing, since that would set a lone accent on a dotted circle, box or not."""
    plain = ImageFont.Layout.BASIC
    return ImageFont.truetype(name, 16, layout_engine=plain) if name else _font(name, 16)


@lru_cache(maxsize=32)
def _font(name: str, size: int) -> Font:
    return ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
