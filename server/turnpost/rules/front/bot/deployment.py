"""The bot's deploy phase: replacements, reinforcements, reserves and missions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import nsmallest

from turnpost.engine import Dice
from turnpost.rules.front.bot.estimates import enemy_defence, objectives, troops
from turnpost.rules.front.checks import offer
from turnpost.rules.front.orders import AssignReserve, Mission, Place, Replace
from turnpost.rules.front.plan import Plan
from turnpost.rules.front.tables import MissionName
from turnpost.rules.front.view import OwnUnit
from turnpost.rules.hexes.geometry import Hex, distance, neighbours

CHOICES = 4
"""How many of the best hexes are tried for a mission."""

Idea = tuple[MissionName, list[Hex]]


def deploy(plan: Plan, dice: Dice) -> None:
    staff = _Staff(plan, dice)
    _replace(plan)
    _place(plan, staff.focus)
    if plan.view.initiative != plan.view.seat:
        _brace(plan)
    for unit in plan.units.values():
        must_rest = unit.arm == "air" and 3 * unit.strength <= unit.full
        if unit.at and unit.arm != "ground" and not must_rest:
            staff.brief(unit, unit.at)


def _replace(plan: Plan) -> None:
    worn = [unit for unit in plan.units.values() if unit.strength < unit.full]
    for unit in sorted(worn, key=lambda unit: 100 * unit.strength // unit.full):
        if steps := min(2, unit.full - unit.strength, plan.replacements // plan.kind(unit).cost):
            offer(plan, Replace(unit=unit.id, steps=steps))


def _place(plan: Plan, focus: Hex) -> None:
    crowd = Counter(plan.lines.friends)
    for unit in plan.view.reinforcements:
        places = [
            at
            for at in unit.places
            if crowd[at] < plan.theatre.house.stacking and at not in plan.lines.enemy_zones
        ]
        for at in _nearest(places, focus)[:1]:
            offer(plan, Place(unit=unit.id, at=at))
            crowd[at] += 1


def _brace(plan: Plan) -> None:
    """The enemy strikes first, so reserves go to the weakest units that face it."""
    facing = [unit for unit, at in troops(plan) if at in plan.lines.enemy_zones]
    facing.sort(key=lambda unit: (unit.at not in plan.theatre.cities, unit.defence))
    for reserve in plan.units.values():
        if reserve.reserve:
            hosts = (unit for unit in facing if unit.hq == reserve.hq and unit.in_command)
            if host := next(hosts, None):
                offer(plan, AssignReserve(unit=reserve.id, to=host.id))


def _nearest(hexes: Iterable[Hex], to: Hex) -> list[Hex]:
    return nsmallest(CHOICES, hexes, key=lambda at: (distance(at, to), at))


class _Staff:
    """Finds work for aircraft and ships around one focus: the enemy that is pressed hardest."""

    def __init__(self, plan: Plan, dice: Dice) -> None:
        self.plan = plan
        self.dice = dice
        theatre, friends = plan.theatre, plan.lines.friends
        self.enemies = sorted(enemy_defence(plan))
        self.goals = objectives(plan)
        pressed = [(sum(friends[near] for near in neighbours(at)), at) for at in self.enemies]
        self.focus = (
            max(pressed)[1]
            if pressed
            else _nearest(self.goals, next(iter(friends), self.goals[0]))[0]
        )
        self.ships = [enemy.at for enemy in plan.view.contacts if enemy.arm == "naval"]
        self.hungry = [at for unit, at in troops(plan) if not unit.supplied]
        self.shore = [at for at in self.enemies if theatre.coast(at)]
        self.ports = [at for at in self.goals if theatre.cities[at].port]

    def brief(self, unit: OwnUnit, start: Hex) -> None:
        able = self.plan.kind(unit).missions
        for mission, hexes in (self._flights if unit.arm == "air" else self._voyages)(unit, start):
            for at in hexes if mission in able else ():
                cargo = self._cargo(unit) if mission == "transport" else []
                if not offer(self.plan, Mission(unit=unit.id, mission=mission, at=at, cargo=cargo)):
                    self.hungry = [
                        one for one in self.hungry if mission != "supply" or distance(one, at) > 2
                    ]
                    return

    def _flights(self, unit: OwnUnit, start: Hex) -> Iterator[Idea]:
        kind, dice = self.plan.kind(unit), self.dice
        targets = _nearest(
            (at for at in self.enemies if distance(at, start) <= unit.moves), self.focus
        )
        yield "supply", _nearest(self.hungry, start)
        if dice.below(2):
            yield "hunt_ships", _nearest(self.ships, start)
        yield dice.choice(("patrol", "hunt_aircraft")), targets
        if kind.attack > kind.air:
            yield "support" if dice.below(2) else "bomb", targets
        if not kind.attack:
            yield "recon", dice.shuffled(_nearest(self.goals, self.focus))
        safe = [at for at in self._bases(unit) if at not in self.plan.lines.enemy_zones]
        yield (
            "rebase",
            [
                at
                for at in _nearest(safe, self.focus)
                if 4 < distance(at, self.focus) < distance(start, self.focus)
            ],
        )
        yield "recon", _nearest(self.goals, start)

    def _voyages(self, ship: OwnUnit, start: Hex) -> Iterator[Idea]:
        theatre = self.plan.theatre
        home = [] if self.plan.is_own_base(ship, start) else _nearest(self._bases(ship), start)
        if 2 * ship.strength <= ship.full:
            yield "return_to_port", home
            return
        yield (
            "transport",
            _nearest((at for at in self.ports if at not in self.plan.lines.enemies), start),
        )
        yield "supply", _nearest(filter(theatre.coast, self.hungry), start)
        yield "patrol", _nearest((at for at in self.ships if theatre.terrain[at].sea), start)
        yield "fire_support", _nearest(self.shore, self.focus)
        yield "patrol", [theatre.coast(at)[0] for at in _nearest(self.ports, start)]
        yield "return_to_port", home

    def _bases(self, unit: OwnUnit) -> list[Hex]:
        return [at for at in self.plan.owners if self.plan.is_own_base(unit, at)]

    def _cargo(self, ship: OwnUnit) -> list[int]:
        in_port = (unit for unit, at in troops(self.plan) if at == ship.at)
        return [unit.id for unit in in_port if not self.plan.kind(unit).hq][:1]
