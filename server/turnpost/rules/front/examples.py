"""Orders to show as help."""

from collections.abc import Iterable, Iterator

from turnpost.rules.front.orders import (
    AssignReserve,
    Attack,
    EndPhase,
    Mission,
    Move,
    Order,
    Place,
    Replace,
)
from turnpost.rules.front.tables import Arm
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.view import OwnUnit, View
from turnpost.rules.hexes.geometry import Hex

IN_THE_TUTORIAL = (
    "move 1st Infantry -> 0705",
    "attack 0805 with 1st Armour, 1st Infantry advance 2",
    "fly 1st Bombers: bomb 0805",
    "sail Convoy: transport 0902 with Marines",
    "assign Heavy Guns to 1st Armour",
    "replace 2 steps in 2nd Infantry",
    "place 4th Infantry at Westport",
    "end phase",
)


def to_try(theatre: Theatre, view: View) -> Iterator[Iterable[Order]]:
    units = sorted(view.units, key=lambda unit: not unit.attack)
    yield (Move(unit=unit.id, to=to) for unit in units for to in _ways(theatre, unit)[-1:])
    yield (
        Attack(at=at, units=[one.id for one in units if at in one.targets][:2])
        for unit in units
        for at in unit.targets
    )
    if view.phase == "deploy":
        yield _missions(theatre, view, "air")
        yield _missions(theatre, view, "naval")
        yield (Replace(unit=unit.id) for unit in units if unit.strength < unit.full)
        yield (Place(unit=unit.id, at=at) for unit in view.reinforcements for at in unit.places)
    yield (
        AssignReserve(unit=reserve.id, to=unit.id)
        for reserve in units
        if reserve.reserve and not reserve.assigned_to
        for unit in units
        if not unit.reserve and unit.hq == reserve.hq and unit.in_command
    )
    yield [EndPhase()]


def _ways(theatre: Theatre, unit: OwnUnit) -> list[Hex]:
    """A very large army's view lists no reach."""
    return list(theatre.grid.adjacent[unit.at or 0]) if unit.reach is None else unit.reach


def _missions(theatre: Theatre, view: View, arm: Arm) -> Iterator[Order]:
    """At an enemy in sight or, failing that, at the unit's own hex."""
    enemies = [enemy.at for enemy in view.contacts[:1]]
    for unit in view.units:
        if unit.arm == arm and unit.at and not unit.mission:
            for at in (*enemies, unit.at):
                for mission in theatre.scenario.kinds[unit.kind].missions:
                    yield Mission(unit=unit.id, mission=mission, at=at)
