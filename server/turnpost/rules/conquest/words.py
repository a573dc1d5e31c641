"""Counting in English."""


def armies(count: int | None) -> str:
    """None is a number that the fog hides."""
    if count is None:
        return "armies"
    return "1 army" if count == 1 else f"{count} armies"
