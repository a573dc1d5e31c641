"""What moves in a game."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer

from turnpost.rules.front.tables import Arm, MissionName, Weather
from turnpost.rules.hexes.geometry import Hex

PhaseName = Literal["deploy", "move", "combat"]
Letter = Literal["a", "b", "c", "d", "e", "f"]

PHASES: dict[Letter, PhaseName] = {
    "a": "deploy",
    "b": "deploy",
    "c": "move",
    "d": "combat",
    "e": "move",
    "f": "combat",
}
WITH_THE_INITIATIVE = ("a", "c", "d")
NOWHERE = 0
"""The hex of a reserve, and any other hex that isn't set."""


@dataclass
class Unit:
    id: int
    strength: int
    tem: int
    side: int = 0
    at: Hex = NOWHERE
    spent: int = 0
    """Movement points used this turn."""
    attacked: bool = False
    attack_run: int = 0
    """Turns running in which it attacked, before this one."""
    held: bool = False
    """By fatigue."""
    cut_off: int = 0
    """Turns running without supply."""
    battles: int = 0
    """Since its TEM last rose."""
    assigned_to: int | None = None
    """The unit that a reserve fights with this turn."""
    mission: MissionName | None = None
    target: Hex = NOWHERE
    cargo: list[int] = field(default_factory=list)
    base: Hex = NOWHERE
    """Where aircraft return to, or where a ship set out from this turn."""


def _what_is_set(unit: Unit) -> dict[str, Any]:
    """Every step's state is stored, and most of a unit's fields are mostly empty."""
    return {name: value for name, value in vars(unit).items() if value}


@dataclass
class Losses:
    """In steps."""

    sustained: dict[Arm, int] = field(default_factory=dict)
    caused: dict[Arm, int] = field(default_factory=dict)


@dataclass
class Force:
    units: dict[int, Annotated[Unit, PlainSerializer(_what_is_set)]]
    to_come: list[int]
    replacements: int
    placed: dict[int, Hex] = field(default_factory=dict)
    """Where this week's reinforcements are to enter."""
    temporary_sources: list[Hex] = field(default_factory=list)
    attacks: int = 0
    turn_losses: Losses = field(default_factory=Losses)
    losses: Losses = field(default_factory=Losses)
    """Up to the end of the last turn."""


@dataclass(frozen=True)
class Ending:
    winners: tuple[int, ...]
    reason: str
    out: tuple[int, ...] = ()


@dataclass
class State:
    forces: list[Force]
    owners: dict[Hex, int]
    """Of the cities that aren't neutral."""
    weather: list[Weather]
    turn: int = 1
    letter: Letter = "a"
    initiative: int = 0
    attacked: list[Hex] = field(default_factory=list)
    """The hexes attacked in this phase."""
    handovers: int = 0
    """How often the move has passed from one seat to the other."""
    turn_just_ended: bool = False
    ending: Ending | None = None

    @property
    def actor(self) -> int:
        return self.initiative if self.letter in WITH_THE_INITIATIVE else 1 - self.initiative
