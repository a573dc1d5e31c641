"""Rule variables, terrain and troop types, with the defaults that a scenario starts from."""

from typing import Annotated

from pydantic import AliasChoices, Field

from turnpost.engine import Model
from turnpost.rules.regimes.scenario.values import (
    Amount,
    Colour,
    Cost,
    Divisor,
    Percent,
    Positive,
    Rating,
    Symbol,
    Title,
    Way,
)


class Band(Model):
    within: Rating
    """Action points along the route."""
    percent: Percent
    """How much arrives."""


class RuleVariables(Model):
    auto_reinforce: bool = Field(True, validation_alias=AliasChoices("auto_reinforce", "337"))
    """Rule variable 337: HQs bring their units up to establishment."""
    conquer_neutral: bool = Field(True, validation_alias=AliasChoices("conquer_neutral", "79"))
    """Rule variable 79: neutral hexes on the border join the regime."""

    delivery: list[Band] = Field(
        [
            Band(within=100, percent=100),
            Band(within=150, percent=75),
            Band(within=200, percent=50),
            Band(within=250, percent=25),
        ],
        min_length=1,
        max_length=8,
    )
    """How much supply and production arrives, by distance. Beyond the last band, none does."""
    anti_supply_cap: Annotated[int, Field(strict=True, ge=0, le=10_000)] = 9000
    """The most enemy points that count along a route. Their root is the percentage lost."""
    supply_reserve: Rating = 100
    """What a unit stocks for later, in percent of its need."""
    occupied_output: Percent = 50
    """The output of a location that another regime began with."""
    repair: Percent = 10
    """The damage that a location mends in a turn."""

    readiness_starved: Percent = 20
    """Lost with no supply."""
    readiness_supplied: Percent = 10
    """Gained with all of the need met."""
    readiness_plenty: Percent = 30
    """Gained with half as much again."""
    morale_regain: Percent = 10
    """The share of its base that morale regains at full readiness."""
    training: Percent = 4
    """Experience a turn, at the full rate."""
    training_cap: Percent = 40
    """Training teaches nothing beyond this."""
    change_hq_readiness: Percent = 10
    """The readiness that a unit loses with a new HQ."""
    transfer_readiness: Percent = 50
    """The share of their readiness that troops keep when sent to another hex."""

    recon_fade: list[Percent] = Field([100, 100, 50, 25], min_length=1, max_length=6)
    """The share of a unit's recon that counts on its own hex, one hex away, and so on."""
    recon_seen: Divisor = 10
    """Recon, less the hide value, that shows that a unit is there."""
    recon_known: Divisor = 40
    """Recon, less the hide value, that shows its name and troops."""
    zoc_multiple: Divisor = 4
    """How many times the enemy's zone of control takes an empty hex."""

    road_foot: Cost = 20
    """A step along a road on foot."""
    road_motor: Cost = 10
    """A step along a road by motor, and of supply along a road or railway."""
    enemy_hex_penalty: Rating = 10
    """For entering a hex that the enemy held as the turn began."""
    contact_penalty: Rating = 10
    """For entering a hex beside a visible enemy."""

    battle_rounds: Annotated[int, Field(strict=True, ge=1, le=20)] = 10
    """The most rounds of one battle."""
    round_ap: Cost = 5
    """What each round costs every attacker."""
    round_losses: Percent = 3
    """Each side's losses in a round at even odds."""
    round_readiness: Percent = 3
    """The readiness that each round takes from everyone in it."""
    round_damage: Percent = 4
    """What each round does to a location."""
    quick_battle: Rating = 4
    """Rounds that leave no delay."""
    battle_delay: Rating = 5
    """The delay that each further round leaves on the hex."""
    battle_stack: Positive = 250
    """The weight that can attack one hex in a turn. Any more fights at half strength."""


class Terrain(Model):
    symbol: Symbol
    name: Title
    foot: Cost = 25
    """To enter it on foot."""
    motor: Cost = 20
    """To enter it by motor, and for supply."""
    sea: bool = False
    """Closed to units. Supply and transfers cross it from port to port."""
    defence: Rating = 0
    """Added to the defender's strength, in percent."""
    entrench: Rating = 30
    """The most entrenchment."""
    hide: Rating = 0
    colour: Colour = "#e9e4c9"


class TroopType(Model):
    name: Title
    cost: Positive = 10
    """Production points for one."""
    attack: Rating = 0
    defence: Divisor = 1
    upkeep: Rating = 1
    """The supply that one needs in a turn."""
    weight: Divisor = 1
    motor: bool = False
    """A unit moves by motor if all of its troops do."""
    entrench: Rating = 0
    """Entrenchment gained in a turn."""
    morale: Annotated[int, Field(strict=True, ge=1, le=100)] = 50
    """The base that morale returns to."""
    recon: Rating = 0
    hide: Rating = 0
    zoc: Rating = 0
    anti_supply: Rating = 0
    carries: dict[Way, Amount] = Field(default_factory=dict)
    """The weight that one can transfer in a turn, when it is with an HQ."""
    from_round: Divisor = 1
    """The first round in which it can be built."""


TERRAIN = [
    Terrain(symbol=".", name="plain"),
    Terrain(
        symbol="f", name="forest", foot=30, motor=40, defence=25, entrench=50, hide=20,
        colour="#aac794",
    ),
    Terrain(
        symbol="h", name="hills", foot=35, motor=35, defence=30, entrench=60, hide=10,
        colour="#d6bf91",
    ),
    Terrain(
        symbol="m", name="mountains", foot=60, motor=80, defence=70, entrench=80, hide=20,
        colour="#aca095",
    ),
    Terrain(
        symbol="s", name="swamp", foot=45, motor=70, defence=15, entrench=10, hide=10,
        colour="#b3c9bb",
    ),
    Terrain(symbol="~", name="sea", motor=10, sea=True, colour="#b9d7ea"),
]  # fmt: skip

TROOP_TYPES = [
    TroopType(name="rifles", attack=10, defence=12, entrench=15, recon=1, hide=5, zoc=1,
              anti_supply=1),
    TroopType(name="guns", cost=40, attack=50, defence=25, upkeep=3, weight=3, entrench=10, zoc=1),
    TroopType(name="scouts", cost=25, attack=12, defence=12, upkeep=2, weight=2, motor=True,
              entrench=5, recon=8, hide=15, zoc=2, anti_supply=6),
    TroopType(name="tanks", cost=80, attack=110, defence=70, upkeep=5, weight=5, motor=True,
              entrench=5, morale=65, recon=3, zoc=6, anti_supply=5),
    TroopType(name="trucks", cost=30, weight=2, motor=True, carries={"land": 10}),
    TroopType(name="trains", cost=100, upkeep=2, weight=10, carries={"rail": 50}),
    TroopType(name="ships", cost=100, upkeep=2, weight=10, carries={"sea": 50}),
]  # fmt: skip
