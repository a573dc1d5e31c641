"""The starting forces, and the reinforcements and withdrawals that the scenario dates."""

from datetime import date

from turnpost.rules.front.state import NOWHERE, Force, State, Unit
from turnpost.rules.front.theatre import SIDES, Formation, Theatre
from turnpost.rules.front.war import Position, War
from turnpost.rules.hexes.geometry import Hex, distance, hex_name


def starting_state(theatre: Theatre) -> State:
    return State(
        forces=[_starting_force(theatre, side) for side in SIDES],
        owners=theatre.first_owners(),
        weather=[zone.weather for zone in theatre.scenario.zones],
    )


def _starting_force(theatre: Theatre, side: int) -> Force:
    roster = theatre.rosters[side]
    # A reserve comes no sooner than its HQ.
    late = {one.id for one in roster.values() if one.entry.arrives}
    late |= {reserve for number in late for reserve in roster[number].reserves}
    units = {
        one.id: _raised(one, side, one.entry.at or NOWHERE)
        for one in roster.values()
        if one.id not in late
    }
    return Force(units, sorted(late), theatre.scenario.sides[side].replacements)


def _raised(formation: Formation, side: int, at: Hex) -> Unit:
    entry, base = formation.entry, at if formation.kind.arm == "air" else NOWHERE
    return Unit(formation.id, entry.strength, entry.tem, side, at, base=base)


def is_due(position: Position, day: date | None) -> bool:
    return day is not None and position.scenario.turn_of(day) <= position.state.turn


def arrival_date(position: Position, side: int, formation: Formation) -> date:
    days = [position.scenario.start, formation.entry.arrives]
    if formation.entry.reserve and formation.hq:
        days.append(position.theatre.rosters[side][formation.hq].entry.arrives)
    return max(filter(None, days))


def entry_hexes(position: Position, side: int, formation: Formation) -> list[Hex]:
    """Where a reinforcement may be placed, its own entry hex first. It reveals nothing hidden."""
    theatre, owners, kind = position.theatre, position.state.owners, formation.kind
    entry = formation.entry.at
    if entry is None:
        return []
    bases = position.bases(side, kind)
    if kind.arm == "ground":
        near = [at for at in bases if distance(at, entry) <= theatre.house.entry_range]
        choices = [entry, *near, *theatre.scenario.sides[side].supply]
        choices = [
            at for at in choices if owners.get(at) != 1 - side and theatre.can_stand(kind, at)
        ]
    else:
        choices = [entry, *bases] if entry in bases or theatre.terrain[entry].sea else bases
    return list(dict.fromkeys(choices))


def reinforcements(war: War) -> None:
    side = war.state.actor
    force, roster = war.state.forces[side], war.theatre.rosters[side]
    due = [roster[n] for n in force.to_come if is_due(war, arrival_date(war, side, roster[n]))]
    for formation in sorted(due, key=lambda one: one.entry.reserve):
        at = force.placed.get(formation.id) or formation.entry.at or NOWHERE
        if _can_enter(war, side, formation, at):
            war.enlist(_raised(formation, side, at))
            war.confide("reinforcement", side, unit=formation.name, at=hex_name(at) if at else None)
        elif at:
            war.confide("delayed", side, unit=formation.name, at=hex_name(at))
    waiting = {number for number in force.to_come if number not in force.units}
    # A reserve whose HQ has been destroyed has nowhere to go.
    lost_hqs = roster.keys() - waiting - force.units.keys()
    force.to_come = sorted(waiting.difference(*(roster[hq].reserves for hq in lost_hqs)))
    force.placed.clear()


def _can_enter(war: War, side: int, formation: Formation, at: Hex) -> bool:
    if formation.entry.reserve:
        return formation.hq in war.state.forces[side].units
    has_room = formation.kind.arm != "ground" or war.room(side, at) > 0
    return has_room and at in entry_hexes(war, side, formation)


def withdrawals(war: War) -> None:
    side = war.state.actor
    force, roster = war.state.forces[side], war.theatre.rosters[side]
    leaving = {one.id for one in roster.values() if is_due(war, one.entry.withdraws)}
    leaving |= {reserve for number in leaving for reserve in roster[number].reserves}
    for unit in war.living(side, sorted(leaving)):
        war.remove(unit)
        war.confide("withdrawal", side, unit=war.name(unit))
    force.to_come = [number for number in force.to_come if number not in leaving]
    for unit in force.units.values():
        if unit.assigned_to in leaving:
            unit.assigned_to = None
