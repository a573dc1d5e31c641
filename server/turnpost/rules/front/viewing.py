"""Making a seat's view of the position, through the fog."""

from copy import deepcopy

from turnpost.rules.front import schedule
from turnpost.rules.front.movement import Lines, Marcher, marches
from turnpost.rules.front.orders import ALLOWED
from turnpost.rules.front.sight import sight, spotted
from turnpost.rules.front.state import PHASES, Unit
from turnpost.rules.front.theatre import SIDES
from turnpost.rules.front.view import (
    CityHeld,
    Contact,
    OwnUnit,
    Reinforcement,
    Standing,
    View,
    ZoneWeather,
)
from turnpost.rules.front.war import Position

MAX_LISTED_REACHES = 300
"""With more units than this to move, listing where each can go would swamp the view."""


def view(position: Position, side: int) -> View:
    state, scenario, force = position.state, position.scenario, position.state.forces[side]
    in_sight = sight(position, side)
    enemies = spotted(position, side, in_sight)
    phase = None if state.ending else PHASES[state.letter]
    can_order = list(ALLOWED[phase]) if phase and state.actor == side else []
    units = [_own(position, unit) for unit in position.units(side=side)]
    if "move" in can_order:
        _add_reaches(position, units, position.lines(side, enemies))
    if "attack" in can_order:
        _add_targets(position, units, position.lines(side, enemies))
    return View(
        seat=side,
        turn=min(state.turn, scenario.turns),
        date=scenario.date_of(state.turn),
        phase=phase,
        letter=state.letter if phase else None,
        actor=state.actor if phase else None,
        initiative=state.initiative,
        can_order=can_order,
        weather=[
            ZoneWeather(zone.name, now)
            for zone, now in zip(scenario.zones, state.weather, strict=True)
        ],
        sides=[_standing(position, number) for number in SIDES],
        cities=[
            CityHeld(city.name, city.at, state.owners.get(city.at), city.points)
            for city in scenario.cities
        ],
        replacements=force.replacements,
        losses=deepcopy(force.losses),
        units=units,
        reinforcements=[
            _to_come(position, side, number, "place" in can_order) for number in force.to_come
        ],
        temporary_sources=list(force.temporary_sources),
        attacked=list(state.attacked),
        contacts=[_contact(position, unit) for unit in enemies],
        sight=sorted(in_sight),
        winners=list(state.ending.winners) if state.ending else [],
    )


def _standing(position: Position, side: int) -> Standing:
    scenario, attacks = position.scenario, position.state.forces[side].attacks
    return Standing(
        side,
        scenario.sides[side].name,
        position.points(side),
        scenario.points_to_win(side),
        attacks,
    )


def _contact(position: Position, unit: Unit) -> Contact:
    formation = position.formation(unit)
    return Contact(formation.name, formation.kind_name, formation.kind.arm, unit.at, unit.strength)


def _to_come(position: Position, side: int, number: int, deploying: bool) -> Reinforcement:
    formation = position.theatre.rosters[side][number]
    day = schedule.arrival_date(position, side, formation)
    can_place = deploying and schedule.is_due(position, day)
    return Reinforcement(
        id=number,
        name=formation.name,
        kind=formation.kind_name,
        strength=formation.entry.strength,
        arrives=day,
        at=position.state.forces[side].placed.get(number, formation.entry.at),
        places=schedule.entry_hexes(position, side, formation) if can_place else [],
    )


def _own(position: Position, unit: Unit) -> OwnUnit:
    formation = position.formation(unit)
    return OwnUnit(
        id=unit.id,
        name=formation.name,
        kind=formation.kind_name,
        arm=formation.kind.arm,
        at=unit.at or None,
        strength=unit.strength,
        full=formation.full,
        tem=unit.tem,
        attack=position.attack_value(unit),
        defence=position.defence_value(unit),
        moves=position.moves_left(unit),
        has_moved=unit.spent > 0,
        attacked=unit.attacked,
        attack_run=unit.attack_run,
        held=unit.held,
        supplied=not unit.cut_off,
        hq=formation.hq,
        in_command=position.in_command(unit),
        reserve=formation.entry.reserve,
        assigned_to=unit.assigned_to,
        mission=unit.mission,
        target=unit.target if unit.mission else None,
        cargo=list(unit.cargo),
        base=unit.base if formation.kind.arm == "air" else None,
        withdraws=formation.entry.withdraws,
    )


def _add_reaches(position: Position, units: list[OwnUnit], lines: Lines) -> None:
    movers = [(unit, unit.at) for unit in units if unit.arm == "ground" and unit.at and unit.moves]
    for unit, start in movers:
        if len(movers) > MAX_LISTED_REACHES:
            unit.reach = None
            continue
        marcher = Marcher(position.scenario.kinds[unit.kind], start, unit.moves, unit.has_moved)
        ways = marches(position.theatre, position.state.weather, lines, marcher)
        unit.reach = [
            at for at in ways.costs if at != start and lines.friends[at] < position.house.stacking
        ]


def _add_targets(position: Position, units: list[OwnUnit], lines: Lines) -> None:
    targets = lines.enemies.difference(position.state.attacked)
    for unit in units:
        kind = position.scenario.kinds[unit.kind]
        if unit.arm == "ground" and unit.at and kind.attack and not (unit.attacked or unit.held):
            unit.targets = [at for at in position.theatre.costs(kind)[unit.at] if at in targets]
