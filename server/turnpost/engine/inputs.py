"""Everything that can move a game on. With the seed, a game's inputs are the whole game."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from turnpost.engine.codec import Json
from turnpost.engine.orders import Source
from turnpost.engine.rulings import Ruling


@dataclass(frozen=True)
class SetUp:
    kind: Literal["setup"] = "setup"
    ruling: Ruling | None = None
    """In a game that has a judge."""


@dataclass(frozen=True)
class OrderList:
    seat: int
    orders: list[Json]
    source: Source = "player"
    seconds: float | None = None


@dataclass(frozen=True)
class Orders:
    lists: tuple[OrderList, ...]
    """In seat order."""
    kind: Literal["orders"] = "orders"
    ruling: Ruling | None = None


@dataclass(frozen=True)
class Begin:
    seat: int
    kind: Literal["begin"] = "begin"


@dataclass(frozen=True)
class Leave:
    seat: int
    reason: Literal["surrender", "boot"] = "surrender"
    kind: Literal["leave"] = "leave"


@dataclass(frozen=True)
class Rewind:
    to_step: int
    skip: int = 0
    """Step numbers to leave out, where play that a restore lost may have used them."""
    taken_back_by: int | None = None
    """The seat, if it is taking its move back. Only for the report's words."""
    kind: Literal["rewind"] = "rewind"


@dataclass(frozen=True)
class End:
    reason: str
    winners: tuple[int, ...] = ()
    kind: Literal["end"] = "end"


Input = Annotated[SetUp | Orders | Begin | Leave | Rewind | End, Field(discriminator="kind")]
