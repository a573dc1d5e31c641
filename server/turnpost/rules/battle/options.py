"""The factions, and the house rules."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from turnpost.engine import Count, Model, Name, fold

MAX_FACTIONS = 100
MAX_UNITS = 2000

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")

Score = Annotated[int, Field(strict=True, ge=-(10**6), le=10**6)]


class Unit(Model):
    name: Name
    offense: Score
    """Counts towards the mean offence of its side."""
    defense: Score
    """Added to its casualty rolls."""
    ht: Annotated[Count, Field(ge=1)]
    """The hits that destroy it."""


class Faction(Model):
    name: Name
    order_skill: Score = 0
    """The Order skill of its commander."""
    characters: Count = 0
    """How many characters it brings."""
    units: list[Unit] = Field(max_length=MAX_UNITS)


def _faction(name: str, skill: int, characters: int, *units: tuple[str, int, int, int]) -> Any:
    listed = [dict(zip(Unit.model_fields, unit, strict=True)) for unit in units]
    return {"name": name, "order_skill": skill, "characters": characters, "units": listed}


EXAMPLE_FACTIONS = [
    _faction("Reavers", 3, 2, ("Axemen", 5, 2, 3), ("Raiders", 4, 1, 2), ("Slingers", 3, 0, 2)),
    _faction("Wardens", 4, 1, ("Pikemen", 3, 5, 3), ("Archers", 4, 1, 2), ("Knights", 6, 4, 3)),
    _faction("Hill Clans", 1, 1, ("Scouts", 2, 2, 1), ("Spearmen", 3, 3, 2)),
]


class Options(Model):
    factions: list[Faction] = Field(
        EXAMPLE_FACTIONS, min_length=2, max_length=MAX_FACTIONS, validate_default=True
    )
    """Everyone who may take the field."""
    mean_rounding: Literal["down", "nearest", "up"] = "down"
    """How a side's mean offence becomes a whole number."""
    unit_bonus: Count = 2
    """For the side with more units."""
    character_bonus: Count = 2
    """For the side with more characters."""
    tie_victor: Side | None = None
    """Who wins a round at equal strength; by default, nobody."""
    check_target: Score = 10
    """What a unit's d20 and defence must reach."""
    loser_check_target: Score = 15
    """The same, for the side that lost the round."""
    failure_hits: Count = 1
    """What a failed check costs."""
    bad_failure_margin: Count = 10
    """Failing by this much or more is a bad failure."""
    bad_failure_hits: Count = 2
    """What a bad failure costs."""
    spent_units_fight: bool = False
    """Whether a unit whose hits have reached its Ht still adds to its side."""

    @field_validator("factions")
    @classmethod
    def _playable(cls, factions: list[Faction]) -> list[Faction]:
        names = [fold(faction.name) for faction in factions]
        for number, faction in enumerate(factions):
            if names[number] in names[:number]:
                raise ValueError(f"two factions are called {faction.name!r}")
        if sum(len(faction.units) for faction in factions) > MAX_UNITS:
            raise ValueError(f"the factions may have at most {MAX_UNITS} units in all")
        return factions
