"""Counting in English."""


def count_of(count: int, noun: str) -> str:
    """For a noun whose plural ends in s: `1 step`, `2 steps`."""
    return f"{count} {noun}{'s' * (count != 1)}"
