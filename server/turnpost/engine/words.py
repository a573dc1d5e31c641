"""Counts and names in English."""

from collections.abc import Sequence


def count_of(count: int, noun: str) -> str:
    """For a noun whose plural ends in s: `1 step`, `2 steps`."""
    return f"{count} {noun}{'s' * (count != 1)}"


def label(name: object) -> str:
    """`time_zone` as `Time zone`."""
    words = str(name).replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]


def listed(names: Sequence[str]) -> str:
    """`A, B and C`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
