"""The small values that scenarios and orders are made of."""

import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from turnpost.engine import explained

SUPPLY = "supply"
POLITICAL = "political"
"""What a location can make besides troops."""

NEUTRAL = "."
UNKNOWN = "?"
"""Owners of a hex that aren't regimes."""

MAX_TITLE = 40
MAX_LINES = 6
"""The most things that one location makes at a time."""


def _speakable(name: str) -> str:
    """A name must survive being typed into an order, where commas and arrows have a meaning."""
    for letter in name:
        if unicodedata.category(letter)[0] not in "LMN" and letter not in " .'’&/()_-":
            raise ValueError(f"a name may hold letters, digits and . ' & / ( ) _ -, not {letter!r}")
    if not any(letter.isalnum() for letter in name):
        raise ValueError("a name needs a letter or a digit")
    return unicodedata.normalize("NFC", " ".join(name.split()))


Title = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TITLE),
    AfterValidator(_speakable),
]
Symbol = Annotated[
    str,
    StringConstraints(pattern=r"^[!-~]$"),
    explained("must be one ASCII character, not a space"),
]
Colour = Annotated[
    str,
    StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$"),
    explained("must be a colour, such as #ece7cf"),
]

Percent = Annotated[int, Field(strict=True, ge=0, le=100)]
Rating = Annotated[int, Field(strict=True, ge=0, le=1000)]
Divisor = Annotated[int, Field(strict=True, ge=1, le=1000)]
Cost = Annotated[int, Field(strict=True, ge=5, le=500)]
"""In action points."""
Amount = Annotated[int, Field(strict=True, ge=0, le=100_000)]
Positive = Annotated[int, Field(strict=True, ge=1, le=100_000)]
Change = Annotated[int, Field(strict=True, ge=-100_000, le=100_000)]
Radius = Annotated[int, Field(strict=True, ge=0, le=4)]

Stance = Literal["war", "peace", "alliance"]
Way = Literal["land", "rail", "sea"]
WAYS: tuple[Way, ...] = ("land", "rail", "sea")
