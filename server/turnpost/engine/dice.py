"""Dice that give the same rolls on every machine and under every Python release."""

import hmac
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import isqrt
from typing import TypeVar

T = TypeVar("T")

EXACT_FLIPS = 1 << 14
"""More coins than this are scaled up from this many, so a billion roll as fast."""


class Dice:
    """A stream of HMAC-SHA256 blocks: the seed is the key, `label/counter` the message."""

    def __init__(self, seed: str, label: str = "") -> None:
        self._key = seed.encode()
        self._label = label
        self._counter = 0
        self._pool = 0
        self._pooled = 0

    def bits(self, count: int) -> int:
        while self._pooled < count:
            block = hmac.digest(self._key, f"{self._label}/{self._counter}".encode(), "sha256")
            self._pool |= int.from_bytes(block) << self._pooled
            self._pooled += 256
            self._counter += 1
        taken = self._pool & ((1 << count) - 1)
        self._pool >>= count
        self._pooled -= count
        return taken

    def below(self, bound: int) -> int:
        """One of 0 to `bound - 1`, each as likely."""
        if bound < 1:
            raise ValueError("nothing to choose from")
        while (drawn := self.bits((bound - 1).bit_length())) >= bound:
            pass
        return drawn

    def roll(self, sides: int) -> int:
        return self.below(sides) + 1

    def chance(self, odds: Fraction) -> bool:
        return self.below(odds.denominator) < odds.numerator

    def choice(self, things: Sequence[T]) -> T:
        return things[self.below(len(things))]

    def shuffled(self, things: Iterable[T]) -> list[T]:
        deck = list(things)
        for last in range(len(deck) - 1, 0, -1):
            other = self.below(last + 1)
            deck[last], deck[other] = deck[other], deck[last]
        return deck

    def binomial(self, trials: int, odds: Fraction) -> int:
        """How many of `trials` succeed.

        Each trial is a uniform number compared with `odds`, one binary digit at a time: every
        digit settles about half of the trials that are still tied.
        """
        if odds >= 1:
            return trials
        successes = 0
        while trials and odds:
            settled = self._heads(trials)
            trials -= settled
            odds *= 2
            if odds >= 1:
                successes += settled
                odds -= 1
        return successes

    def _heads(self, coins: int) -> int:
        if coins <= EXACT_FLIPS:
            return self.bits(coins).bit_count()
        lead = 2 * self.bits(EXACT_FLIPS).bit_count() - EXACT_FLIPS
        scaled = lead * isqrt(coins * EXACT_FLIPS) // EXACT_FLIPS
        return (coins + scaled + self.bits(1)) // 2
