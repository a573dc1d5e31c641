"""What a board needs to know of a list's last order, once the others are taken into the plan."""

from collections.abc import Sequence
from copy import copy

from turnpost.engine import Model, Refusal
from turnpost.rules.front import orders
from turnpost.rules.front.checks import offer
from turnpost.rules.front.combat import attack_total, column, support_value
from turnpost.rules.front.narrating import ratio
from turnpost.rules.front.plan import Plan
from turnpost.rules.front.tables import read_result
from turnpost.rules.front.war import combat_value
from turnpost.rules.hexes.geometry import Hex, HexRef, distance

USUAL_TEM = 5


class Reach(Model):
    hexes: list[HexRef]
    """Where the unit could be sent on this move or mission."""
    cargo: list[int]
    """For a transport: the units that could embark, and the steps that fit aboard."""
    room: int


class Hosts(Model):
    hosts: list[int]
    """The units that the reserve could join."""


class Prices(Model):
    prices: list[int]
    """Of one step, two steps and so on, as far as they can be had."""
    replacements: int


class Unspent(Model):
    replacements: int


class Odds(Model):
    troops: int
    support: int
    defence: int
    across_river: list[str]
    ratio: str
    results: list[dict[str, int | bool]]
    """For each face of the die."""


def forecast(plan: Plan, given: Sequence[orders.Order]) -> Model | None:
    if not given or given[-1].type not in plan.view.can_order:
        return None
    for order in given[:-1]:
        offer(plan, order)
    try:
        match last := given[-1]:
            case orders.Move():
                return _march(plan, last)
            case orders.Mission():
                return _mission(plan, last)
            case orders.AssignReserve():
                return Hosts(hosts=[to for to in plan.units if _passes(plan, last, to=to)])
            case orders.Replace():
                return _prices(plan, last)
            case orders.Attack():
                return _odds(plan, last)
            case orders.EndPhase():
                return Unspent(replacements=plan.replacements)
    except Refusal:
        pass
    return None


def _passes(
    plan: Plan, order: orders.Mission | orders.AssignReserve | orders.Replace, **changes: object
) -> bool:
    """Whether the checks would take the order with those changes. The plan stays as it was."""
    unit, trial = plan.unit(order.unit), copy(plan)
    trial.orders, trial.embarked = [], set(plan.embarked)
    plan.units[unit.id] = copy(unit)
    problem = offer(trial, order.model_copy(update=changes))
    plan.units[unit.id] = unit
    return problem is None


def _march(plan: Plan, order: orders.Move) -> Reach:
    unit, start = plan.troops(order.unit)
    ways = plan.marches(unit, start).costs if unit.moves else {}
    return Reach(hexes=[at for at in ways if at != start and plan.has_room(at)], cargo=[], room=0)


def _mission(plan: Plan, order: orders.Mission) -> Reach:
    unit = plan.unit(order.unit)
    # A ship acts on the coast, one hex beyond the sea that it can reach.
    near = plan.theatre.grid.within(unit.at, unit.moves + 1) if unit.at else []
    ashore = [one.id for one in plan.units.values() if one.arm == "ground" and one.at == unit.at]
    loads = [[number] for number in ashore] if order.mission == "transport" else [[]]
    able = [(at, load) for at in near for load in loads if _passes(plan, order, at=at, cargo=load)]
    return Reach(
        hexes=sorted({at for at, _ in able}),
        cargo=sorted({number for _, load in able for number in load}),
        room=unit.strength * plan.kind(unit).carries,
    )


def _prices(plan: Plan, order: orders.Replace) -> Prices:
    unit = plan.unit(order.unit)
    able = [n for n in range(1, unit.full + 1) if _passes(plan, order, steps=n)]
    prices = [steps * plan.kind(unit).cost for steps in able]
    return Prices(prices=prices, replacements=plan.replacements)


def _odds(plan: Plan, order: orders.Attack) -> Odds | None:
    if offer(plan, order):
        return None
    theatre, units = plan.theatre, plan.units.values()
    leaders = [plan.troops(number) for number in order.units]
    values = [
        (start, unit.attack)
        for leader, start in leaders
        for unit in units
        if leader.id in (unit.id, unit.assigned_to)
    ]
    troops = attack_total(theatre, plan.weather, order.at, values)
    weather = theatre.weather_at(plan.weather, order.at)
    help_near = sum(
        support_value(weather, unit.mission, unit.attack)
        for unit in units
        if unit.mission in ("support", "fire_support")
        and distance(unit.target or 0, order.at) <= theatre.house.support_radius
    )
    support, defence = min(troops, help_near), _likely_defence(plan, order.at)
    odds = column(theatre.scenario.combat, troops + support, defence)
    return Odds(
        troops=troops,
        support=support,
        defence=defence,
        across_river=[unit.name for unit, start in leaders if (start, order.at) in theatre.rivers],
        ratio=ratio(odds.odds),
        results=[read_result(result)._asdict() for result in odds.results],
    )


def _likely_defence(plan: Plan, at: Hex) -> int:
    """The enemy's TEM, command and supply are hidden, so the usual ones are assumed."""
    theatre = plan.theatre
    raw = [
        enemy.strength * theatre.scenario.kinds[enemy.kind].defence
        for enemy in plan.view.contacts
        if enemy.at == at and enemy.arm == "ground"
    ]
    command = 100 + theatre.house.command_bonus
    return sum(combat_value(one, USUAL_TEM, command) for one in raw) * theatre.cover(at) // 100
