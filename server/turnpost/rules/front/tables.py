"""The house rules as data. A scenario may change any of these figures."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from turnpost.engine import Model, Name, explained

Arm = Literal["ground", "air", "naval"]
Weather = Literal["clear", "rain", "mud", "snow", "storm"]
MissionName = Literal[
    "patrol",
    "hunt_aircraft",
    "hunt_ships",
    "bomb",
    "support",
    "recon",
    "supply",
    "rebase",
    "fire_support",
    "transport",
    "return_to_port",
]

MISSIONS: dict[Arm, tuple[MissionName, ...]] = {
    "ground": (),
    "air": (
        "patrol",
        "hunt_aircraft",
        "hunt_ships",
        "bomb",
        "support",
        "recon",
        "supply",
        "rebase",
    ),
    "naval": ("patrol", "supply", "fire_support", "transport", "return_to_port"),
}
MAX_TEM = 9
MAX_GROUND_MOVES = 20
TURNS_TO_FATIGUE = 5

Small = Annotated[int, Field(strict=True, ge=0, le=99)]
Positive = Annotated[int, Field(strict=True, ge=1, le=99)]
Percent = Annotated[int, Field(strict=True, ge=0, le=1000)]
Radius = Annotated[int, Field(strict=True, ge=0, le=8)]

ANY_CASE = BeforeValidator(
    lambda word: "_".join(word.lower().split()) if isinstance(word, str) else word
)
"""For a fixed word in a scenario, such as `Hunt ships` for `hunt_ships`."""


class Terrain(Model):
    name: Name = "terrain"
    foot: Small = 1
    """Movement points to enter on foot; 0 where that can't be done."""
    motor: Small = 1
    """The same for motorised units and supply trucks."""
    defence: Annotated[Percent, Field(ge=10)] = 100
    """Percent of their usual value that defenders have here."""
    sea: bool = False
    colour: Annotated[
        str,
        StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$"),
        explained("must be a colour, such as #ece7cf"),
    ] = "#ece7cf"


class Kind(Model):
    """A kind of unit. Its combat factors count once for each step of strength."""

    arm: Annotated[Arm, ANY_CASE] = "ground"
    symbol: Annotated[Name, StringConstraints(max_length=3)] = "?"
    """What its counter shows."""
    attack: Small = 0
    """Against ground units: in an attack, in bombing and in support."""
    defence: Small = 0
    air: Small = 0
    """Against aircraft."""
    naval: Small = 0
    """Against ships."""
    moves: Annotated[Small, Field(le=60)] = 4
    """Movement points a turn or, for aircraft and ships, the range in hexes."""
    motorised: bool = False
    hq: bool = False
    """It commands units and holds reserves, and has no zone of control."""
    missions: Annotated[list[Annotated[MissionName, ANY_CASE]], Field(max_length=11)] = Field([])
    carries: Small = 0
    """Steps of ground units that each step of a ship can transport."""
    cost: Positive = 1
    """Replacement points for one step."""


class WeatherEffect(Model):
    move: Small = 0
    """Extra movement points for each hex entered."""
    attack: Percent = 100
    """Percent of their usual value that ground attacks have."""
    air: Percent = 100
    """The same for aircraft. At 0 they can't fly."""


class Result(NamedTuple):
    attacker_loses: int
    defender_loses: int
    retreat: bool


def read_result(written: str) -> Result:
    match = re.fullmatch(r"(\d\d?)/(\d\d?)(R?)", written.replace(" ", "").upper())
    if match is None:
        raise ValueError("write the attacker's loss, the defender's and R for a retreat: '1/2R'")
    return Result(int(match[1]), int(match[2]), bool(match[3]))


def _readable(written: str) -> str:
    read_result(written)
    return written


class Column(Model):
    """A column of the combat table."""

    odds: Annotated[int, Field(strict=True, ge=1, le=10_000)]
    """It applies from this attack value, as a percent of the defence."""
    results: Annotated[
        list[Annotated[str, AfterValidator(_readable)]], Field(min_length=1, max_length=20)
    ]
    """One for each face of the die."""


class HouseRules(Model):
    stacking: Annotated[Positive, Field(le=9)] = 3
    """The most ground units in a hex."""
    sight: Annotated[Radius, Field(ge=2)] = 2
    """How far ground units, ships and cities see."""
    recon_radius: Radius = 4
    patrol_radius: Radius = 2
    hunt_radius: Radius = 4
    support_radius: Radius = 2
    naval_radius: Radius = 3
    """Ships at sea this close to each other fight."""
    command_range: Small = 6
    command_bonus: Percent = 20
    """Percent added to a unit's values within range of its HQ."""
    entry_range: Small = 8
    """Ground reinforcements may be placed in a friendly city this near to their entry hex."""
    river_cost: Small = 1
    """Extra movement points to cross a river."""
    river_attack: Percent = 60
    """Percent of their usual value that attackers have across a river."""
    city_defence: Annotated[Percent, Field(ge=10)] = 150
    """The least percent of their usual value that defenders have in a city."""
    trapped_loss: Small = 2
    """Steps lost by a stack that must retreat and can't."""
    hit_chance: Annotated[Percent, Field(le=100)] = 8
    """Percent chance that a point of air or naval fire takes a step."""
    supply_range: Small = 9
    """In truck movement points."""
    unsupplied_attack: Percent = 50
    """Percent of its attack that a unit keeps out of supply. The next two are alike."""
    unsupplied_defence: Percent = 75
    unsupplied_moves: Annotated[Percent, Field(le=100)] = 50
    attrition: Small = 1
    """Steps lost in each turn out of supply after the first."""
    battles_per_tem: Positive = 4


TERRAIN = {
    ".": Terrain(name="clear"),
    "f": Terrain(name="forest", foot=2, motor=3, defence=130, colour="#a9c795"),
    "h": Terrain(name="hills", foot=2, motor=2, defence=150, colour="#d8c194"),
    "m": Terrain(name="mountains", foot=3, motor=6, defence=200, colour="#a8988a"),
    "s": Terrain(name="swamp", foot=3, motor=4, defence=130, colour="#b4cfc4"),
    "~": Terrain(name="sea", foot=0, motor=0, sea=True, colour="#c3dcec"),
}

KINDS = {
    "infantry": Kind(symbol="INF", attack=4, defence=4),
    "motorised": Kind(symbol="MOT", attack=5, defence=4, moves=7, motorised=True, cost=2),
    "armour": Kind(symbol="ARM", attack=8, defence=5, moves=7, motorised=True, cost=3),
    "artillery": Kind(symbol="ART", attack=6, defence=3, cost=2),
    "hq": Kind(symbol="HQ", defence=2, moves=6, motorised=True, hq=True, cost=2),
    "fighter": Kind(
        arm="air",
        symbol="FTR",
        attack=1,
        air=4,
        moves=12,
        cost=2,
        missions=["patrol", "hunt_aircraft", "support", "recon", "rebase"],
    ),
    "bomber": Kind(
        arm="air",
        symbol="BMR",
        attack=4,
        air=1,
        naval=4,
        moves=18,
        cost=3,
        missions=["bomb", "support", "hunt_ships", "recon", "rebase"],
    ),
    "scout plane": Kind(
        arm="air", symbol="SCT", air=1, moves=24, cost=2, missions=["recon", "rebase"]
    ),
    "transport plane": Kind(
        arm="air", symbol="TRP", moves=24, cost=2, missions=["supply", "rebase"]
    ),
    "warship": Kind(
        arm="naval",
        symbol="WAR",
        attack=4,
        air=2,
        naval=4,
        moves=20,
        cost=4,
        missions=["patrol", "fire_support", "return_to_port"],
    ),
    "transport ship": Kind(
        arm="naval",
        symbol="TRS",
        air=1,
        moves=20,
        carries=3,
        cost=2,
        missions=["supply", "transport", "return_to_port"],
    ),
}

WEATHER = {
    "clear": WeatherEffect(),
    "rain": WeatherEffect(attack=90, air=60),
    "mud": WeatherEffect(move=1, attack=70, air=80),
    "snow": WeatherEffect(move=1, attack=80, air=50),
    "storm": WeatherEffect(attack=80, air=0),
}

COMBAT = [
    Column(odds=odds, results=results.split())
    for odds, results in {
        50: "2/0  2/0  2/0  1/0  1/0  1/1",
        100: "2/0  2/1  1/0  1/1  1/1  1/1R",
        150: "2/1  1/0  1/1  1/1  1/1R 0/1R",
        200: "1/0  1/1  1/1  1/2R 0/1R 0/2R",
        300: "1/1  1/2  1/2R 0/2R 0/2R 0/3R",
        400: "1/2  1/2R 0/2R 0/3R 0/3R 0/4R",
        600: "0/2R 0/3R 0/3R 0/4R 0/4R 0/5R",
    }.items()
]


def laid_over(defaults: Mapping[str, Model]) -> BeforeValidator:
    """A scenario's table adds rows to the standard one, and changes only the figures it gives."""

    def merge(given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        table = {key: row.model_dump() for key, row in defaults.items()}
        for key, row in given.items():
            table[key] = table.get(key, {}) | row if isinstance(row, dict) else row
        return table

    return BeforeValidator(merge)
