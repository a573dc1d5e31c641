"""Regimes, their locations and their units, as a scenario sets them out."""

from typing import Annotated

from pydantic import Field

from turnpost.engine import Model
from turnpost.rules.hexes.geometry import HexRef
from turnpost.rules.regimes.scenario.values import (
    MAX_LINES,
    Amount,
    Colour,
    Divisor,
    Percent,
    Positive,
    Rating,
    Symbol,
    Title,
)

MAX_UNITS = 150
MAX_HQS = 15
"""Both for each regime."""

Troops = Annotated[dict[Title, Positive], Field(max_length=30)]


class Design(Model):
    """How a regime's own model differs from the troop type."""

    name: Title | None = None
    attack: Divisor = 100
    """In percent of the type's."""
    defence: Divisor = 100
    """In percent of the type's."""


class RegimeSpec(Model):
    name: Title
    symbol: Symbol
    """Marks its hexes in `owners`."""
    colour: Colour | None = None
    playable: bool = True
    """A seat may take it. The computer plays every regime that no seat does."""
    asleep: bool = False
    uber: Title | None = None
    """The regime that runs its upkeep, which makes this one an unter-regime."""
    allies: list[Title] = Field([], max_length=12)
    peace: list[Title] = Field([], max_length=12)
    """Two regimes are at war unless one lists the other here, or as an ally or its uber."""
    points: Amount = 0
    """Political points."""
    designs: dict[Title, Design] = Field(default_factory=dict, max_length=30)
    """By troop type."""


class LocationSpec(Model):
    name: Title
    at: HexRef
    output: Amount = 0
    """Production points a turn."""
    victory: Rating = 1
    """Victory points for its holder."""
    entrench: Rating = 20
    """Added to the terrain's cap."""
    port: bool = False
    damage: Percent = 0
    produces: dict[Title, Percent] = Field(default_factory=dict, max_length=MAX_LINES)
    """Shares of the output for `supply`, `political` or a troop type. By default, all supply."""
    hq: Title | None = None
    """Where it delivers. By default, to the nearest HQ."""


class UnitSpec(Model):
    name: Title
    regime: Title
    at: HexRef
    troops: Annotated[Troops, Field(min_length=1)]
    establishment: Troops | None = None
    """What auto-reinforcement brings it up to. By default, the troops that it starts with."""
    is_hq: bool = False
    hq: Title | None = None
    """Its HQ. By default an HQ has none, and any other unit has its regime's first."""
    supply: Amount = 0
    readiness: Percent = 100
    morale: Percent | None = None
    """By default, its troops' base."""
    experience: Percent = 10
    entrenchment: Rating = 0
