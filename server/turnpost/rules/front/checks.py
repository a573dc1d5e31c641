"""Checking orders. Only the view is consulted, so a refusal gives nothing away."""

from collections.abc import Sequence
from dataclasses import replace

from turnpost.engine import Problem, Refusal
from turnpost.engine.order_parsing import MAX_PROBLEMS
from turnpost.rules.front import orders
from turnpost.rules.front.mission_checks import check_mission
from turnpost.rules.front.plan import Plan, need_rested
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.view import View
from turnpost.rules.hexes.faults import refuse
from turnpost.rules.hexes.geometry import distance, hex_name


def check(theatre: Theatre, view: View, given: Sequence[orders.Order]) -> list[Problem]:
    plan, problems = Plan(theatre, view), []
    for index, order in enumerate(given):
        if problem := offer(plan, order):
            problems.append(replace(problem, index=index))
        if len(problems) == MAX_PROBLEMS:
            break
    return problems


def offer(plan: Plan, order: orders.Order) -> Problem | None:
    """Take the order into the plan, or say why not and leave the plan as it was."""
    try:
        _admit(plan, order)
    except Refusal as refusal:
        return refusal.problems[0]
    plan.orders.append(order)
    return None


def _admit(plan: Plan, order: orders.Order) -> None:
    if not plan.view.can_order:
        refuse("not_your_phase", "it is not your phase")
    if plan.phase is None:
        refuse("after_end_phase", "nothing can follow the end of a deploy or combat phase")
    if isinstance(order, orders.Attack) and plan.phase == "move":
        refuse("wrong_phase", "write `end phase` between your moves and your attacks")
    if order.type not in orders.ALLOWED[plan.phase]:
        refuse("wrong_phase", f"{order.type} orders can't be given in a {plan.phase} phase")
    match order:
        case orders.Move():
            _move(plan, order)
        case orders.Attack():
            _attack(plan, order)
        case orders.Mission():
            check_mission(plan, order)
        case orders.AssignReserve():
            _assign_reserve(plan, order)
        case orders.Replace():
            _replace(plan, order)
        case orders.Place():
            _place(plan, order)
        case orders.EndPhase():
            plan.phase = "combat" if plan.phase == "move" else None


def _move(plan: Plan, order: orders.Move) -> None:
    (unit, start), goal = plan.troops(order.unit), order.to
    there = plan.on_map(goal)
    need_rested(unit)
    if goal == start:
        refuse("already_there", f"{unit.name} is already in {there}")
    if not unit.moves:
        refuse("no_moves", f"{unit.name} has no movement points left")
    terrain = plan.theatre.terrain[goal].name
    if not plan.theatre.can_stand(plan.kind(unit), goal):
        refuse("impassable", f"{unit.name} can't enter {there} ({terrain})")
    if goal in plan.lines.enemies:
        refuse("enemy_there", f"the enemy holds {there}; attack it in the combat phase")
    if not plan.has_room(goal):
        refuse("stacking", f"{there} has no room for another ground unit")
    ways = plan.marches(unit, start, goal)
    if goal not in ways:
        refuse(
            "too_far",
            f"{unit.name} can't reach {there} with {unit.moves} movement points, "
            "given terrain, weather and enemy zones of control",
        )
    unit.moves = 0 if goal in plan.lines.enemy_zones else unit.moves - ways.costs[goal]
    unit.at, unit.has_moved = goal, True
    plan.lines.shift(start, goal)


def _attack(plan: Plan, order: orders.Attack) -> None:
    there = plan.on_map(order.at)
    if order.at in plan.attacked:
        refuse("attacked_twice", f"{there} has been attacked in this phase")
    if order.at not in plan.lines.enemies:
        refuse("no_enemy", f"no enemy ground unit is seen in {there}")
    if len(set(order.units)) != len(order.units):
        refuse("unit_twice", "a unit is named twice")
    for unit, start in map(plan.troops, order.units):
        need_rested(unit)
        if unit.attacked:
            refuse("has_attacked", f"{unit.name} has attacked this turn")
        if not plan.kind(unit).attack:
            refuse("cannot_attack", f"{unit.name} has no attack factor")
        if distance(start, order.at) != 1:
            refuse("not_adjacent", f"{unit.name} is not beside {there}")
        if order.at not in plan.theatre.costs(plan.kind(unit))[start]:
            refuse("impassable", f"{unit.name} can't enter {there}, so can't attack it")
    plan.attacked.add(order.at)
    for number in order.units:
        plan.units[number].attacked = True


def _assign_reserve(plan: Plan, order: orders.AssignReserve) -> None:
    reserve, (host, at) = plan.unit(order.unit), plan.troops(order.to)
    if not reserve.reserve:
        refuse("not_reserve", f"{reserve.name} is not a reserve")
    need_rested(reserve)
    if reserve.assigned_to:
        refuse("assigned", f"{reserve.name} is assigned for this turn")
    hq, hq_at = plan.troops(reserve.hq or 0)
    if hq.id not in (host.hq, host.id):
        refuse("other_hq", f"{host.name} is not under {hq.name}")
    most = plan.theatre.house.command_range
    if distance(at, hq_at) > most:
        refuse("out_of_command", f"{host.name} is more than {most} hexes from {hq.name}")
    reserve.assigned_to = host.id


def _replace(plan: Plan, order: orders.Replace) -> None:
    unit = plan.unit(order.unit)
    cost = order.steps * plan.kind(unit).cost
    if not unit.supplied:
        refuse("out_of_supply", f"{unit.name} is out of supply")
    if unit.arm == "naval" and not plan.is_own_base(unit, unit.at):
        refuse("not_in_port", f"{unit.name} is not in port")
    if unit.strength + order.steps > unit.full:
        refuse("over_strength", f"{unit.name} has {unit.strength} of at most {unit.full} steps")
    if unit.id in plan.embarked:
        refuse("embarked", f"{unit.name} has embarked")
    if cost > plan.replacements:
        message = f"that costs {cost} replacement points, and you have {plan.replacements}"
        refuse("too_few_points", message)
    unit.strength += order.steps
    plan.replacements -= cost


def _place(plan: Plan, order: orders.Place) -> None:
    if order.unit not in plan.to_come:
        refuse("has_arrived", f"{plan.unit(order.unit).name} has already arrived")
    unit = plan.to_come[order.unit]
    if not unit.at:
        refuse("in_reserve", f"{unit.name} is a reserve, and joins its HQ by itself")
    if (unit.arrives - plan.view.date).days >= 7:
        refuse("not_due", f"{unit.name} is not due until {unit.arrives}")
    places = ", ".join(map(hex_name, unit.places[:12])) or "no hex that you hold"
    if order.at not in unit.places:
        refuse("bad_entry", f"{unit.name} can enter at {places}")
