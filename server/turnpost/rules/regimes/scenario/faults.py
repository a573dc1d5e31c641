"""What is wrong with a scenario's map and forces, across its fields."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from turnpost.engine import NameIndex, Problem, fold
from turnpost.rules.hexes.faults import Fault, Place, repeated
from turnpost.rules.hexes.geometry import Hex, hex_name, straight_line
from turnpost.rules.hexes.rows import grid_of, symbols, unknown_symbols
from turnpost.rules.regimes.scenario.forces import MAX_HQS, MAX_UNITS, UnitSpec
from turnpost.rules.regimes.scenario.model import MEASURES, Scenario
from turnpost.rules.regimes.scenario.values import NEUTRAL, POLITICAL, SUPPLY, UNKNOWN

MAX_HEXES = 10_000
MAX_ROUTE_HEXES = 20_000


def unknown(place: Place, noun: str, name: str | None, known: Iterable[str]) -> Iterator[Fault]:
    """A scenario spells each name the same way throughout."""
    names = list(known)
    if name is not None and name not in names:
        found = NameIndex(noun, zip(names, names, strict=True)).find(name)
        spelling = f"there is no {noun} called {name!r}; did you mean {found}?"
        yield place, found.message if isinstance(found, Problem) else spelling


def repeats(table: str, field: str, values: Iterable[object], what: str = "") -> Iterator[Fault]:
    for number in repeated(values):
        yield (table, number, field), f"an earlier one{what} has the same {field}"


def map_faults(scenario: Scenario) -> Iterator[Fault]:
    """The other checks need a map that passes these."""
    grid, owned = grid_of(scenario.map), grid_of(scenario.owners)
    if grid.width * grid.height > MAX_HEXES:
        yield ("map",), f"a map may have at most {MAX_HEXES} hexes"
    if owned != grid:
        sizes = f"{owned.width} by {owned.height}, but the map is {grid.width} by {grid.height}"
        yield ("owners",), f"this is {sizes}"
    kinds = {terrain.symbol for terrain in scenario.terrain}
    owners = {NEUTRAL, *(regime.symbol for regime in scenario.regimes)}
    owners |= {terrain.symbol for terrain in scenario.terrain if terrain.sea}
    yield from ((("map",), fault) for fault in unknown_symbols(scenario.map, kinds))
    yield from ((("owners",), fault) for fault in unknown_symbols(scenario.owners, owners))
    yield from repeats("terrain", "symbol", (terrain.symbol for terrain in scenario.terrain))


class Survey:
    """A scenario's names and hexes, to check references against."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.grid = grid_of(scenario.map)
        self.seas = {terrain.symbol for terrain in scenario.terrain if terrain.sea}
        self.terrain = symbols(scenario.map)
        self.owners = symbols(scenario.owners)
        self.regimes = {regime.name: regime for regime in scenario.regimes}
        self.troop_types = [kind.name for kind in scenario.troop_types]

    def off_map(self, place: Place, at: Hex | None) -> Iterator[Fault]:
        if at is not None and at not in self.grid:
            size = f"{self.grid.width} columns and {self.grid.height} rows"
            yield place, f"hex {hex_name(at)} is off the map, which has {size}"

    def off_land(self, place: Place, at: Hex | None) -> Iterator[Fault]:
        yield from self.off_map(place, at)
        if at is not None and self.terrain.get(at) in self.seas:
            yield place, f"hex {hex_name(at)} is at sea"

    def regime(self, place: Place, name: str | None) -> Iterator[Fault]:
        return unknown(place, "regime", name, self.regimes)

    def troops(self, place: Place, names: Iterable[str]) -> Iterator[Fault]:
        for name in names:
            yield from unknown(place, "troop type", name, self.troop_types)

    def unit(self, place: Place, unit: UnitSpec, hqs: Iterable[str]) -> Iterator[Fault]:
        yield from self.regime((*place, "regime"), unit.regime)
        yield from self.off_land((*place, "at"), unit.at)
        yield from self.troops((*place, "troops"), unit.troops)
        yield from self.troops((*place, "establishment"), unit.establishment or ())
        yield from unknown((*place, "hq"), "HQ of its regime", unit.hq, hqs)


def setting_faults(survey: Survey) -> Iterator[Fault]:
    scenario = survey.scenario
    for table in ("regimes", "troop_types", "locations", "events", "cards"):
        yield from repeats(table, "name", (fold(one.name) for one in getattr(scenario, table)))
    for number, name in enumerate(survey.troop_types):
        if fold(name) in (SUPPLY, POLITICAL):
            yield ("troop_types", number, "name"), "this name is kept for what locations make"
    for number, name in enumerate(scenario.stats):
        yield from unknown(("stats", number), "series", name, [*MEASURES, *scenario.variables])
        if name == "troops":
            yield ("stats", number), "this name is kept for the count of troops"
    yield from _route_faults(survey)
    yield from _regime_faults(survey)
    yield from _location_faults(survey)
    yield from _unit_faults(survey)


def _route_faults(survey: Survey) -> Iterator[Fault]:
    length = 0
    for kind in ("roads", "rails"):
        for number, route in enumerate(getattr(survey.scenario, kind)):
            place = (kind, number)
            off = [fault for at in route for fault in survey.off_map(place, at)]
            yield from off
            for start, end in () if off else pairwise(route):
                line = straight_line(start, end)
                length += len(line)
                if length > MAX_ROUTE_HEXES:
                    yield place, f"roads and rails may run for {MAX_ROUTE_HEXES} hexes in all"
                    return
                for at in line:
                    yield from survey.off_land(place, at)


def _regime_faults(survey: Survey) -> Iterator[Fault]:
    regimes = survey.scenario.regimes
    yield from repeats("regimes", "symbol", (regime.symbol for regime in regimes))
    if all(regime.asleep for regime in regimes):
        yield ("regimes",), "every regime is asleep, so nobody would ever have a turn"
    if not survey.scenario.playable:
        yield ("regimes",), "no regime is playable"
    for number, regime in enumerate(regimes):
        place = ("regimes", number)
        if regime.symbol in {NEUTRAL, UNKNOWN, *survey.seas}:
            yield (*place, "symbol"), f"{regime.symbol!r} is kept for hexes that no regime owns"
        others = [name for name in survey.regimes if name != regime.name]
        named: dict[str, Sequence[str | None]]
        named = {"allies": regime.allies, "peace": regime.peace, "uber": [regime.uber]}
        for field, names in named.items():
            for name in names:
                yield from unknown((*place, field), "other regime", name, others)
        if regime.uber in others and survey.regimes[regime.uber].uber:
            yield (*place, "uber"), f"{regime.uber} is an unter-regime itself"
        yield from survey.troops((*place, "designs"), regime.designs)


def _location_faults(survey: Survey) -> Iterator[Fault]:
    scenario = survey.scenario
    yield from repeats("locations", "at", (location.at for location in scenario.locations))
    holders = {regime.symbol: regime.name for regime in scenario.regimes}
    for number, location in enumerate(scenario.locations):
        place = ("locations", number)
        yield from survey.off_land((*place, "at"), location.at)
        for name in location.produces:
            products = [SUPPLY, POLITICAL, *survey.troop_types]
            yield from unknown((*place, "produces"), "product", name, products)
        if (total := sum(location.produces.values())) > 100:
            yield (*place, "produces"), f"the shares add up to {total}%"
        holder = holders.get(survey.owners.get(location.at, NEUTRAL))
        hqs = (unit.name for unit in scenario.units if unit.is_hq and unit.regime == holder)
        yield from unknown((*place, "hq"), "HQ of its owner", location.hq, hqs)


def _unit_faults(survey: Survey) -> Iterator[Fault]:
    units = survey.scenario.units
    names = ((unit.regime, fold(unit.name)) for unit in units)
    yield from repeats("units", "name", names, " of its regime")
    hqs = [unit for unit in units if unit.is_hq]
    for counted, most, noun in ((units, MAX_UNITS, "units"), (hqs, MAX_HQS, "HQs")):
        for regime, count in Counter(unit.regime for unit in counted).items():
            if count > most:
                yield ("units",), f"{regime} has {count} {noun}; a regime may have {most}"
    standing: dict[Hex, str] = {}
    for number, unit in enumerate(units):
        place = ("units", number)
        superiors = {hq.name: hq.hq for hq in hqs if hq.regime == unit.regime}
        yield from survey.unit(place, unit, superiors)
        if standing.setdefault(unit.at, unit.regime) != unit.regime:
            yield (*place, "at"), f"a unit of {standing[unit.at]} already stands there"
        above = unit.hq
        for _ in superiors:
            above = superiors.get(above or "")
        if above is not None:
            yield (*place, "hq"), "its chain of HQs runs in a circle"
