"""Checking orders. Only the view is consulted, so a refusal gives nothing away."""

from collections.abc import Sequence
from dataclasses import replace

from turnpost.engine import Problem, Refusal
from turnpost.engine.order_parsing import MAX_PROBLEMS
from turnpost.rules.front.mission_checks import check_mission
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
from turnpost.rules.front.plan import Plan, need, need_rested, refused
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.view import View
from turnpost.rules.hexes.geometry import distance, hex_name


def check(theatre: Theatre, view: View, orders: Sequence[Order]) -> list[Problem]:
    plan, problems = Plan(theatre, view), []
    for index, order in enumerate(orders):
        if problem := offer(plan, order):
            problems.append(replace(problem, index=index))
        if len(problems) == MAX_PROBLEMS:
            break
    return problems


def offer(plan: Plan, order: Order) -> Problem | None:
    """Take the order into the plan, or say why not and leave the plan as it was."""
    try:
        _admit(plan, order)
    except Refusal as refusal:
        return refusal.problems[0]
    plan.orders.append(order)
    return None


def _admit(plan: Plan, order: Order) -> None:
    view = plan.view
    need(view.can_order, "not_your_phase", "it is not your phase")
    ended = plan.orders and isinstance(plan.orders[-1], EndPhase)
    need(not ended, "after_end_phase", "nothing can follow `end phase`; send it in the next list")
    need(
        order.type in view.can_order,
        "wrong_phase",
        f"{order.type} orders can't be given in a {view.phase} phase",
    )
    match order:
        case Move():
            _move(plan, order)
        case Attack():
            _attack(plan, order)
        case Mission():
            check_mission(plan, order)
        case AssignReserve():
            _assign_reserve(plan, order)
        case Replace():
            _replace(plan, order)
        case Place():
            _place(plan, order)


def _move(plan: Plan, order: Move) -> None:
    (unit, start), goal = plan.troops(order.unit), order.to
    there = plan.on_map(goal)
    need_rested(unit)
    need(goal != start, "already_there", f"{unit.name} is already in {there}")
    need(unit.moves, "no_moves", f"{unit.name} has no movement points left")
    terrain = plan.theatre.terrain[goal].name
    need(
        plan.theatre.can_stand(plan.kind(unit), goal),
        "impassable",
        f"{unit.name} can't enter {there} ({terrain})",
    )
    need(
        goal not in plan.lines.enemies,
        "enemy_there",
        f"the enemy holds {there}; attack it in the combat phase",
    )
    need(plan.has_room(goal), "stacking", f"{there} has no room for another ground unit")
    ways = plan.marches(unit, start, goal)
    need(
        goal in ways,
        "too_far",
        f"{unit.name} can't reach {there} with {unit.moves} movement points, "
        "given terrain, weather and enemy zones of control",
    )
    unit.moves = 0 if goal in plan.lines.enemy_zones else unit.moves - ways.costs[goal]
    unit.at, unit.has_moved = goal, True
    plan.lines.shift(start, goal)


def _attack(plan: Plan, order: Attack) -> None:
    there = plan.on_map(order.at)
    need(
        order.at not in plan.attacked,
        "attacked_twice",
        f"{there} has been attacked in this phase",
    )
    need(order.at in plan.lines.enemies, "no_enemy", f"no enemy ground unit is seen in {there}")
    need(len(set(order.units)) == len(order.units), "unit_twice", "a unit is named twice")
    for unit, start in map(plan.troops, order.units):
        need_rested(unit)
        need(not unit.attacked, "has_attacked", f"{unit.name} has attacked this turn")
        need(plan.kind(unit).attack, "cannot_attack", f"{unit.name} has no attack factor")
        need(distance(start, order.at) == 1, "not_adjacent", f"{unit.name} is not beside {there}")
        need(
            order.at in unit.targets,
            "impassable",
            f"{unit.name} can't enter {there}, so can't attack it",
        )
    plan.attacked.add(order.at)
    for number in order.units:
        plan.units[number].attacked = True


def _assign_reserve(plan: Plan, order: AssignReserve) -> None:
    reserve, (host, at) = plan.unit(order.unit), plan.troops(order.to)
    need(reserve.reserve, "not_reserve", f"{reserve.name} is not a reserve")
    need_rested(reserve)
    need(not reserve.assigned_to, "assigned", f"{reserve.name} is assigned for this turn")
    hq, hq_at = plan.troops(reserve.hq or 0)
    need(hq.id in (host.hq, host.id), "other_hq", f"{host.name} is not under {hq.name}")
    most = plan.theatre.house.command_range
    need(
        distance(at, hq_at) <= most,
        "out_of_command",
        f"{host.name} is more than {most} hexes from {hq.name}",
    )
    reserve.assigned_to = host.id


def _replace(plan: Plan, order: Replace) -> None:
    unit = plan.unit(order.unit)
    cost = order.steps * plan.kind(unit).cost
    need(unit.supplied, "out_of_supply", f"{unit.name} is out of supply")
    need(
        unit.arm != "naval" or plan.is_own_base(unit, unit.at),
        "not_in_port",
        f"{unit.name} is not in port",
    )
    need(
        unit.strength + order.steps <= unit.full,
        "over_strength",
        f"{unit.name} has {unit.strength} of at most {unit.full} steps",
    )
    need(unit.id not in plan.embarked, "embarked", f"{unit.name} has embarked")
    need(
        cost <= plan.replacements,
        "too_few_points",
        f"that costs {cost} replacement points, and you have {plan.replacements}",
    )
    unit.strength += order.steps
    plan.replacements -= cost


def _place(plan: Plan, order: Place) -> None:
    if order.unit not in plan.to_come:
        raise refused("has_arrived", f"{plan.unit(order.unit).name} has already arrived")
    unit = plan.to_come[order.unit]
    need(unit.at, "in_reserve", f"{unit.name} is a reserve, and joins its HQ by itself")
    need(
        (unit.arrives - plan.view.date).days < 7,
        "not_due",
        f"{unit.name} is not due until {unit.arrives}",
    )
    places = ", ".join(map(hex_name, unit.places[:12])) or "no hex that you hold"
    need(order.at in unit.places, "bad_entry", f"{unit.name} can enter at {places}")
