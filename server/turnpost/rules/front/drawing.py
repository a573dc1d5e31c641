"""The map and the counters as a picture."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from turnpost.engine import Drawing
from turnpost.engine.colours import seat_colours
from turnpost.engine.drawing import Circle, Label, Polygon, Shape
from turnpost.rules.front.nameplates import nameplates
from turnpost.rules.front.roll import roll
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.view import Contact, OwnUnit, View
from turnpost.rules.hexes.geometry import Hex, joined
from turnpost.rules.hexes.shapes import INK, Layout

PAPER = "#faf8f1"
GRID = "#b9b5a3"
RIVER = "#3b82c4"
RAIL = "#5d5148"
NEUTRAL = "#ffffff"
ALARM = "#c81e1e"

Counter = OwnUnit | Contact
Colours = Sequence[str]
"""By seat."""


def draw_map(theatre: Theatre) -> Drawing:
    """As the scenario starts, without units."""
    layout, scenario = Layout.fit(theatre.grid), theatre.scenario
    colours = seat_colours([""] * len(scenario.sides))
    shapes = [
        *_land(theatre, layout, colours, set()),
        *_cities(theatre, layout, colours, theatre.first_owners()),
        *nameplates(theatre, layout, (), PAPER, GRID),
    ]
    sides = [(colours[seat], side.name) for seat, side in enumerate(scenario.sides)]
    return Drawing(layout.width, layout.height, PAPER, shapes, sides + _terrain_key(theatre))


def draw_view(theatre: Theatre, view: View, names: Sequence[str]) -> Drawing:
    layout, colours = Layout.fit(theatre.grid), seat_colours(names)
    owners = {city.at: city.owner for city in view.cities if city.owner is not None}
    occupied = {unit.at for units in (view.units, view.contacts) for unit in units if unit.at}
    named, below = roll(view, layout, colours)
    shapes = [
        *_land(theatre, layout, colours, fogged=set(theatre.grid.hexes).difference(view.sight)),
        *_cities(theatre, layout, colours, owners),
        *(layout.hexagon(at, None, colours[view.seat], 3) for at in view.temporary_sources),
        *_counters(theatre, layout, colours, 1 - view.seat, view.contacts),
        *_counters(theatre, layout, colours, view.seat, view.units),
        *(
            Circle(layout.point(unit.at, -0.6, -0.6), layout.size * 0.2, ALARM, PAPER)
            for unit in view.units
            if unit.at and (unit.held or not unit.supplied)
        ),
        *nameplates(theatre, layout, occupied, PAPER, GRID),
        *named,
    ]
    key = [(colours[side.seat], f"{names[side.seat]} ({side.side})") for side in view.sides]
    key += [
        (ALARM, "out of supply or held"),
        (_fogged(theatre.scenario.terrain["."].colour), "out of sight"),
    ]
    return Drawing(layout.width, layout.height + below, PAPER, shapes, key + _terrain_key(theatre))


def _terrain_key(theatre: Theatre) -> list[tuple[str, str]]:
    return sorted({(terrain.colour, terrain.name) for terrain in theatre.terrain.values()})


def _fogged(colour: str) -> str:
    return "#" + "".join(f"{channel * 3 // 4 + 24:02x}" for channel in bytes.fromhex(colour[1:]))


def _land(theatre: Theatre, layout: Layout, colours: Colours, fogged: set[Hex]) -> Iterator[Shape]:
    yield from layout.numbers()
    for at, terrain in theatre.terrain.items():
        yield layout.hexagon(at, _fogged(terrain.colour) if at in fogged else terrain.colour, GRID)
    for river in theatre.scenario.rivers:
        for left, right in theatre.course(river):
            yield layout.hexside(left, right, RIVER, layout.size * 0.18)
    for line in theatre.scenario.rails:
        yield layout.route(joined(line), RAIL, layout.size * 0.09)
    for seat, side in enumerate(theatre.scenario.sides):
        for at in side.supply:
            corners = [
                layout.point(at, *corner) for corner in ((0, -0.8), (0.7, 0.45), (-0.7, 0.45))
            ]
            yield Polygon(corners, colours[seat], INK)


def _cities(
    theatre: Theatre, layout: Layout, colours: Colours, owners: Mapping[Hex, int]
) -> Iterator[Shape]:
    for at, city in theatre.cities.items():
        colour = colours[owners[at]] if at in owners else NEUTRAL
        yield layout.hexagon(at, None, INK, layout.size * 0.1)
        yield Circle(layout.point(at), layout.size * 0.55, colour, INK)
        yield Label(layout.point(at), str(city.points), layout.size * 0.7)


def _counters(
    theatre: Theatre, layout: Layout, colours: Colours, seat: int, units: Sequence[Counter]
) -> Iterator[Shape]:
    """One counter for a hex's troops or its ships at sea; a dot for aircraft and ships in port."""
    stacks, dots = defaultdict(list), {}
    for unit in units:
        if unit.at and (
            unit.arm == "ground" or (unit.arm == "naval" and theatre.terrain[unit.at].sea)
        ):
            stacks[unit.at].append(unit)
        elif unit.at:
            dots[unit.at, unit.arm] = layout.point(
                unit.at, 0.68 if seat else -0.68, -0.25 if unit.arm == "air" else 0.35
            )
    for at, stack in stacks.items():
        top = max(stack, key=lambda unit: unit.strength)
        symbol = theatre.scenario.kinds[top.kind].symbol
        steps = sum(unit.strength for unit in stack)
        yield from layout.counter(at, colours[seat], symbol, str(steps), len(stack))
    for (_, arm), centre in dots.items():
        yield Circle(centre, layout.size * 0.26, colours[seat], INK)
        yield Label(centre, arm[0].upper(), layout.size * 0.36)
