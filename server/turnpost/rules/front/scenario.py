"""A scenario, as its author writes it."""

from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from turnpost.engine import Model, Name, explained
from turnpost.engine.models import Note
from turnpost.rules.front import tables
from turnpost.rules.front.tables import (
    Column,
    HouseRules,
    Kind,
    Positive,
    Small,
    Terrain,
    Weather,
    WeatherEffect,
)
from turnpost.rules.hexes.geometry import HexRef
from turnpost.rules.hexes.rows import Rows

MAX_UNITS = 10_000
ZONES = 5

Points = Annotated[int, Field(strict=True, ge=0, le=1_000_000)]
Hexes = Annotated[list[HexRef], Field(fail_fast=True)]
Symbol = Annotated[
    str, StringConstraints(pattern=r"^\S$"), explained("must be one character, not a space")
]


class Side(Model):
    name: Name
    supply: Annotated[Hexes, Field(min_length=1, max_length=1000)]
    """Its permanent supply sources."""
    replacements: Points = 0
    """Points that it gets each turn."""
    victory: Points | None = None
    """The city points that it must hold at the end to win. Left out: 60% of them all."""


class City(Model):
    name: Name
    at: HexRef
    owner: Name | None = None
    """A side's name. Left out: neutral."""
    points: Small = 1
    port: bool = False
    airfield: bool = True


class River(Model):
    name: Name
    bank: Hexes = Field([])
    """Waypoints, joined by straight lines. The river is on the right of one who walks them."""
    hexsides: list[tuple[HexRef, HexRef]] = Field([], fail_fast=True)
    """Pairs of neighbouring hexes that it runs between."""


class Season(Model):
    months: Annotated[list[Annotated[Positive, Field(le=12)]], Field(max_length=12)] = Field([])
    """From 1, January. Left out: all year."""
    chances: dict[Annotated[Weather, tables.ANY_CASE], Small]
    """The weight of each kind of weather."""


class Zone(Model):
    name: Name
    weather: Annotated[Weather, tables.ANY_CASE] = "clear"
    """In the first turn."""
    climate: Annotated[list[Season], Field(max_length=12)] = Field(
        [Season(chances={"clear": 6, "rain": 3, "mud": 1})]
    )
    """The first season that has the month applies. With none, the weather is clear."""


class Entry(Model):
    """A unit in the order of battle."""

    name: Name
    side: Name
    kind: Name
    strength: Positive
    """In steps."""
    full: Positive | None = None
    """The strength that replacements can bring it to. Left out: `strength`."""
    tem: Annotated[Positive, Field(le=tables.MAX_TEM)] = 5
    """Training, experience and morale."""
    at: HexRef | None = None
    """Where it starts or enters. A reserve has no hex."""
    hq: Name | None = None
    reserve: bool = False
    """It travels with its HQ, which assigns it to a unit for a turn."""
    arrives: date | None = None
    withdraws: date | None = None


class Scenario(Model):
    rules: Literal["front"]
    name: Name
    briefing: Note = ""
    """Shown to both sides."""
    start: Annotated[date, Field(lt=date(9000, 1, 1))]
    turns: Annotated[int, Field(strict=True, ge=1, le=520)]
    """A turn is a week."""
    map: Rows
    """A terrain symbol for each hex."""
    zone_map: Rows | None = None
    """A weather zone, 1 to 5, for each hex. Left out: five bands from north to south."""
    sides: Annotated[list[Side], Field(min_length=2, max_length=2)]
    """The first starts with the initiative."""
    cities: Annotated[list[City], Field(min_length=1, max_length=2000)]
    rivers: Annotated[list[River], Field(max_length=1000)] = Field([])
    rails: Annotated[list[Annotated[Hexes, Field(min_length=2)]], Field(max_length=2000)] = Field(
        []
    )
    """Each line's waypoints, joined by straight lines."""
    zones: Annotated[list[Zone], Field(min_length=ZONES, max_length=ZONES)] = Field(
        [Zone(name=name) for name in ("Far north", "North", "Centre", "South", "Far south")]
    )
    units: Annotated[list[Entry], Field(max_length=MAX_UNITS)] = Field([])
    terrain: Annotated[
        dict[Symbol, Terrain], Field(max_length=100), tables.laid_over(tables.TERRAIN)
    ] = tables.TERRAIN
    kinds: Annotated[dict[Name, Kind], Field(max_length=200), tables.laid_over(tables.KINDS)] = (
        tables.KINDS
    )
    weather: Annotated[dict[Weather, WeatherEffect], tables.laid_over(tables.WEATHER)] = Field(
        default={}, validate_default=True
    )
    combat: Annotated[list[Column], Field(min_length=1, max_length=30)] = tables.COMBAT
    """From the worst odds to the best."""
    house: HouseRules = HouseRules()

    def date_of(self, turn: int) -> date:
        return self.start + timedelta(weeks=turn - 1)

    def turn_of(self, day: date) -> int:
        return (day - self.start).days // 7 + 1

    @property
    def city_points(self) -> int:
        return sum(city.points for city in self.cities)

    def points_to_win(self, side: int) -> int:
        given = self.sides[side].victory
        return max(1, -(-self.city_points * 3 // 5)) if given is None else given
