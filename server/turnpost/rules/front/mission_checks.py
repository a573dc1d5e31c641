"""Checking the missions of aircraft and ships."""

from turnpost.rules.front.movement import station, waters
from turnpost.rules.front.orders import Mission
from turnpost.rules.front.plan import Plan, need, need_rested
from turnpost.rules.front.view import OwnUnit
from turnpost.rules.hexes.geometry import Hex, distance, hex_name


def check_mission(plan: Plan, order: Mission) -> None:
    unit, there, words = (
        plan.unit(order.unit),
        plan.on_map(order.at),
        order.mission.replace("_", " "),
    )
    able = ", ".join(plan.kind(unit).missions).replace("_", " ") or "none"
    need(
        order.mission in plan.kind(unit).missions,
        "wrong_mission",
        f"{unit.name} has no {words} mission; it has {able}",
    )
    need(not unit.mission, "has_mission", f"{unit.name} has its mission for this turn")
    need(
        bool(order.cargo) == (order.mission == "transport"),
        "cargo",
        "a transport mission needs cargo, and no other takes any",
    )
    if order.mission in ("bomb", "support", "supply", "fire_support", "transport"):
        need(
            not plan.theatre.terrain[order.at].sea,
            "not_land",
            f"{there} is sea, and {words} needs a land hex",
        )
    if order.mission in ("rebase", "return_to_port"):
        base = "an airfield" if unit.arm == "air" else "a port"
        need(plan.is_own_base(unit, order.at), "not_a_base", f"{there} is not {base} of yours")
    (_flight if unit.arm == "air" else _voyage)(plan, unit, unit.at or 0, order)
    unit.mission = order.mission
    plan.embarked.update(order.cargo)


def _flight(plan: Plan, unit: OwnUnit, start: Hex, order: Mission) -> None:
    away = distance(start, order.at)
    need(
        away <= unit.moves,
        "too_far",
        f"{hex_name(order.at)} is {away} hexes away, and {unit.name} has a range of {unit.moves}",
    )
    for at in (start, order.at):
        need(
            plan.theatre.weather_at(plan.weather, at).air,
            "grounded",
            f"the weather at {hex_name(at)} allows no flying",
        )


def _voyage(plan: Plan, ship: OwnUnit, start: Hex, order: Mission) -> None:
    there, kind = hex_name(order.at), plan.kind(ship)
    if order.mission == "patrol":
        need(plan.theatre.terrain[order.at].sea, "not_sea", f"{there} is not sea")
    else:
        need(plan.theatre.coast(order.at), "not_coast", f"{there} is not on the coast")
    if order.mission in ("supply", "transport"):
        need(plan.is_own_base(ship, start), "not_in_port", f"{ship.name} must load in a port")
    if ship.id not in plan.waters:
        plan.waters[ship.id] = waters(plan.theatre, kind, start)
    need(
        station(plan.theatre, plan.waters[ship.id], order.at),
        "too_far",
        f"{ship.name} can't reach {there} within {kind.moves} hexes of sea",
    )
    if order.cargo:
        _load(plan, ship, order)


def _load(plan: Plan, ship: OwnUnit, order: Mission) -> None:
    there, most = hex_name(order.at), ship.strength * plan.kind(ship).carries
    need(len(set(order.cargo)) == len(order.cargo), "unit_twice", "a unit is named twice")
    for unit, at in map(plan.troops, order.cargo):
        need_rested(unit)
        need(at == ship.at, "not_in_port", f"{unit.name} is not in the port with {ship.name}")
        need(unit.id not in plan.embarked, "embarked", f"{unit.name} has embarked")
        need(
            plan.theatre.can_stand(plan.kind(unit), order.at),
            "impassable",
            f"{unit.name} can't enter {there}",
        )
    steps = sum(plan.units[number].strength for number in order.cargo)
    need(steps <= most, "overloaded", f"{ship.name} carries {most} steps, not {steps}")
