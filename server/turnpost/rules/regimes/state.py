"""Everything that moves. Regimes are numbered in the scenario's order."""

from dataclasses import dataclass, field, replace
from typing import Literal

from turnpost.rules.hexes.geometry import Hex, HexRef
from turnpost.rules.regimes.atlas import Owners
from turnpost.rules.regimes.scenario.values import SUPPLY, Stance, Way

Stage = Literal["loop", "begin", "orders", "campaign", "over"]
"""`loop` is between two regimes' turns, where the game waits for nobody."""
Cue = Literal["start_turn", "victory", "defeat"]


@dataclass
class Unit:
    name: str
    at: HexRef
    troops: dict[str, int]
    """Never empty."""
    establishment: dict[str, int]
    is_hq: bool
    hq: str | None
    supply: int
    readiness: int
    morale: int
    experience: int
    entrenchment: int
    ap: int = 0
    supplied: int = 100
    """The percentage of its need that was met at its last upkeep."""
    capacity: dict[Way, int] = field(default_factory=dict)
    """The weight that an HQ can still transfer this turn."""

    @property
    def size(self) -> int:
        return sum(self.troops.values())

    def copy(self) -> "Unit":
        return replace(
            self,
            troops=dict(self.troops),
            establishment=dict(self.establishment),
            capacity=dict(self.capacity),
        )


@dataclass
class Works:
    """What goes on at a location."""

    name: str
    at: HexRef
    produces: dict[str, int] = field(default_factory=lambda: {SUPPLY: 100})
    hq: str | None = None
    """None for the nearest."""
    damage: int = 0
    progress: dict[str, int] = field(default_factory=dict)
    """Production points towards the next one of each product."""
    waiting: dict[str, int] = field(default_factory=dict)
    """Made, but not yet delivered."""


@dataclass(frozen=True)
class TroopModel:
    """A regime's own version of a troop type."""

    name: str
    attack: int
    defence: int


@dataclass(frozen=True)
class Sighting:
    kind: str
    regime: str
    at: HexRef


@dataclass
class Regime:
    asleep: bool
    points: int
    stances: list[Stance]
    """Towards each regime. It is its own ally."""
    known: Owners
    """Each hex's owner when the regime last saw it."""
    units: dict[str, Unit] = field(default_factory=dict)
    defeated: bool = False
    models: dict[str, TroopModel] = field(default_factory=dict)
    recon: dict[Hex, int] = field(default_factory=dict)
    """The most that it has had on each hex this turn."""
    zoc: dict[Hex, int] = field(default_factory=dict)
    history: list[Sighting] = field(default_factory=list)
    taken: list[Hex] = field(default_factory=list)
    """Its hexes that the enemy held as its turn began."""
    delays: dict[Hex, int] = field(default_factory=dict)
    """Left by its long battles."""
    stacked: dict[Hex, int] = field(default_factory=dict)
    """The weight that has attacked each hex this turn."""
    hand: list[str] = field(default_factory=list)
    gifts: list[str] = field(default_factory=list)
    """Cards that events gave it, and that it hasn't played."""
    spent: list[str] = field(default_factory=list)
    stats: dict[str, list[int]] = field(default_factory=dict)
    """Each series has a value for each round."""
    sound: Cue | None = None


@dataclass
class State:
    chapter: str | None
    """The scenario that a campaign room led to."""
    regimes: list[Regime]
    owners: Owners
    works: dict[Hex, Works]
    variables: dict[str, int]
    left: list[int]
    """The seats that surrendered or were booted."""
    original: Owners = ""
    round: int = 0
    active: int = -1
    stage: Stage = "loop"
    lists: int = 0
    """The order lists played in this turn so far."""
    played_round: int = 0
    """The last round in which any regime was awake for its turn."""
    wards: list[int] = field(default_factory=list)
    """The unter-regimes whose upkeep is being run."""
    anti_supply: dict[Hex, int] = field(default_factory=dict)
    fired: dict[str, list[int]] = field(default_factory=dict)
    """The regimes for which each event that doesn't always repeat has run."""
    winners: list[int] = field(default_factory=list)
    verdict: str | None = None
    """Why the game is decided, once it is."""
