"""Seats are numbers inside a game and names outside it.

Nothing stored holds a seat's name, so a player can be replaced or erased without touching the
record.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import pydantic

from turnpost.engine.text import fold, shorten


@dataclass(frozen=True)
class SeatInfo:
    name: str
    team: str | None = None


def _number(value: Any, info: pydantic.ValidationInfo) -> Any:
    names: list[str] | None = info.context
    if names is None:
        return value
    if isinstance(value, str):
        if value in names:
            return names.index(value)
        for number, name in enumerate(names):
            if fold(name) == fold(value):
                return number
    raise ValueError(f"no seat is called {shorten(str(value))!r}; the seats are {', '.join(names)}")


def _name(number: Any, info: pydantic.SerializationInfo) -> Any:
    names: list[str] | None = info.context
    return names[number] if names is not None and isinstance(number, int) else number


Seat = Annotated[
    int,
    pydantic.BeforeValidator(_number),
    pydantic.PlainSerializer(_name),
    pydantic.WithJsonSchema({"type": "string", "description": "A seat's name"}),
]
"""A seat's number, from 0, in an option, an order or a view. Users read and write its name."""
