"""Text as people type and save it."""

import unicodedata
from collections.abc import Iterable
from typing import Generic, TypeVar

import charset_normalizer
from rapidfuzz import process

from turnpost.engine.problems import Problem, Refusal

T = TypeVar("T")

_TYPOGRAPHY = str.maketrans("‘’`´“”‐‑‒–—−", "''''\"\"------")


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    )
    # Nothing is valid UTF-8 by accident, however odd its words look to the library.
    best = min(readings, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
    if best is None:
        raise Refusal(Problem("not_text", "this is not text in UTF-8, UTF-16 or Windows-1252"))
    return str(best)


def fold(name: str) -> str:
    """What is left of a name when case, accents and spacing don't count."""
    letters = unicodedata.normalize("NFKD", name.translate(_TYPOGRAPHY)).casefold()
    return "".join(
        letter
        for letter in letters
        if not (letter.isspace() or letter == "_")
        and unicodedata.category(letter) not in {"Mn", "Cf"}
    )


def shorten(text: str, width: int = 60) -> str:
    """Users' text, cut to a length that suits an error message."""
    return text if len(text) <= width else text[: width - 1] + "…"


class NameIndex(Generic[T]):
    """Finds things by name. A name that fits none, or two, is a problem and never a guess."""

    def __init__(self, noun: str, named: Iterable[tuple[str, T]]) -> None:
        self._noun = noun
        self._by_name: dict[str, list[tuple[str, T]]] = {}
        for name, thing in named:
            self._by_name.setdefault(fold(name), []).append((name, thing))

    def __contains__(self, name: str) -> bool:
        return fold(name) in self._by_name

    def find(self, name: str) -> T | Problem:
        """The thing with that name. Things are shown with `str` to tell namesakes apart."""
        fits = self._by_name.get(fold(name), [])
        if len(fits) == 1:
            return fits[0][1]
        if fits:
            candidates = ", ".join(f"{known} (#{thing})" for known, thing in fits[:8])
            return Problem(f"ambiguous_{self._noun}", f"{shorten(name)!r} could be {candidates}")
        message = f"there is no {self._noun} called {shorten(name)!r}"
        near = process.extract(fold(shorten(name)), self._by_name.keys(), limit=3, score_cutoff=65)
        if near:
            message += f"; did you mean {' or '.join(self._by_name[k][0][0] for k, *_ in near)}?"
        return Problem(f"unknown_{self._noun}", message)
