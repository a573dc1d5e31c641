"""Scripted events and action cards. They are data: a moment, conditions and effects.

Wherever `regime` may be left out, it is the regime that the event runs for.
"""

from typing import Annotated, Literal

from pydantic import Field

from turnpost.engine import Model
from turnpost.engine.models import Note
from turnpost.rules.hexes.geometry import HexRef
from turnpost.rules.regimes.scenario.forces import Troops, UnitSpec
from turnpost.rules.regimes.scenario.values import Amount, Change, Percent, Radius, Stance, Title

Moment = Literal[
    "start_of_game",
    "close_turn",
    "round",
    "early_turn",
    "late_turn",
    "early_open_turn",
    "late_open_turn",
    "after_ai_init",
]


class Test(Model):
    negated: bool = Field(False, alias="not")
    """The condition holds when the test fails."""


class Range(Test):
    at_least: Change | None = None
    at_most: Change | None = None


class RoundIs(Range):
    type: Literal["round"]


class VariableIs(Range):
    type: Literal["variable"]
    variable: Title


class PointsAre(Range):
    type: Literal["points"]
    regime: Title | None = None


class Holds(Test):
    type: Literal["holds"]
    at: HexRef
    regime: Title | None = None


class HasUnit(Test):
    type: Literal["has_unit"]
    unit: Title
    regime: Title | None = None


class RelationIs(Test):
    type: Literal["relation"]
    other: Title
    stance: Stance
    regime: Title | None = None


class IsAsleep(Test):
    type: Literal["asleep"]
    regime: Title | None = None


class Chance(Test):
    type: Literal["chance"]
    percent: Percent


Condition = Annotated[
    RoundIs | VariableIs | PointsAre | Holds | HasUnit | RelationIs | IsAsleep | Chance,
    Field(discriminator="type"),
]


class ForRegime(Model):
    regime: Title | None = None


class Message(ForRegime):
    type: Literal["message"]
    text: Annotated[Note, Field(min_length=1)]
    everyone: bool = False


class SetVariable(Model):
    type: Literal["variable"]
    variable: Title
    set: Change | None = None
    add: Change = 0


class AddPoints(ForRegime):
    type: Literal["points"]
    add: Change


class RaiseUnit(UnitSpec):
    """On its hex or, if others stand there, on a free one at most two away."""

    type: Literal["raise"]
    regime: Title | None = None  # type: ignore[assignment]
    at: HexRef | None = None  # type: ignore[assignment]
    """By default, the card's hex."""


class ForUnit(ForRegime):
    unit: Title | None = None
    """By default, the card's unit."""


class Disband(ForUnit):
    type: Literal["disband"]


class Bolster(ForUnit):
    type: Literal["bolster"]
    troops: Troops = Field(default_factory=dict)
    supply: Amount = 0
    readiness: Change = 0
    morale: Change = 0
    experience: Change = 0
    entrenchment: Change = 0


class ForHex(ForRegime):
    at: HexRef | None = None
    """By default, the card's hex."""


class Strike(ForHex):
    """Hits the regime's enemies on a hex, and their location there."""

    type: Literal["strike"]
    percent: Percent


class Scout(ForHex):
    type: Literal["scout"]
    radius: Radius = 1


class SetOwner(ForHex):
    """Gives the regime every land hex in the radius on which no stranger stands."""

    type: Literal["owner"]
    radius: Radius = 0


class SetRelation(ForRegime):
    type: Literal["relation"]
    other: Title
    stance: Stance


class SetSleep(ForRegime):
    type: Literal["sleep", "wake"]


class GiveCard(ForRegime):
    type: Literal["card"]
    card: Title


class Victory(ForRegime):
    type: Literal["victory"]


class Fire(Model):
    type: Literal["fire"]
    event: Title


Effect = Annotated[
    Message
    | SetVariable
    | AddPoints
    | RaiseUnit
    | Disband
    | Bolster
    | Strike
    | Scout
    | SetOwner
    | SetRelation
    | SetSleep
    | GiveCard
    | Victory
    | Fire,
    Field(discriminator="type"),
]


class EventSpec(Model):
    name: Title
    moment: Moment | None = None
    """Without one, it runs only when a card or another event fires it."""
    regime: Title | None = None
    """At its moment, it runs only for this regime."""
    repeat: Literal["never", "each_regime", "always"] = "never"
    """At its moment it runs once, once for each regime, or every time."""
    conditions: list[Condition] = Field([], max_length=10)
    effects: list[Effect] = Field(min_length=1, max_length=100)


class CardSpec(Model):
    name: Title
    text: Note = ""
    cost: Amount = 0
    """Political points."""
    target: Literal["hex", "own_hex", "unit"] | None = None
    """What its player chooses: any hex, one of their own, or one of their units."""
    event: Title | None = None
    """The event that it fires."""
    leads_to: Title | None = None
    """In place of an event: the built-in scenario that it starts. This makes a campaign room."""
    regimes: list[Title] = Field([], max_length=12)
    """Who is dealt it. By default, everyone."""
    conditions: list[Condition] = Field([], max_length=10)
    deck: bool = True
    """If false, it is never dealt, only given by an event."""
    once: bool = False
    """A regime that has played it isn't dealt it again."""
    automatic: bool = False
    """It plays itself as soon as it is dealt and can be paid for."""
