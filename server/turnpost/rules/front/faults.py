"""What can be wrong with a scenario whose every field is right by itself."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from turnpost.engine import NameIndex, Problem, fold
from turnpost.rules.front.scenario import Entry, Scenario
from turnpost.rules.front.tables import MAX_GROUND_MOVES, MISSIONS, Kind
from turnpost.rules.front.theatre import SIDES, Theatre
from turnpost.rules.hexes.faults import Fault, Place, in_rounds, repeated
from turnpost.rules.hexes.geometry import Hex, distance, hex_name, joined
from turnpost.rules.hexes.rows import grid_of, unknown_symbols

MAX_LINE_HEXES = 50_000


def faults(scenario: Scenario) -> Iterator[Fault]:
    return in_rounds(
        chain(_maps(scenario), _hexes(scenario), _names(scenario), _tables(scenario)),
        chain(_references(scenario), _victory(scenario), _line_length(scenario)),
        chain(_places(scenario), _lines(scenario), _units(scenario)),
    )


def _maps(scenario: Scenario) -> Iterator[Fault]:
    known = " ".join(scenario.terrain)
    for message in unknown_symbols(scenario.map, scenario.terrain):
        yield ("map",), f"{message}; the terrain symbols are {known}"
    if scenario.zone_map:
        grid = grid_of(scenario.map)
        if grid_of(scenario.zone_map) != grid:
            yield ("zone_map",), f"it must be {grid.width} by {grid.height} hexes, like the map"
        for message in unknown_symbols(scenario.zone_map, "12345"):
            yield ("zone_map",), f"{message}; the zones are 1 to 5"


def _hexes(scenario: Scenario) -> Iterator[Fault]:
    grid = grid_of(scenario.map)
    for place, at in _mentions(scenario):
        if at not in grid:
            yield place, f"{hex_name(at)} is off the map, which is {grid.width} by {grid.height}"


def _mentions(scenario: Scenario) -> Iterator[tuple[Place, Hex]]:
    for index, side in enumerate(scenario.sides):
        yield from ((("sides", index, "supply"), at) for at in side.supply)
    for index, city in enumerate(scenario.cities):
        yield ("cities", index, "at"), city.at
    for index, river in enumerate(scenario.rivers):
        yield from ((("rivers", index, "bank"), at) for at in river.bank)
        yield from ((("rivers", index, "hexsides"), at) for pair in river.hexsides for at in pair)
    for index, line in enumerate(scenario.rails):
        yield from ((("rails", index), at) for at in line)
    for index, entry in enumerate(scenario.units):
        if entry.at:
            yield ("units", index, "at"), entry.at


def _names(scenario: Scenario) -> Iterator[Fault]:
    for index in repeated(fold(side.name) for side in scenario.sides):
        yield ("sides", index, "name"), "the other side has this name"
    for index in repeated(fold(city.name) for city in scenario.cities):
        yield ("cities", index, "name"), "another city has this name"
    for index in repeated(city.at for city in scenario.cities):
        yield ("cities", index, "at"), "another city is in this hex"
    for index in repeated((fold(entry.side), fold(entry.name)) for entry in scenario.units):
        yield ("units", index, "name"), "another unit of this side has this name"
    for index in repeated(map(fold, scenario.kinds)):
        yield (
            ("kinds", list(scenario.kinds)[index]),
            "it differs from another kind only in case or spacing",
        )


def _tables(scenario: Scenario) -> Iterator[Fault]:
    for name, kind in scenario.kinds.items():
        for mission in kind.missions:
            if mission not in MISSIONS[kind.arm]:
                yield ("kinds", name, "missions"), f"{kind.arm} units have no {mission} mission"
        if kind.arm == "ground" and kind.moves > MAX_GROUND_MOVES:
            yield ("kinds", name, "moves"), f"a ground unit may have at most {MAX_GROUND_MOVES}"
        if kind.hq and kind.arm != "ground":
            yield ("kinds", name, "hq"), "an HQ must be a ground unit"
    for index, (worse, better) in enumerate(pairwise(scenario.combat), 1):
        if better.odds <= worse.odds:
            yield ("combat", index, "odds"), "each column needs better odds than the one before"
    for index, zone in enumerate(scenario.zones):
        if not all(any(season.chances.values()) for season in zone.climate):
            yield ("zones", index, "climate"), "each season needs a chance above 0"


def _references(scenario: Scenario) -> Iterator[Fault]:
    sides = NameIndex("side", ((side.name, side) for side in scenario.sides))
    kinds = NameIndex("kind", scenario.kinds.items())
    hq_kinds = {fold(name) for name, kind in scenario.kinds.items() if kind.hq}
    hqs = {
        side: NameIndex(
            "HQ",
            (
                (entry.name, entry)
                for entry in scenario.units
                if fold(entry.side) == side and fold(entry.kind) in hq_kinds
            ),
        )
        for side in (fold(side.name) for side in scenario.sides)
    }
    for index, city in enumerate(scenario.cities):
        if city.owner and isinstance(problem := sides.find(city.owner), Problem):
            yield ("cities", index, "owner"), problem.message
    for index, entry in enumerate(scenario.units):
        found: dict[str, object] = {"side": sides.find(entry.side), "kind": kinds.find(entry.kind)}
        if entry.hq and entry.side in sides:
            found["hq"] = hqs[fold(entry.side)].find(entry.hq)
        for key, thing in found.items():
            if isinstance(thing, Problem):
                yield ("units", index, key), thing.message


def _victory(scenario: Scenario) -> Iterator[Fault]:
    total, needs = scenario.city_points, [scenario.points_to_win(side) for side in SIDES]
    if sum(needs) <= total:
        yield ("sides",), f"both could win: they need {needs[0]} and {needs[1]} of {total} points"
    for side in SIDES:
        if needs[side] > total:
            yield (
                ("sides", side, "victory"),
                f"it needs {needs[side]} points, but the cities have {total}",
            )


def _line_length(scenario: Scenario) -> Iterator[Fault]:
    lines = [*scenario.rails, *(river.bank for river in scenario.rivers)]
    if sum(distance(*leg) or 1 for line in lines for leg in pairwise(line)) > MAX_LINE_HEXES:
        yield (), f"rails and rivers may run through at most {MAX_LINE_HEXES} hexes in all"


def _places(scenario: Scenario) -> Iterator[Fault]:
    theatre = Theatre(scenario)
    for index, city in enumerate(scenario.cities):
        if theatre.terrain[city.at].sea:
            yield ("cities", index, "at"), f"{hex_name(city.at)} is sea"
        elif city.port and not theatre.coast(city.at):
            yield ("cities", index, "port"), f"there is no sea beside {hex_name(city.at)}"
    for index, side in enumerate(scenario.sides):
        for at in side.supply:
            if theatre.terrain[at].sea:
                yield ("sides", index, "supply"), f"{hex_name(at)} is sea"


def _lines(scenario: Scenario) -> Iterator[Fault]:
    terrain = Theatre(scenario).terrain
    for index, line in enumerate(scenario.rails):
        if len(set(line)) < 2:
            yield ("rails", index), "it needs two different hexes"
        elif wet := [at for at in joined(line) if terrain[at].sea]:
            yield ("rails", index), f"it runs into the sea at {hex_name(wet[0])}; add a waypoint"
    for index, river in enumerate(scenario.rivers):
        if len(set(river.bank)) < 2 and not river.hexsides:
            yield ("rivers", index), "give it a bank of two hexes or more, or hexsides"
        for one, other in river.hexsides:
            if distance(one, other) != 1:
                yield (
                    ("rivers", index, "hexsides"),
                    f"{hex_name(one)} and {hex_name(other)} aren't neighbours",
                )


def _units(scenario: Scenario) -> Iterator[Fault]:
    theatre = Theatre(scenario)
    kinds = {fold(name): kind for name, kind in scenario.kinds.items()}
    stacks: list[Counter[Hex]] = [Counter(), Counter()]
    for index, entry in enumerate(scenario.units):
        kind, side = kinds[fold(entry.kind)], theatre.side_named[fold(entry.side)]
        wrong = [*_figures(scenario, entry), *_posting(theatre, entry, kind)]
        if entry.at and not entry.arrives and kind.arm == "ground":
            stacks[side][entry.at] += 1
            if stacks[1 - side][entry.at]:
                wrong.append(("at", f"the enemy is in {hex_name(entry.at)}"))
            elif stacks[side][entry.at] > theatre.house.stacking:
                wrong.append(("at", f"a hex holds at most {theatre.house.stacking} ground units"))
        yield from ((("units", index, key), message) for key, message in wrong)
    for side in SIDES:
        if not stacks[side]:
            yield ("units",), f"{scenario.sides[side].name} starts with no ground unit on the map"


def _figures(scenario: Scenario, entry: Entry) -> Iterator[tuple[str, str]]:
    if entry.full and entry.full < entry.strength:
        yield "full", f"it is less than the strength, {entry.strength}"
    for key, day in (("arrives", entry.arrives), ("withdraws", entry.withdraws)):
        if day and day < scenario.start:
            yield key, f"the scenario starts later, on {scenario.start}"
    if (
        entry.arrives
        and entry.withdraws
        and scenario.turn_of(entry.withdraws) <= scenario.turn_of(entry.arrives)
    ):
        yield "withdraws", "it must be in a later week than the arrival"


def _posting(theatre: Theatre, entry: Entry, kind: Kind) -> Iterator[tuple[str, str]]:
    if entry.hq and (kind.arm != "ground" or kind.hq):
        yield "hq", "aircraft, ships and HQs have no HQ"
    if entry.reserve:
        if not entry.hq:
            yield "hq", "a reserve needs an HQ"
        if entry.at:
            yield "at", "a reserve is with its HQ, and has no hex of its own"
    elif not entry.at:
        yield "at", "give the hex where it starts or enters"
    elif needs := _unmet_need(theatre, entry, kind, entry.at):
        yield "at", f"it needs {needs}, which {hex_name(entry.at)} is not"


def _unmet_need(theatre: Theatre, entry: Entry, kind: Kind, at: Hex) -> str | None:
    if kind.arm == "ground":
        return None if theatre.can_stand(kind, at) else "land that it can enter"
    # A base for reinforcements may be one that the side has yet to take.
    if theatre.is_base(kind, at) and (
        entry.arrives or fold(theatre.cities[at].owner or "") == fold(entry.side)
    ):
        return None
    if kind.arm == "air":
        return "an airfield of its side"
    return None if theatre.terrain[at].sea else "the sea or a port of its side"
