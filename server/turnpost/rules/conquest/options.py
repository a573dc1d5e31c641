"""What a host may choose."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, field_validator, model_validator

from turnpost.engine import Count, Model, Name, Seat
from turnpost.rules.conquest.fields import CARDS, CardName, Owner, Ref

Few = Annotated[int, Field(strict=True, ge=0, le=100)]
Several = Annotated[int, Field(strict=True, ge=1, le=100)]
Fog = Literal["none", "light", "normal", "dense", "heavy", "complete"]


class Card(Model):
    pieces: Several = 6
    """How many pieces make a card."""
    minimum: Few = 0
    """Pieces that a seat is sure to get for a turn in which it captured land."""
    weight: Few = 1
    """This card's share of the pieces that are drawn at random."""
    initial: Few = 0
    """Pieces that each seat starts with."""


class Reinforcement(Card):
    armies: Count = 5
    """Extra armies to deploy."""


class Blockade(Card):
    percent: Annotated[int, Field(strict=True, ge=0, le=10_000)] = 350
    """What the armies are multiplied by."""


class Lasting(Card):
    turns: Several = 2
    """How long it lasts."""


class Sanctions(Lasting):
    percent: Few = 50
    """The cut in income."""


def _unless_absent(**more: Any) -> Any:
    return Field(default=None, exclude_if=lambda value: value is None, **more)


class Cards(Model):
    """The cards that can be earned. `{}` gives a card its default settings."""

    reinforcement: Reinforcement | None = _unless_absent()
    order_priority: Card | None = _unless_absent()
    order_delay: Card | None = _unless_absent()
    blockade: Blockade | None = _unless_absent()
    emergency_blockade: Blockade | None = _unless_absent()
    airlift: Card | None = _unless_absent()
    gift: Card | None = _unless_absent()
    bomb: Card | None = _unless_absent()
    spy: Lasting | None = _unless_absent()
    reconnaissance: Lasting | None = _unless_absent()
    surveillance: Lasting | None = _unless_absent()
    diplomacy: Lasting | None = _unless_absent()
    sanctions: Sanctions | None = _unless_absent()

    def earned(self) -> dict[CardName, Card]:
        return {card: getattr(self, card) for card in CARDS if getattr(self, card)}

    def settings(self, card: CardName) -> Any:
        """A custom start may hand out a card that can't be earned; that one has the defaults."""
        return getattr(self, card) or getattr(_DEFAULT_CARDS, card)


_DEFAULT_CARDS = Cards.model_validate({card: {} for card in CARDS})


class Placement(Model):
    territory: Ref
    owner: Owner
    armies: Count


_DUEL_CARD = {"pieces": 7, "minimum": 1}

PRESETS: Mapping[str, Mapping[str, Any]] = {
    "strategic_1v1": {
        "distribution": "manual",
        "pickable": "warlords",
        "move_order": "cycle",
        "luck": 0,
        "rounding": "straight",
        "wastelands": 4,
        "cards": {
            "reinforcement": {"pieces": 4, "minimum": 1},
            "order_priority": _DUEL_CARD,
            "order_delay": _DUEL_CARD,
            "blockade": _DUEL_CARD,
        },
    },
    "beginner": {"fog": "none", "cards": {"reinforcement": {}}},
    "blitz": {"multi_attack": True, "fog": "light", "base_income": 10},
    "all_cards": {
        "move_order": "random",
        "luck": 0.25,
        "rounding": "weighted",
        "cards": {card: {"pieces": 2} for card in CARDS},
        "pieces_per_turn": 4,
        "hand_limit": 5,
    },
}


class Options(Model):
    model_config = ConfigDict(json_schema_extra={"examples": [{"fog": "light"}]})

    preset: Literal["strategic_1v1", "beginner", "blitz", "all_cards"] | None = None
    """A named set of options to start from. Any option given beside it wins."""
    map: Name = "world"
    """A map's id, or its name in the library."""
    move_order: Literal["random", "cycle", "no_luck_cycle"] = "cycle"
    """Shuffled each turn; shuffled once, then reversed each turn; or that, by who is fastest."""
    fog: Fog = "normal"
    """How much of other land a seat sees."""

    distribution: Literal["automatic", "manual"] = "automatic"
    """Whether starts are dealt or picked."""
    pickable: Literal["all", "warlords", "cities"] = "all"
    """Where starts may be: anywhere, one territory in each paying bonus, or all but one in each."""
    starts: Annotated[int, Field(strict=True, ge=1, le=1000)] = 3
    """Territories for each seat; fewer if the map is too small."""
    start_armies: Count = 4
    """Armies on each start."""
    unpicked_armies: Count = 4
    """Armies on a territory that could be picked, but wasn't."""
    neutral_armies: Count = 2
    """Armies on other neutral territories."""
    wastelands: Count = 0
    """How many neutral territories, at random, get more armies."""
    wasteland_armies: Count = 10
    """Armies on a wasteland."""

    base_income: Count = 5
    """Armies each turn, before bonuses."""
    luck: Annotated[float, Field(strict=True, ge=0, le=1)] = 0.0
    """How much of a fight is left to the dice, from 0 to 1."""
    rounding: Literal["straight", "weighted"] = "straight"
    """Kills are rounded to the nearest army, or up with the fraction as the chance."""
    attack_kill_rate: Several = 60
    """Defenders killed by 100 attackers."""
    defence_kill_rate: Few = 70
    """Attackers killed by 100 defenders."""
    guard: bool = True
    """One army must stay in each territory."""
    multi_attack: bool = False
    """Armies that capture may move on in the same turn."""
    attack_teammates: bool = False
    """Any move but a `transfer` attacks a teammate's land."""
    turn_limit: Annotated[int, Field(strict=True, ge=1, le=100_000)] = 500
    """After this turn the highest income wins, so a game ends even where nobody can be reached."""

    cards: Cards = Cards()
    pieces_per_turn: Few = 2
    """Card pieces for a turn with a capture, counting the cards' minimums."""
    hand_limit: Few | None = None
    """The most cards that a seat or team may keep."""

    position: list[Placement] | None = _unless_absent(max_length=100_000)
    """A custom start, in place of the distribution. Other territories are neutral."""
    hands: dict[Seat, dict[CardName, Few]] | None = _unless_absent()
    """Cards that seats start with."""
    custom_start: bool = Field(default=False, json_schema_extra={"readOnly": True})
    """Says that the host gave a position or hands, which stay secret."""

    @model_validator(mode="before")
    @classmethod
    def _start_from_preset(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("preset"), str):
            return {**PRESETS.get(given["preset"], {}), **given}
        return given

    @field_validator("cards", mode="before")
    @classmethod
    def _null_is_no_cards(cls, given: Any) -> Any:
        return {} if given is None else given

    @field_validator("wastelands", mode="before")
    @classmethod
    def _null_is_no_wastelands(cls, given: Any) -> Any:
        return 0 if given is None else given

    @field_validator("map", mode="before")
    @classmethod
    def _id_as_text(cls, given: Any) -> Any:
        return str(given) if type(given) is int else given
