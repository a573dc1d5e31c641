"""A whole scenario."""

from typing import Annotated, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from turnpost.engine import Model, Name
from turnpost.engine.colours import seat_colour
from turnpost.engine.models import Note
from turnpost.rules.hexes.geometry import HexRef
from turnpost.rules.hexes.rows import Rows
from turnpost.rules.regimes.scenario import tables
from turnpost.rules.regimes.scenario.forces import LocationSpec, RegimeSpec, UnitSpec
from turnpost.rules.regimes.scenario.script import CardSpec, EventSpec
from turnpost.rules.regimes.scenario.values import Change, Positive, Title

MEASURES = ("victory_points", "political_points", "hexes", "supply")
"""The series that `stats` can name, besides variables."""

Route = Annotated[list[HexRef], Field(min_length=2, max_length=50)]


class Scenario(Model):
    rules: Literal["regimes"]
    name: Name
    briefing: Note = ""
    last_round: Annotated[int, Field(strict=True, ge=1, le=200)] = 30
    """After it, the most victory points win."""
    victory_points: Positive | None = None
    """A regime that holds this many as a round begins, with its unter-regimes, has won."""
    rule_variables: tables.RuleVariables = tables.RuleVariables()
    map: Rows
    """One terrain symbol for each hex."""
    owners: Rows
    """One regime's symbol for each hex, or `.` for nobody's. Sea hexes are nobody's."""
    roads: list[Route] = Field([], max_length=200)
    """Each runs straight from one of its hexes to the next."""
    rails: list[Route] = Field([], max_length=200)
    terrain: list[tables.Terrain] = Field(tables.TERRAIN, min_length=1, max_length=40)
    troop_types: list[tables.TroopType] = Field(tables.TROOP_TYPES, min_length=1, max_length=30)
    regimes: list[RegimeSpec] = Field(min_length=2, max_length=12)
    """In the order of play."""
    locations: list[LocationSpec] = Field([], max_length=300)
    units: list[UnitSpec] = Field([], max_length=1000)
    variables: dict[Title, Change] = Field(default_factory=dict, max_length=200)
    """The events' variables, with their first values."""
    stats: list[Title] = Field([], max_length=8)
    """Series to record: victory_points, political_points, hexes, supply, or a variable."""
    events: list[EventSpec] = Field([], max_length=300)
    cards: list[CardSpec] = Field([], max_length=100)
    chapters: SkipJsonSchema[dict[str, "Scenario"]] = Field(default_factory=dict, max_length=10)
    """The scenarios that a campaign room leads to, put in when it is read."""

    @property
    def is_campaign_room(self) -> bool:
        return bool(self.chapters)

    @property
    def playable(self) -> list[int]:
        return [number for number, regime in enumerate(self.regimes) if regime.playable]

    def colour(self, regime: int) -> str:
        return self.regimes[regime].colour or seat_colour(regime)
