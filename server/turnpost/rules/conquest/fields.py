"""The kinds of value that options, orders and views share."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

import pydantic
from pydantic_core import core_schema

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


_ID_OR_NAME = core_schema.union_schema(
    [
        core_schema.int_schema(strict=True, gt=-(2**128), lt=2**128),
        core_schema.str_schema(strict=True, min_length=1, max_length=MAX_NAME),
    ],
    custom_error_type="value_error",
    custom_error_context={"error": f"must be an id, or a name of at most {MAX_NAME} characters"},
)
"""One error for both kinds, with no call to Python for each order."""

Ref = Annotated[
    int | str,
    pydantic.GetPydanticSchema(lambda source, handler: _ID_OR_NAME.copy()),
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
