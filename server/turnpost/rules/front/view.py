"""What one seat knows."""

import datetime
from dataclasses import dataclass, field
from functools import cached_property

from turnpost.engine import NameIndex, Seat
from turnpost.rules.front.state import Letter, Losses, PhaseName
from turnpost.rules.front.tables import Arm, MissionName, Weather
from turnpost.rules.hexes.geometry import HexRef


@dataclass
class OwnUnit:
    id: int
    name: str
    kind: str
    arm: Arm
    at: HexRef | None
    """None for a reserve."""
    strength: int
    full: int
    tem: int
    attack: int
    """With TEM, command and supply counted, as in `defence`."""
    defence: int
    moves: int
    """Movement points left or, for aircraft and ships, the range."""
    has_moved: bool
    attacked: bool
    attack_run: int
    held: bool
    supplied: bool
    hq: int | None
    in_command: bool
    reserve: bool
    assigned_to: int | None
    mission: MissionName | None
    target: HexRef | None
    cargo: list[int]
    base: HexRef | None
    withdraws: datetime.date | None
    reach: list[HexRef] | None = field(default_factory=list)
    """Where it can move now. None in an army too large for that to be listed."""
    targets: list[HexRef] = field(default_factory=list)
    """The hexes that it can attack now."""


@dataclass(frozen=True)
class Contact:
    """An enemy unit in sight."""

    name: str
    kind: str
    arm: Arm
    at: HexRef
    strength: int


@dataclass(frozen=True)
class Reinforcement:
    id: int
    name: str
    kind: str
    strength: int
    arrives: datetime.date
    at: HexRef | None
    """Where it will enter. None for a reserve."""
    places: list[HexRef]
    """Where it can be placed now."""


@dataclass(frozen=True)
class CityHeld:
    name: str
    at: HexRef
    owner: Seat | None
    points: int


@dataclass(frozen=True)
class ZoneWeather:
    zone: str
    weather: Weather


@dataclass(frozen=True)
class Standing:
    seat: Seat
    side: str
    points: int
    to_win: int
    attacks: int
    """This turn."""


@dataclass(frozen=True)
class View:
    seat: Seat
    turn: int
    date: datetime.date
    phase: PhaseName | None
    """None once the game is over, like `letter` and `actor`."""
    letter: Letter | None
    actor: Seat | None
    initiative: Seat
    can_order: list[str]
    """The types of order that this seat can give now."""
    weather: list[ZoneWeather]
    sides: list[Standing]
    cities: list[CityHeld]
    replacements: int
    losses: Losses
    units: list[OwnUnit]
    reinforcements: list[Reinforcement]
    temporary_sources: list[HexRef]
    attacked: list[HexRef]
    contacts: list[Contact]
    sight: list[HexRef]
    winners: list[Seat]

    @cached_property
    def names(self) -> dict[int, str]:
        """Of the seat's own units, those to come too."""
        own: list[OwnUnit | Reinforcement] = [*self.units, *self.reinforcements]
        return {unit.id: unit.name for unit in own}

    @cached_property
    def unit_names(self) -> NameIndex[int]:
        return NameIndex("unit", ((name, number) for number, name in self.names.items()))
