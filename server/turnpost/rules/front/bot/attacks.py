"""The bot's combat phase: the best odds first, with no more units than they need."""

from collections import defaultdict

from turnpost.rules.front.bot.estimates import enemy_defence
from turnpost.rules.front.checks import offer
from turnpost.rules.front.combat import attack_total
from turnpost.rules.front.orders import AssignReserve, Attack
from turnpost.rules.front.plan import Plan
from turnpost.rules.front.view import OwnUnit
from turnpost.rules.hexes.geometry import Hex

# Odds, in percent.
WORTH_IT = 180
WORTH_IT_FOR_A_CITY = 140
PLENTY = 400


def attack(plan: Plan) -> None:
    defence = enemy_defence(plan)
    beside = defaultdict(list)
    for unit in plan.units.values():
        for at in unit.targets:
            beside[at].append(unit)
    reserves = [unit for unit in plan.units.values() if unit.reserve]

    def odds(at: Hex, units: list[OwnUnit]) -> int:
        hosts = {unit.id: unit.at or at for unit in units}
        values = [(hosts[unit.id], unit.attack) for unit in units]
        values += [
            (hosts[one.assigned_to], one.attack) for one in reserves if one.assigned_to in hosts
        ]
        return 100 * attack_total(plan.theatre, plan.weather, at, values) // defence[at]

    for at in sorted(beside, key=lambda at: (at not in plan.theatre.cities, -odds(at, beside[at]))):
        ready = sorted((unit for unit in beside[at] if not unit.attacked), key=lambda u: -u.attack)
        while ready and odds(at, ready[:-1]) >= PLENTY:
            ready.pop()
        if odds(at, ready) < (WORTH_IT_FOR_A_CITY if at in plan.theatre.cities else WORTH_IT):
            continue
        for reserve in reserves:
            if reserve.hq == ready[0].hq and odds(at, ready) < PLENTY:
                offer(plan, AssignReserve(unit=reserve.id, to=ready[0].id))
        # Garrisons stay where they are.
        ready.sort(key=lambda unit: unit.at in plan.theatre.cities)
        free = sum(unit.at not in plan.theatre.cities for unit in ready)
        advance = max(min(free, 2), at in plan.theatre.cities)
        offer(plan, Attack(at=at, units=[unit.id for unit in ready], advance=int(advance)))
