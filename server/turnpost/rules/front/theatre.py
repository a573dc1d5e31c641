"""What never changes in a game, worked out once from the scenario: the map and the roster."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from turnpost.engine import NameIndex, fold
from turnpost.rules.front.scenario import ZONES, Entry, River, Scenario
from turnpost.rules.front.tables import Kind, Weather, WeatherEffect
from turnpost.rules.hexes.geometry import Hex, column_row, joined, neighbours
from turnpost.rules.hexes.rows import grid_of, symbols

SIDES = (0, 1)
"""A side's number is its seat's."""

Costs = dict[Hex, dict[Hex, int]]


@dataclass(frozen=True)
class Formation:
    """A unit of the order of battle, with its names looked up."""

    id: int
    """From 1 within its side, so that it says nothing of the enemy's numbers."""
    entry: Entry
    kind_name: str
    kind: Kind
    hq: int | None
    reserves: list[int] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def full(self) -> int:
        return self.entry.full or self.entry.strength


class Theatre:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.house = scenario.house
        self.grid = grid_of(scenario.map)
        self.terrain = {at: scenario.terrain[mark] for at, mark in symbols(scenario.map).items()}
        self.cities = {city.at: city for city in scenario.cities}
        self.side_named = {fold(side.name): number for number, side in enumerate(scenario.sides)}

    @cached_property
    def city_names(self) -> NameIndex[Hex]:
        return NameIndex("city", ((city.name, at) for at, city in self.cities.items()))

    @cached_property
    def zones(self) -> dict[Hex, int]:
        if self.scenario.zone_map:
            return {at: int(mark) - 1 for at, mark in symbols(self.scenario.zone_map).items()}
        return {at: (column_row(at)[1] - 1) * ZONES // self.grid.height for at in self.grid.hexes}

    @cached_property
    def rivers(self) -> set[tuple[Hex, Hex]]:
        """Each crossing, both ways."""
        sides = [pair for river in self.scenario.rivers for pair in self.course(river)]
        return {*sides, *((right, left) for left, right in sides)}

    @cached_property
    def rails(self) -> dict[Hex, list[Hex]]:
        links: dict[Hex, list[Hex]] = {}
        for line in self.scenario.rails:
            for one, other in pairwise(joined(line)):
                links.setdefault(one, []).append(other)
                links.setdefault(other, []).append(one)
        return links

    @cached_property
    def foot_costs(self) -> Costs:
        return self._costs(motorised=False)

    @cached_property
    def motor_costs(self) -> Costs:
        return self._costs(motorised=True)

    @cached_property
    def rosters(self) -> list[dict[int, Formation]]:
        return [self._roster(side) for side in SIDES]

    def first_owners(self) -> dict[Hex, int]:
        cities = self.scenario.cities
        return {city.at: self.side_named[fold(city.owner)] for city in cities if city.owner}

    def costs(self, kind: Kind) -> Costs:
        """From each hex to each neighbour that the kind can enter, in clear weather."""
        return self.motor_costs if kind.motorised else self.foot_costs

    def can_stand(self, kind: Kind, at: Hex) -> bool:
        terrain = self.terrain[at]
        cost = terrain.motor if kind.motorised else terrain.foot
        return not terrain.sea and (cost > 0 or at in self.rails or at in self.cities)

    def is_base(self, kind: Kind, at: Hex | None) -> bool:
        """Whether the hex has an airfield for aircraft, a port for ships, or a city for troops."""
        city = self.cities.get(at or 0)
        return city is not None and {"air": city.airfield, "naval": city.port}.get(kind.arm, True)

    def coast(self, at: Hex) -> list[Hex]:
        """The sea hexes beside a hex."""
        return [onward for onward in self.grid.adjacent[at] if self.terrain[onward].sea]

    def weather_at(self, weather: Sequence[Weather], at: Hex) -> WeatherEffect:
        return self.scenario.weather[weather[self.zones[at]]]

    def cover(self, at: Hex) -> int:
        """Percent of their usual value that defenders have in a hex."""
        return max(self.terrain[at].defence, self.house.city_defence if at in self.cities else 0)

    def course(self, river: River) -> list[tuple[Hex, Hex]]:
        sides = [*_right_hand(joined(river.bank)), *river.hexsides]
        return [(left, right) for left, right in sides if right in self.grid]

    def _costs(self, motorised: bool) -> Costs:
        entry = {
            at: 1 if at in self.cities else terrain.motor if motorised else terrain.foot
            for at, terrain in self.terrain.items()
            if not terrain.sea
        }
        return {
            at: {
                onward: entry[onward] + self.house.river_cost * ((at, onward) in self.rivers)
                for onward in self.grid.adjacent[at]
                if entry.get(onward)
            }
            # A railway has a road beside it, and its own bridges.
            | dict.fromkeys(self.rails.get(at, ()), 1)
            for at in entry
        }

    def _roster(self, side: int) -> dict[int, Formation]:
        scenario = self.scenario
        entries = [entry for entry in scenario.units if self.side_named[fold(entry.side)] == side]
        ids = {fold(entry.name): number for number, entry in enumerate(entries, 1)}
        kinds = {fold(name): (name, kind) for name, kind in scenario.kinds.items()}
        roster = {
            number: Formation(
                number, entry, *kinds[fold(entry.kind)], ids[fold(entry.hq)] if entry.hq else None
            )
            for number, entry in enumerate(entries, 1)
        }
        for formation in roster.values():
            if formation.entry.reserve and formation.hq:
                roster[formation.hq].reserves.append(formation.id)
        return roster


def _right_hand(walk: Sequence[Hex]) -> Iterator[tuple[Hex, Hex]]:
    """The hexsides on a walker's right: clockwise from the way on to the way back."""
    headings = [neighbours(at).index(onward) for at, onward in pairwise(walk)]
    if not headings:
        return
    for at, came, goes in zip(
        walk, [headings[0], *headings], [*headings, headings[-1]], strict=True
    ):
        # Where the walk doubles back, the river goes all the way round the hex.
        for turn in range(1, (came + 3 - goes) % 6 or 6):
            yield at, neighbours(at)[(goes + turn) % 6]
