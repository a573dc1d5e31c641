"""What the GM can do on the battle screen, and when."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field

from turnpost.engine import Name, OrderModel
from turnpost.rules.battle.options import SIDES, Side

D20 = 20

Stage = Literal["setup", "rolling", "fought", "finished"]
Button = Literal["start", "fight", "next", "stop", "finish"]

LEADS_TO: dict[Button, Stage] = {
    "start": "rolling",
    "fight": "fought",
    "next": "rolling",
    "stop": "setup",
    "finish": "finished",
}


class Place(OrderModel):
    type: Literal["place"] = "place"
    faction: Name
    side: Side | None
    """Null puts the faction back in the pool."""


class SetDie(OrderModel):
    type: Literal["set_die"] = "set_die"
    side: Side
    value: int = Field(strict=True, ge=1, le=D20)


class Press(OrderModel):
    type: Button


Order = Annotated[Place | SetDie | Press, Field(discriminator="type")]


def enabled(stage: Stage, sides: Collection[Side | None]) -> list[str]:
    """No die has a say in this, so a whole list can be checked before any is rolled."""
    match stage:
        case "setup":
            return ["place", "finish", *(["start"] if all(s in sides for s in SIDES) else [])]
        case "rolling":
            return ["set_die", "fight", "stop"]
        case "fought":
            return ["next", "stop"]
    return []
