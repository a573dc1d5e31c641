"""What a regime can order. A list executes at once, in sequence, and for good."""

from typing import Annotated, Literal

from pydantic import Field

from turnpost.engine import OrderModel
from turnpost.rules.hexes.geometry import HexRef
from turnpost.rules.regimes.scenario.values import MAX_LINES, Percent, Positive, Title, Way

MAX_ATTACKERS = 10
"""The most that one order can name, so that it fits on a line of text."""


class Move(OrderModel):
    """Move a unit by the cheapest way that you know of."""

    type: Literal["move"] = "move"
    unit: Title
    to: HexRef


class Attack(OrderModel):
    """Attack the enemy that you can see on a hex."""

    type: Literal["attack"] = "attack"
    at: HexRef
    units: list[Title] = Field([], max_length=MAX_ATTACKERS)
    """By default, every unit beside the hex that can attack, but for HQs."""


class SetProduction(OrderModel):
    """Say what a location makes from now on."""

    type: Literal["set_production"] = "set_production"
    location: Title
    shares: dict[Title, Percent] = Field(min_length=1, max_length=MAX_LINES)
    """Percentages of its output, for `supply`, `political` or a troop type."""
    hq: Title | None = None
    """Where it delivers. By default, to the nearest HQ."""


class Transfer(OrderModel):
    """Send troops from an HQ to a unit, or from a unit to an HQ."""

    type: Literal["transfer"] = "transfer"
    count: Positive
    troops: Title
    """A troop type."""
    source: Title = Field(alias="from")
    to: Title
    by: Way = "land"


class ChangeHq(OrderModel):
    """Put a unit under another HQ."""

    type: Literal["change_hq"] = "change_hq"
    unit: Title
    hq: Title | None
    """Null makes an HQ a top HQ."""


class PlayCard(OrderModel):
    """Play an action card from your hand."""

    type: Literal["play_card"] = "play_card"
    card: Title
    at: HexRef | None = None
    """For a card that is played on a hex."""
    unit: Title | None = None
    """For a card that is played on a unit."""


class EndTurn(OrderModel):
    """Hand on to the next regime. An empty list does so too."""

    type: Literal["end_turn"] = "end_turn"


Order = Annotated[
    Move | Attack | SetProduction | Transfer | ChangeHq | PlayCard | EndTurn,
    Field(discriminator="type"),
]
