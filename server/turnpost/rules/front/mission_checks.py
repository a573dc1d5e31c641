"""Checking the missions of aircraft and ships."""

from turnpost.rules.front.movement import station, waters
from turnpost.rules.front.orders import Mission
from turnpost.rules.front.plan import Plan, need_rested
from turnpost.rules.front.view import OwnUnit
from turnpost.rules.hexes.faults import refuse
from turnpost.rules.hexes.geometry import Hex, distance, hex_name

_ON_LAND = ("bomb", "support", "supply", "fire_support", "transport")


def check_mission(plan: Plan, order: Mission) -> None:
    unit = plan.unit(order.unit)
    there = plan.on_map(order.at)
    words = order.mission.replace("_", " ")
    able = ", ".join(plan.kind(unit).missions).replace("_", " ") or "none"
    if order.mission not in plan.kind(unit).missions:
        refuse("wrong_mission", f"{unit.name} has no {words} mission; it has {able}")
    if unit.mission:
        refuse("has_mission", f"{unit.name} has its mission for this turn")
    if bool(order.cargo) != (order.mission == "transport"):
        refuse("cargo", "a transport mission needs cargo, and no other takes any")
    if order.mission in _ON_LAND and plan.theatre.terrain[order.at].sea:
        refuse("not_land", f"{there} is sea, and {words} needs a land hex")
    if order.mission in ("rebase", "return_to_port") and not plan.is_own_base(unit, order.at):
        base = "an airfield" if unit.arm == "air" else "a port"
        refuse("not_a_base", f"{there} is not {base} of yours")
    (_flight if unit.arm == "air" else _voyage)(plan, unit, unit.at or 0, order)
    unit.mission = order.mission
    plan.embarked.update(order.cargo)


def _flight(plan: Plan, unit: OwnUnit, start: Hex, order: Mission) -> None:
    there, away = hex_name(order.at), distance(start, order.at)
    if away > unit.moves:
        message = f"{there} is {away} hexes away, and {unit.name} has a range of {unit.moves}"
        refuse("too_far", message)
    for at in (start, order.at):
        if not plan.theatre.weather_at(plan.weather, at).air:
            refuse("grounded", f"the weather at {hex_name(at)} allows no flying")


def _voyage(plan: Plan, ship: OwnUnit, start: Hex, order: Mission) -> None:
    there, kind = hex_name(order.at), plan.kind(ship)
    if order.mission == "patrol":
        if not plan.theatre.terrain[order.at].sea:
            refuse("not_sea", f"{there} is not sea")
    elif not plan.theatre.coast(order.at):
        refuse("not_coast", f"{there} is not on the coast")
    if order.mission in ("supply", "transport") and not plan.is_own_base(ship, start):
        refuse("not_in_port", f"{ship.name} must load in a port")
    if ship.id not in plan.waters:
        plan.waters[ship.id] = waters(plan.theatre, kind, start)
    if not station(plan.theatre, plan.waters[ship.id], order.at):
        refuse("too_far", f"{ship.name} can't reach {there} within {kind.moves} hexes of sea")
    if order.cargo:
        _load(plan, ship, order)


def _load(plan: Plan, ship: OwnUnit, order: Mission) -> None:
    there, most = hex_name(order.at), ship.strength * plan.kind(ship).carries
    if len(set(order.cargo)) != len(order.cargo):
        refuse("unit_twice", "a unit is named twice")
    for unit, at in map(plan.troops, order.cargo):
        need_rested(unit)
        if at != ship.at:
            refuse("not_in_port", f"{unit.name} is not in the port with {ship.name}")
        if unit.id in plan.embarked:
            refuse("embarked", f"{unit.name} has embarked")
        if not plan.theatre.can_stand(plan.kind(unit), order.at):
            refuse("impassable", f"{unit.name} can't enter {there}")
    steps = sum(plan.units[number].strength for number in order.cargo)
    if steps > most:
        refuse("overloaded", f"{ship.name} carries {most} steps, not {steps}")
