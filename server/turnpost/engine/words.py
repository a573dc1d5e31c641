"""Counts, names and lengths of time in English."""

from collections.abc import Sequence
from datetime import timedelta


def count_of(count: int, noun: str) -> str:
    """For a noun whose plural ends in s: `1 step`, `2 steps`."""
    return f"{count} {noun}{'s' * (count != 1)}"


def in_bytes(size: int) -> str:
    return f"{size:,} byte{'s' * (size != 1)}"


def time_in_words(time: timedelta, units: int = 4) -> str:
    """In at most that many units, the largest."""
    left, parts = int(time.total_seconds()), []
    for unit, seconds in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, left = divmod(left, seconds)
        if count:
            parts.append(count_of(count, unit))
    return " ".join(parts[:units]) or "no time"


def label(name: object) -> str:
    """`time_zone` as `Time zone`."""
    words = str(name).replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]


def listed(names: Sequence[str]) -> str:
    """`A, B and C`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
