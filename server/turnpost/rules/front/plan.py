"""What a seat knows, as the orders so far in its list would leave it."""

from copy import copy

from turnpost.rules.front.movement import Lines, Marcher, marches
from turnpost.rules.front.orders import Order
from turnpost.rules.front.tables import Kind
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.view import OwnUnit, View
from turnpost.rules.hexes.faults import refuse
from turnpost.rules.hexes.geometry import Hex, hex_name
from turnpost.rules.hexes.paths import Reach


def need_rested(unit: OwnUnit) -> None:
    if unit.held:
        refuse("fatigue", f"{unit.name} is held by fatigue this turn")


class Plan:
    def __init__(self, theatre: Theatre, view: View) -> None:
        self.theatre = theatre
        self.view = view
        self.orders: list[Order] = []
        self.phase = view.phase if view.can_order else None
        """The one that takes the next order. None once the move has passed on."""
        self.units = {unit.id: copy(unit) for unit in view.units}
        self.replacements = view.replacements
        self.weather = [zone.weather for zone in view.weather]
        self.owners = {city.at: city.owner for city in view.cities if city.owner is not None}
        self.lines = Lines.between(
            (unit.at for unit in view.units if unit.at and unit.arm == "ground"),
            ((enemy.at, theatre.scenario.kinds[enemy.kind]) for enemy in view.contacts),
        )
        self.attacked = set(view.attacked)
        self.embarked = {number for unit in view.units for number in unit.cargo}
        self.to_come = {one.id: one for one in view.reinforcements}
        self.waters: dict[int, Reach] = {}

    def kind(self, unit: OwnUnit) -> Kind:
        return self.theatre.scenario.kinds[unit.kind]

    def marches(self, unit: OwnUnit, start: Hex, goal: Hex | None = None) -> Reach:
        marcher = Marcher(self.kind(unit), start, unit.moves, unit.has_moved)
        return marches(self.theatre, self.weather, self.lines, marcher, goal)

    def has_room(self, at: Hex) -> bool:
        return self.lines.friends[at] < self.theatre.house.stacking

    def is_own_base(self, unit: OwnUnit, at: Hex | None) -> bool:
        return (
            self.theatre.is_base(self.kind(unit), at) and self.owners.get(at or 0) == self.view.seat
        )

    def unit(self, number: int) -> OwnUnit:
        if number in self.to_come:
            refuse("not_arrived", f"{self.to_come[number].name} hasn't arrived yet")
        if number not in self.units:
            refuse("unknown_unit", f"you have no unit #{number}")
        return self.units[number]

    def troops(self, number: int) -> tuple[OwnUnit, Hex]:
        """A ground unit on the map, and its hex."""
        unit = self.unit(number)
        if unit.arm != "ground":
            refuse("not_ground", f"{unit.name} is not a ground unit")
        if unit.at is None:
            refuse("in_reserve", f"{unit.name} is a reserve, and can only be assigned")
        return unit, unit.at

    def on_map(self, at: Hex) -> str:
        if at not in self.theatre.grid:
            refuse("off_map", f"{hex_name(at)} is off the map")
        return hex_name(at)
