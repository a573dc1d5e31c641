"""From runs to figures, each beside its target."""

import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)

    def __str__(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        target = ", ".join(f"{word} {n:g}" for word, n in bounds.items() if n is not None)
        verdict = target and ("missed" if self.missed else "met")
        line = f"  {self.name:<52}{self.value:>9.3f}  {target:<15}{verdict}".rstrip()
        return f"{line}\n      {self.detail}" if self.detail else line


def p99(values: Sequence[float]) -> float:
    """By nearest rank."""
    return sorted(values)[math.ceil(len(values) * 99 / 100) - 1]


async def interleave(
    rounds: int, first: Callable[[], Awaitable[T]], second: Callable[[], Awaitable[T]]
) -> list[tuple[T, T]]:
    """A run of each for every round, after one that warms up. They take turns to go first."""
    pairs = []
    for number in range(rounds + 1):
        if number % 2:
            later = await second()
            pairs.append((await first(), later))
        else:
            pairs.append((await first(), await second()))
    return pairs[1:]


def ratio(
    name: str,
    pairs: Sequence[tuple[float, float]],
    unit: str,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
) -> Figure:
    """The median of the rounds' own ratios, so that a slow spell weighs on both sides alike."""
    ratios = [ours / theirs for ours, theirs in pairs]
    ours, theirs = map(median, zip(*pairs, strict=True))
    spread = f"{len(ratios)} rounds from {min(ratios):.2f} to {max(ratios):.2f}"
    detail = f"{ours:,.1f} against {theirs:,.1f} {unit}; {spread}"
    return Figure(name, median(ratios), detail, at_least, at_most)
