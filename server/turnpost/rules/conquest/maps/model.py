"""A map as the server stores it, and as the API and saves show it."""

from pydantic import ConfigDict, Field

from turnpost.engine import Model, Name

Spot = tuple[int, int]
"""A place on the map, from its top left corner."""


class Territory(Model):
    id: int
    name: Name
    neighbors: tuple[int, ...]
    """Where armies can go from here. A link may be one-way."""
    centre: Spot = (0, 0)
    """Where its armies are shown."""
    outline: tuple[tuple[Spot, ...], ...] = Field((), exclude_if=lambda rings: not rings)
    """A polygon for each piece of its land and each hole, to be filled by the even-odd rule.
    Without any, it is drawn as a disc."""


class Bonus(Model):
    id: int
    name: Name
    value: int
    territories: tuple[int, ...]


class Map(Model):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    name: Name
    territories: tuple[Territory, ...]
    bonuses: tuple[Bonus, ...] = ()
    width: int = 1200
    height: int = 800
    routes: tuple[tuple[Spot, ...], ...] = Field((), exclude_if=lambda lines: not lines)
    """Lines for the links that outlines don't show, such as those across a sea. Between discs,
    for those that aren't one straight line, from centre to centre. A link that leaves the map is
    two lines in a row, each ending at an edge."""
    credit: str = Field("", exclude_if=lambda text: not text)
    """Whose data the map is made from, if known."""
