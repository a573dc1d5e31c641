"""Knowing our own words again in a reply, however its mail program has wrapped or joined them.

A fingerprint is the checksums of a text's lines and of its pairs of neighbouring words.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from zlib import crc32

from turnpost.engine.lookalikes import words_of
from turnpost.engine.order_parsing import tidy

_SIZE = 4


def of(text: str) -> bytes:
    lines = [tidy(line) for line in text.splitlines()]
    pairs = _pairs([word for line in lines for word in _words(line)])
    return b"".join(sorted({*pairs, *(_checksum(f"{line}\n") for line in lines)}))


class KnownWords:
    """Takes tidy lines."""

    def __init__(self, fingerprints: Iterable[bytes]) -> None:
        whole = b"".join(fingerprints)
        self._known = {whole[at : at + _SIZE] for at in range(0, len(whole), _SIZE)}

    def has_line(self, line: str) -> bool:
        return _checksum(f"{line}\n") in self._known

    def runs_on(self, above: str, below: str) -> bool:
        """The last word of one line is known to stand before the first of the other."""
        return self._share([*_words(above)[-1:], *_words(below)[:1]]) == 1

    def share_in(self, *lines: str) -> float:
        """How many of their pairs of words are known, from 0 to 1."""
        return self._share([word for line in lines for word in _words(line)])

    def _share(self, words: Sequence[str]) -> float:
        pairs = _pairs(words)
        return sum(pair in self._known for pair in pairs) / len(pairs) if pairs else 0


def _words(line: str) -> list[str]:
    # The bar counts, since an example from which it was deleted is the player's own order.
    return ["|"] * line.startswith("|") + words_of(line)


def _pairs(words: Sequence[str]) -> list[bytes]:
    return [_checksum(f"{one} {other}") for one, other in pairwise(words)]


def _checksum(text: str) -> bytes:
    return crc32(text.encode(errors="replace")).to_bytes(_SIZE)
