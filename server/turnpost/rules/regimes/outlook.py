"""A view laid out for planning: where units can go, and what they can attack."""

from collections.abc import Iterator

from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.hexes.paths import Reach, reach
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.routes import Network
from turnpost.rules.regimes.scenario.values import Stance
from turnpost.rules.regimes.state import Unit
from turnpost.rules.regimes.view import View


class Outlook:
    """Has copies of whatever orders change, so that a list can be tried out on it."""

    def __init__(self, atlas: Atlas, view: View) -> None:
        self.atlas, self.view = atlas, view
        self.symbol = atlas.symbols[atlas.names.index(view.regime)]
        self.stances = [power.stance for power in view.regimes]
        self.units = {unit.name: unit.copy() for unit in view.units}
        self.locations = {works.name: works.at for works in view.locations}
        self.hand = {card.name: card for card in view.hand}
        self.points = view.points
        self.owners = "".join(view.owners)
        self.taken = set(view.taken)
        self.ended = False
        stance = {power.name: power.stance for power in view.regimes}
        self.enemies = [one for one in view.contacts if stance[one.regime] == "war"]
        self.barred = {one.at for one in view.contacts if stance[one.regime] != "alliance"}
        self.targets = {enemy.at for enemy in self.enemies}
        self.contact: set[Hex] = set()
        self.note_contact()

    def note_contact(self) -> None:
        adjacent = self.atlas.grid.adjacent
        self.contact = {beside for at in self.targets & self.barred for beside in adjacent[at]}

    def stance_at(self, at: Hex) -> Stance | None:
        """Towards the hex's owner; None if it has none."""
        owner = self.atlas.owner(self.owners, at)
        return None if owner is None else self.stances[owner]

    def network(self) -> Network:
        return Network(self.atlas, self.owners, self.stances, self.barred)

    def by_motor(self, unit: Unit) -> bool:
        return all(self.atlas.troop_types[kind].motor for kind in unit.troops)

    def step_cost(self, at: Hex, onward: Hex, motor: bool) -> int | None:
        """None if the step can't be made."""
        atlas, rules = self.atlas, self.atlas.rules
        if onward not in atlas.land or onward in self.barred:
            return None
        stance = self.stance_at(onward)
        # A unit that peace has caught abroad may still find its way home.
        if stance == "peace" and atlas.owner(self.owners, at) != atlas.owner(self.owners, onward):
            return None
        cost = atlas.terrain[onward].motor if motor else atlas.terrain[onward].foot
        if (at, onward) in atlas.roads:
            cost = min(cost, rules.road_motor if motor else rules.road_foot)
        if stance == "war" or onward in self.taken:
            cost += rules.enemy_hex_penalty
        if onward in self.contact:
            cost += rules.contact_penalty
        return cost + self.view.delays.get(onward, 0)

    def reach(self, unit: Unit, goal: Hex | None = None) -> Reach:
        motor = self.by_motor(unit)

        def steps(at: Hex) -> Iterator[tuple[Hex, int]]:
            for onward in self.atlas.grid.adjacent[at]:
                if (cost := self.step_cost(at, onward, motor)) is not None:
                    yield onward, cost

        return reach([unit.at], steps, unit.ap, goal=goal)

    def cannot_attack(self, unit: Unit, at: Hex) -> str | None:
        """The reason, if there is one."""
        if at not in self.atlas.grid.adjacent[unit.at]:
            return "is not beside that hex"
        if unit.ap < self.atlas.rules.round_ap:
            return "has too few action points to attack"
        if not self.atlas.total(unit.troops, "attack"):
            return "has no troops that can attack"
        return None

    def attackers(self, at: Hex) -> list[Unit]:
        return [unit for unit in self.units.values() if not self.cannot_attack(unit, at)]


def add_choices(atlas: Atlas, view: View) -> None:
    """What a point-and-click board needs, and the computer works out for itself."""
    outlook = Outlook(atlas, view)
    for unit in view.units:
        view.reach[unit.name] = {at: ap for at, ap in outlook.reach(unit).costs.items() if ap}
    for at in sorted(outlook.targets):
        if able := outlook.attackers(at):
            view.targets[at] = [unit.name for unit in able]
