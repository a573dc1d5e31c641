"""Counting in English."""


def count_of(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def armies(count: int | None) -> str:
    """None is a number that the fog hides."""
    if count is None:
        return "armies"
    return "1 army" if count == 1 else f"{count} armies"
