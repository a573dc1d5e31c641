"""A scenario laid out for quick look-ups. Nothing here changes during a game."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from turnpost.rules.hexes.geometry import Hex, distance, joined
from turnpost.rules.hexes.rows import grid_of, symbols
from turnpost.rules.regimes.scenario.model import Scenario
from turnpost.rules.regimes.scenario.values import NEUTRAL, Stance

Owners = str
"""One regime's symbol for each hex, row by row."""


class Atlas:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.rules = scenario.rule_variables
        self.grid = grid_of(scenario.map)
        self.index = {at: number for number, at in enumerate(self.grid.hexes)}
        kinds = {terrain.symbol: terrain for terrain in scenario.terrain}
        self.terrain = {at: kinds[symbol] for at, symbol in symbols(scenario.map).items()}
        self.land = {at for at, terrain in self.terrain.items() if not terrain.sea}
        self.roads = _links(scenario.roads)
        self.rails = _links(scenario.rails)
        self.troop_types = {kind.name: kind for kind in scenario.troop_types}
        self.locations = {location.at: location for location in scenario.locations}
        self.location_names = [location.name for location in scenario.locations]
        self.ports = {at for at, location in self.locations.items() if location.port}
        self.names = [regime.name for regime in scenario.regimes]
        self.symbols = [regime.symbol for regime in scenario.regimes]
        self.by_symbol = {symbol: number for number, symbol in enumerate(self.symbols)}
        self.events = {event.name: event for event in scenario.events}
        self.cards = {card.name: card for card in scenario.cards}
        self._around: dict[tuple[Hex, int], list[tuple[Hex, int]]] = {}

    def first_owners(self) -> Owners:
        return "".join(
            symbol if at in self.land and symbol in self.by_symbol else NEUTRAL
            for at, symbol in symbols(self.scenario.owners).items()
        )

    def first_stance(self, one: int, other: int) -> Stance:
        first, second = self.scenario.regimes[one], self.scenario.regimes[other]
        pairs = (first, second.name), (second, first.name)
        if one == other or any(name in (*regime.allies, regime.uber) for regime, name in pairs):
            return "alliance"
        if first.uber is not None and first.uber == second.uber:
            return "alliance"
        return "peace" if any(name in regime.peace for regime, name in pairs) else "war"

    def owner(self, owners: Owners, at: Hex) -> int | None:
        return self.by_symbol.get(owners[self.index[at]])

    def repaint(self, owners: Owners, changes: Mapping[Hex, str]) -> Owners:
        for at, symbol in changes.items():
            place = self.index[at]
            if owners[place] != symbol:
                owners = owners[:place] + symbol + owners[place + 1 :]
        return owners

    def rows(self, owners: Owners) -> list[str]:
        width = self.grid.width
        return [owners[start : start + width] for start in range(0, len(owners), width)]

    def around(self, centre: Hex, radius: int) -> list[tuple[Hex, int]]:
        """The hexes within the radius, each with its distance."""
        if (centre, radius) not in self._around:
            near = self.grid.within(centre, radius)
            self._around[centre, radius] = [(at, distance(centre, at)) for at in near]
        return self._around[centre, radius]

    def total(self, troops: Mapping[str, int], quality: str) -> int:
        """One of the troop types' numbers, such as `upkeep`, added up over the troops."""
        kinds = self.troop_types
        return sum(int(getattr(kinds[name], quality)) * count for name, count in troops.items())

    def average(self, troops: Mapping[str, int], quality: str) -> int:
        return self.total(troops, quality) // sum(troops.values())

    def entrench_cap(self, at: Hex) -> int:
        location = self.locations.get(at)
        return self.terrain[at].entrench + (location.entrench if location else 0)


def _links(routes: Iterable[Sequence[Hex]]) -> set[tuple[Hex, Hex]]:
    """Every step along the routes, in both directions."""
    steps = {step for route in routes for step in pairwise(joined(route))}
    return steps | {(end, start) for start, end in steps}
