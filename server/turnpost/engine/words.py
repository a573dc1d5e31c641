"""Counts and names in English."""


def count_of(count: int, noun: str) -> str:
    """For a noun whose plural ends in s: `1 step`, `2 steps`."""
    return f"{count} {noun}{'s' * (count != 1)}"


def label(name: object) -> str:
    """`time_zone` as `Time zone`."""
    words = str(name).replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]
