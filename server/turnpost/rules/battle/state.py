"""The battle screen: as it is stored, and as it is shown."""

from dataclasses import dataclass, field

from turnpost.engine import Model, Seat
from turnpost.rules.battle.options import SIDES, Faction, Options, Side, Unit
from turnpost.rules.battle.orders import Stage, enabled

GM = 0


def blank() -> dict[Side, int | None]:
    return dict.fromkeys(SIDES)


@dataclass
class UnitState:
    number: int
    """Its place among its faction's units in the options."""
    hits: int = 0
    roll: int | None = None
    taken: int | None = None
    """The hits that this round's roll cost it."""


@dataclass
class FactionState:
    units: list[UnitState]
    side: Side | None = None


@dataclass
class State:
    factions: list[FactionState]
    stage: Stage = "setup"
    battle: int = 1
    round: int | None = None
    dice: dict[Side, int | None] = field(default_factory=blank)
    strength: dict[Side, int | None] = field(default_factory=blank)
    victor: Side | None = None
    news: bool = False
    """The last list fought a round or stopped a battle, so the watchers are to be told."""
    out: list[int] = field(default_factory=list)


class UnitView(Unit):
    hits: int
    roll: int | None
    taken: int | None


class FactionView(Model):
    name: str
    side: Side | None
    order_skill: int
    characters: int
    units: list[UnitView]


class View(Model):
    gm: Seat
    phase: Stage
    enabled: list[str]
    """Empty for a watcher."""
    battle: int
    round: int | None
    dice: dict[Side, int | None]
    strength: dict[Side, int | None]
    victor: Side | None
    factions: list[FactionView]


def view_of(options: Options, state: State, seat: int) -> View:
    sides = [faction.side for faction in state.factions]
    return View(
        gm=GM,
        phase=state.stage,
        enabled=enabled(state.stage, sides) if seat == GM else [],
        battle=state.battle,
        round=state.round,
        dice=state.dice,
        strength=state.strength,
        victor=state.victor,
        factions=list(map(_faction_view, options.factions, state.factions)),
    )


def _faction_view(card: Faction, faction: FactionState) -> FactionView:
    return FactionView(
        name=card.name,
        side=faction.side,
        order_skill=card.order_skill,
        characters=card.characters,
        units=[
            UnitView(
                **dict(card.units[unit.number]), hits=unit.hits, roll=unit.roll, taken=unit.taken
            )
            for unit in faction.units
        ],
    )
