"""The kinds of value that options, orders and views share."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

import pydantic

from turnpost.engine import Seat, fold

NEUTRAL = -1
"""The owner of land that no seat holds."""

MAX_ARMIES = 10**15
"""In one order. Stacks outgrow the billion that they may start with; JavaScript still counts."""

MAX_NAME = 200

CardName = Literal[
    "reinforcement",
    "order_priority",
    "order_delay",
    "blockade",
    "emergency_blockade",
    "airlift",
    "gift",
    "bomb",
    "spy",
    "reconnaissance",
    "surveillance",
    "diplomacy",
    "sanctions",
]
CARDS: tuple[CardName, ...] = get_args(CardName)

Armies = Annotated[int, pydantic.Field(strict=True, ge=1, le=MAX_ARMIES)]


def card_title(card: str) -> str:
    return card.replace("_", " ")


def _id_or_name(value: Any) -> int | str:
    if type(value) is int and value.bit_length() <= 128:
        return value
    if isinstance(value, str) and 0 < len(value) <= MAX_NAME:
        return value
    raise ValueError(f"must be an id, or a name of at most {MAX_NAME} characters")


Ref = Annotated[
    int | str,
    pydantic.BeforeValidator(_id_or_name),
    pydantic.WithJsonSchema({"type": ["integer", "string"], "description": "An id, or a name"}),
]
"""A territory or a bonus: a number is its id, and a string its name."""


def _read_owner(value: Any, read_seat: Callable[[Any], int]) -> int:
    return NEUTRAL if isinstance(value, str) and fold(value) == "neutral" else read_seat(value)


def _write_owner(owner: int, info: pydantic.SerializationInfo) -> Any:
    if owner == NEUTRAL:
        return "neutral"
    return owner if info.context is None else info.context[owner]


Owner = Annotated[
    Seat,
    pydantic.WrapValidator(_read_owner),
    pydantic.PlainSerializer(_write_owner),
    pydantic.WithJsonSchema({"type": "string", "description": "A seat's name, or `neutral`"}),
]
