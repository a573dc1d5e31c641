"""The options that were given, as a request's fields."""

from typing import Any


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
