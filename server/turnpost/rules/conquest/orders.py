"""What a seat may order."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool, model_validator

from turnpost.engine import OrderModel, Seat
from turnpost.rules.conquest.fields import Armies, CardName, Ref, card_title

Mode = Literal["either", "attack", "transfer"]


class Pick(OrderModel):
    """Ask for a start. A list ranks its picks, best first."""

    type: Literal["pick"] = "pick"
    territory: Ref


class Deploy(OrderModel):
    """Put part of this turn's income on my own land."""

    type: Literal["deploy"] = "deploy"
    territory: Ref
    armies: Armies


class Move(OrderModel):
    """Send armies to a neighbour. Whether they attack or transfer is settled as they go."""

    type: Literal["move"] = "move"
    source: Ref = Field(alias="from")
    to: Ref
    armies: Armies
    """Cut to what can move."""
    mode: Mode = "either"
    """`attack` moves nothing into friendly land, and `transfer` nothing into other land."""
    percent: StrictBool = False
    """`armies` is a share of what can move."""
    attack_teammates: StrictBool = False
    """Attack a teammate's land instead of handing the armies over."""


TARGETS: Mapping[CardName, tuple[str, ...]] = {
    "reinforcement": (),
    "order_priority": (),
    "order_delay": (),
    "blockade": ("territory",),
    "emergency_blockade": ("territory",),
    "airlift": ("armies", "from", "to"),
    "gift": ("territory", "seat"),
    "bomb": ("territory",),
    "spy": ("seat",),
    "reconnaissance": ("territory",),
    "surveillance": ("bonus",),
    "diplomacy": ("seats",),
    "sanctions": ("seat",),
}


class Play(OrderModel):
    """Play a card, giving the targets that it takes and no others."""

    type: Literal["card"] = "card"
    card: CardName
    territory: Ref | None = None
    """For either blockade, gift, bomb and reconnaissance."""
    source: Ref | None = Field(default=None, alias="from")
    """For airlift."""
    to: Ref | None = None
    """For airlift. A gift may name its `seat` here instead."""
    armies: Armies | None = None
    """For airlift. A reinforcement may say what it adds, which must then be right."""
    seat: Seat | None = None
    """For gift, spy and sanctions."""
    seats: tuple[Seat, Seat] | None = None
    """For diplomacy."""
    bonus: Ref | None = None
    """For surveillance."""

    @model_validator(mode="before")
    @classmethod
    def _gift_to_a_seat(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("card") == "gift" and given.get("seat") is None:
            return {**given, "seat": given.get("to"), "to": None}
        return given

    @model_validator(mode="after")
    def _has_its_targets(self) -> Self:
        wanted = TARGETS[self.card]
        optional = {"armies"} if self.card == "reinforcement" else set()
        if self.model_dump(exclude_none=True).keys() - optional != {"type", "card", *wanted}:
            takes = ", ".join(f"`{name}`" for name in wanted) or "no target"
            raise ValueError(f"the {card_title(self.card)} card takes {takes}")
        return self


class Discard(OrderModel):
    """Give up a card without playing it."""

    type: Literal["discard"] = "discard"
    card: CardName


Order = Pick | Deploy | Move | Play | Discard
_EXAMPLES = [
    {"type": "deploy", "territory": "Alaska", "armies": 5},
    {"type": "move", "from": "Alaska", "to": "Kamchatka", "armies": 7},
]
AnyOrder = Annotated[Order, Field(discriminator="type", examples=_EXAMPLES)]
