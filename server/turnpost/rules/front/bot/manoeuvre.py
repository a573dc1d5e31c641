"""The bot's move phase: each unit in turn takes the best hex that it can reach."""

from collections import Counter, defaultdict

from turnpost.engine import Dice
from turnpost.rules.front.bot.estimates import enemy_defence, objectives, troops
from turnpost.rules.front.checks import offer
from turnpost.rules.front.orders import Move
from turnpost.rules.front.plan import Plan
from turnpost.rules.front.supply import supplied_hexes
from turnpost.rules.front.view import OwnUnit
from turnpost.rules.hexes.geometry import Hex, distance, neighbours
from turnpost.rules.hexes.paths import reach

FAR = 99
THREAT_RADIUS = 4

# What a hex is worth, where a movement point nearer to an objective is worth 10.
CITY_TAKEN = 80
CITY_GUARDED = 90
OUT_OF_SUPPLY = -60
GOOD_ATTACK = 35
OUTNUMBERED = -25
CROWDED = -14
STAYING_PUT = 8


def move(plan: Plan, dice: Dice) -> None:
    ground = _Appreciation(plan)
    units = dice.shuffled(troops(plan))
    # The foremost go first and make room; HQs go last and follow.
    units.sort(key=lambda one: (plan.kind(one[0]).hq, ground.to_objective.get(one[1], FAR)))
    for unit, start in units:
        if not unit.moves:
            continue
        ground.count(unit, start, -1)
        best = ground.best_hex(unit, start, dice)
        if best != start:
            offer(plan, Move(unit=unit.id, to=best))
        ground.count(unit, best, 1)


class _Appreciation:
    def __init__(self, plan: Plan) -> None:
        theatre, view = plan.theatre, plan.view
        self.plan = plan
        self.defence = enemy_defence(plan)
        self.supplied = supplied_hexes(
            theatre, view.seat, plan.lines, plan.owners, view.temporary_sources
        )
        near_enemy = {
            at for enemy in self.defence for at in theatre.grid.within(enemy, THREAT_RADIUS)
        }
        self.threatened = {at for at in near_enemy if plan.owners.get(at) == view.seat}
        goals = dict.fromkeys(self.defence, 4) | dict.fromkeys(objectives(plan), 0)
        self.to_objective = self._distances(goals)
        self.to_supply = self._distances(dict.fromkeys(self.supplied, 0))
        self.pressure = Counter[Hex]()
        self.friends = Counter[Hex]()
        self.commands = defaultdict(list)
        for unit, at in troops(plan):
            self.count(unit, at, 1)
            self.commands[unit.hq].append(unit)

    def count(self, unit: OwnUnit, at: Hex, sign: int) -> None:
        self.friends[at] += sign
        for enemy in self._enemies_beside(at):
            self.pressure[enemy] += sign * unit.attack

    def best_hex(self, unit: OwnUnit, start: Hex, dice: Dice) -> Hex:
        plan = self.plan
        choices = [at for at in plan.marches(unit, start).costs if at == start or plan.has_room(at)]
        worth = self.worth_to_hq if plan.kind(unit).hq else self.worth
        return max(
            choices, key=lambda at: worth(unit, at) + STAYING_PUT * (at == start) + dice.below(6)
        )

    def worth(self, unit: OwnUnit, at: Hex) -> int:
        theatre, alone = self.plan.theatre, not self.friends[at]
        worth = -10 * self.to_objective.get(at, FAR) + CROWDED * self.friends[at]
        if alone and at in theatre.cities and self.plan.owners.get(at) != self.plan.view.seat:
            worth += CITY_TAKEN + 10 * theatre.cities[at].points
        if alone and at in self.threatened:
            worth += CITY_GUARDED + 10 * theatre.cities[at].points
        if at not in self.supplied and not any(near in self.supplied for near in neighbours(at)):
            worth += OUT_OF_SUPPLY - (0 if unit.supplied else 20 * self.to_supply.get(at, FAR))
        if enemies := self._enemies_beside(at):
            odds = max(
                (self.pressure[one] + unit.attack) * 100 // self.defence[one] for one in enemies
            )
            worth += GOOD_ATTACK * min(odds, 300) // 300 + (theatre.cover(at) - 100) // 5
            if alone and sum(self.defence[one] for one in enemies) > 3 * unit.defence:
                worth += OUTNUMBERED
            if 3 * unit.strength <= unit.full:
                worth += 2 * OUTNUMBERED
        return worth

    def worth_to_hq(self, hq: OwnUnit, at: Hex) -> int:
        """Among its units, and clear of the enemy."""
        away = [distance(at, unit.at) for unit in self.commands[hq.id] if unit.at]
        danger = sum(near in self.plan.lines.enemy_zones for near in (at, *neighbours(at)))
        worth = -10 * sum(away) // max(1, len(away)) - 25 * danger + CROWDED * self.friends[at]
        return worth + OUT_OF_SUPPLY * (at not in self.supplied)

    def _enemies_beside(self, at: Hex) -> list[Hex]:
        return [near for near in neighbours(at) if near in self.defence]

    def _distances(self, goals: dict[Hex, int]) -> dict[Hex, int]:
        costs = self.plan.theatre.foot_costs
        return reach(goals, lambda at: costs[at].items()).costs
