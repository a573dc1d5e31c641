"""What the bot makes of its view."""

from collections import Counter

from turnpost.rules.front.plan import Plan
from turnpost.rules.front.view import OwnUnit
from turnpost.rules.hexes.geometry import Hex


def troops(plan: Plan) -> list[tuple[OwnUnit, Hex]]:
    return [(unit, unit.at) for unit in plan.units.values() if unit.arm == "ground" and unit.at]


def enemy_defence(plan: Plan) -> dict[Hex, int]:
    """For each hex with enemy troops in sight, taking them to be average and in command."""
    theatre, raw = plan.theatre, Counter[Hex]()
    for enemy in plan.view.contacts:
        if enemy.arm == "ground":
            raw[enemy.at] += enemy.strength * theatre.scenario.kinds[enemy.kind].defence
    command = 100 + theatre.house.command_bonus
    return {at: max(1, value * command * theatre.cover(at) // 10_000) for at, value in raw.items()}


def objectives(plan: Plan) -> list[Hex]:
    """The cities to take or, once they are all taken, those to keep."""
    cities = plan.view.cities
    return [city.at for city in cities if city.owner != plan.view.seat] or [c.at for c in cities]
