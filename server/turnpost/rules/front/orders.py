"""Orders. A unit is named by its `id` in the view."""

from typing import Annotated, Literal

from pydantic import Field

from turnpost.engine import OrderModel
from turnpost.rules.front.scenario import MAX_UNITS
from turnpost.rules.front.state import PhaseName
from turnpost.rules.front.tables import MissionName, Positive, Small
from turnpost.rules.hexes.geometry import HexRef

UnitId = Annotated[int, Field(strict=True, ge=1, le=MAX_UNITS)]


class Move(OrderModel):
    """Move a ground unit by the cheapest way that its side knows of."""

    type: Literal["move"] = "move"
    unit: UnitId
    to: HexRef


class Attack(OrderModel):
    """Attack a hex with ground units beside it."""

    type: Literal["attack"] = "attack"
    at: HexRef
    units: Annotated[list[UnitId], Field(min_length=1, max_length=54)]
    advance: Small = 1
    """How many of the units, from the first, enter the hex if it is cleared."""


class Mission(OrderModel):
    """Give aircraft or ships their mission for the turn."""

    type: Literal["mission"] = "mission"
    unit: UnitId
    mission: MissionName
    at: HexRef
    cargo: Annotated[list[UnitId], Field(max_length=9)] = Field([])
    """For `transport`: ground units in the ship's port."""


class AssignReserve(OrderModel):
    """Have a reserve fight with a unit of its HQ until the end of the turn."""

    type: Literal["assign_reserve"] = "assign_reserve"
    unit: UnitId
    to: UnitId


class Replace(OrderModel):
    """Spend replacement points on a unit's lost steps."""

    type: Literal["replace"] = "replace"
    unit: UnitId
    steps: Positive = 1


class Place(OrderModel):
    """Choose where a reinforcement that is due this week enters."""

    type: Literal["place"] = "place"
    unit: UnitId
    at: HexRef


class EndPhase(OrderModel):
    """End the phase. Only after a move phase may the list go on, with the combat phase."""

    type: Literal["end_phase"] = "end_phase"


Order = Move | Attack | Mission | AssignReserve | Replace | Place | EndPhase
OrderType = Annotated[Order, Field(discriminator="type")]

ALLOWED: dict[PhaseName, list[str]] = {
    "deploy": ["mission", "replace", "place", "assign_reserve", "end_phase"],
    "move": ["move", "assign_reserve", "end_phase"],
    "combat": ["attack", "assign_reserve", "end_phase"],
}
