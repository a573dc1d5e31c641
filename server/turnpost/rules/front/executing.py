"""Carrying out a list of orders that passed the check."""

from collections.abc import Sequence

from turnpost.rules.front import checks, combat, orders, sequence, viewing
from turnpost.rules.front.marching import March
from turnpost.rules.front.war import War
from turnpost.rules.hexes.geometry import distance, hex_name


def execute(war: War, side: int, given: Sequence[orders.Order]) -> None:
    """Combat orders that follow the moves are played all as planned, or not at all."""
    end = given.index(orders.EndPhase()) + 1 if orders.EndPhase() in given else len(given)
    first, rest = given[:end], given[end:]
    _play_phase(war, side, first)
    if rest and (cause := _upset(war, side, first, rest)):
        war.confide("combat_put_off", side, why=cause)
    else:
        _play_phase(war, side, rest)


def _upset(
    war: War, side: int, moves: Sequence[orders.Order], fights: Sequence[orders.Order]
) -> str | None:
    """Why the combat orders no longer fit, as far as their side can see."""
    units = war.state.forces[side].units
    goals = {order.unit: order.to for order in moves if isinstance(order, orders.Move)}
    attackers = (n for order in fights if isinstance(order, orders.Attack) for n in order.units)
    for number in attackers:
        if number in goals and units[number].at != goals[number]:
            return f"{war.name(units[number])} didn't reach {hex_name(goals[number])}"
    problems = checks.check(war.theatre, viewing.view(war, side), fights)
    return problems[0].message if problems else None


def _play_phase(war: War, side: int, given: Sequence[orders.Order]) -> None:
    units = war.state.forces[side].units
    march = None
    for order in given:
        match order:
            case orders.Move():
                march = march or March(war, side)
                march.move(units[order.unit], order.to)
            case orders.Attack():
                combat.attack(war, side, order)
            case orders.Mission():
                _brief(war, side, order)
            case orders.AssignReserve():
                _assign_reserve(war, side, order)
            case orders.Replace():
                _replace(war, side, order)
            case orders.Place():
                _place(war, side, order)
            case orders.EndPhase():
                sequence.end_phase(war)


def _brief(war: War, side: int, order: orders.Mission) -> None:
    unit = war.state.forces[side].units[order.unit]
    unit.mission, unit.target, unit.cargo = order.mission, order.at, list(order.cargo)
    war.confide("mission", side, unit=war.name(unit), mission=order.mission, at=hex_name(order.at))


def _assign_reserve(war: War, side: int, order: orders.AssignReserve) -> None:
    """Earlier orders of the list may have left the unit out of range, or destroyed it."""
    units, name = war.state.forces[side].units, war.theatre.rosters[side][order.unit].name
    reserve, host = units.get(order.unit), units.get(order.to)
    hq = reserve and war.hq(reserve)
    if reserve and host and hq and distance(hq.at, host.at) <= war.house.command_range:
        reserve.assigned_to = host.id
        war.confide("reserve_assigned", side, unit=name, to=war.name(host))
    else:
        war.confide("order_lapsed", side, unit=name)


def _replace(war: War, side: int, order: orders.Replace) -> None:
    force = war.state.forces[side]
    unit = force.units[order.unit]
    unit.strength += order.steps
    force.replacements -= order.steps * war.kind(unit).cost
    war.confide("replaced", side, unit=war.name(unit), steps=order.steps, strength=unit.strength)


def _place(war: War, side: int, order: orders.Place) -> None:
    war.state.forces[side].placed[order.unit] = order.at
    war.confide(
        "placed", side, unit=war.theatre.rosters[side][order.unit].name, at=hex_name(order.at)
    )
