"""The map as a picture."""

from collections.abc import Container, Iterator, Sequence

from turnpost.engine.colours import seat_colours
from turnpost.engine.drawing import Circle, Drawing, Label, Line, Shape
from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.hexes.shapes import INK, Layout
from turnpost.rules.regimes.atlas import Atlas, Owners
from turnpost.rules.regimes.view import View

PAPER = "#f7f4ea"
FOG = "#59616e"
ROAD = "#a87b4a"
BATTLE = "#c62828"

Colours = Sequence[str]
"""By regime."""


def colours_of(atlas: Atlas, view: View, names: Sequence[str]) -> Colours:
    """The scenario's, but a seat that is named after a colour gives that to its regime."""
    seats = ["" if power.seat is None else names[power.seat] for power in view.regimes]
    return seat_colours(seats, _usual_colours(atlas))


def _usual_colours(atlas: Atlas) -> Colours:
    return [atlas.scenario.colour(regime) for regime in range(len(atlas.names))]


def draw_start(atlas: Atlas) -> Drawing:
    layout, colours = Layout.fit(atlas.grid), _usual_colours(atlas)
    shapes = [*_map(atlas, layout, colours, atlas.first_owners(), atlas.land)]
    return _framed(atlas, layout, colours, shapes)


def draw(atlas: Atlas, view: View, names: Sequence[str]) -> Drawing:
    layout, colours = Layout.fit(atlas.grid), colours_of(atlas, view, names)
    watched = atlas.land if atlas.scenario.is_campaign_room else set(view.watched)
    fought = dict.fromkeys(one.at for one in view.history if one.kind in ("attacked", "strike"))
    shapes = [
        *_map(atlas, layout, colours, "".join(view.owners), watched),
        *(layout.hexagon(at, None, BATTLE, 3) for at in fought),
        *_counters(atlas, layout, colours, view),
    ]
    return _framed(atlas, layout, colours, shapes)


def _framed(atlas: Atlas, layout: Layout, colours: Colours, shapes: list[Shape]) -> Drawing:
    names = [
        Label(layout.point(at, 0, 0.86), location.name, max(10, layout.size * 0.36))
        for at, location in atlas.locations.items()
    ]
    legend = [(colours[number], name) for number, name in enumerate(atlas.names)]
    legend += dict.fromkeys((terrain.colour, terrain.name) for terrain in atlas.terrain.values())
    return Drawing(layout.width, layout.height, PAPER, shapes + names + layout.numbers(), legend)


def _map(
    atlas: Atlas, layout: Layout, colours: Colours, owners: Owners, watched: Container[Hex]
) -> Iterator[Shape]:
    for at, terrain in atlas.terrain.items():
        owner, fill = atlas.owner(owners, at), terrain.colour
        if owner is not None:
            fill = _mix(fill, colours[owner], 7)
        if at not in watched and at in atlas.land:
            fill = _mix(fill, FOG, 18)
        yield layout.hexagon(at, fill, _mix(fill, INK, 12))
    for links, colour, width in ((atlas.roads, ROAD, 0.13), (atlas.rails, INK, 0.05)):
        for step in sorted(step for step in links if step[0] < step[1]):
            yield layout.route(step, colour, layout.size * width)
    yield from _borders(atlas, layout, colours, owners)
    for at, location in atlas.locations.items():
        owner = atlas.owner(owners, at)
        fill = "#ffffff" if owner is None else colours[owner]
        yield Circle(layout.point(at), layout.size * 0.42, fill, INK, 2)
        yield Label(layout.point(at), str(location.victory), layout.size * 0.45)


def _borders(atlas: Atlas, layout: Layout, colours: Colours, owners: Owners) -> Iterator[Shape]:
    """Each regime's colour runs just inside its frontier and its coast."""
    for at in atlas.grid.hexes:
        if (owner := atlas.owner(owners, at)) is None:
            continue
        x, y = layout.point(at)
        for beside in atlas.grid.adjacent[at]:
            if atlas.owner(owners, beside) != owner:
                side = layout.hexside(at, beside, INK).points
                inside = [(x + (px - x) * 0.92, y + (py - y) * 0.92) for px, py in side]
                yield Line(inside, colours[owner], layout.size * 0.14)


def _counters(atlas: Atlas, layout: Layout, colours: Colours, view: View) -> Iterator[Shape]:
    stacks: dict[Hex, list[tuple[str, str | None, int | None]]] = {}
    for unit in sorted(view.units, key=lambda unit: unit.is_hq):
        stacks.setdefault(unit.at, []).append((view.regime, unit.name, unit.size))
    for one in view.contacts:
        size = sum(one.troops.values()) if one.troops else None
        stacks.setdefault(one.at, []).append((one.regime, one.name, size))
    for at, stack in stacks.items():
        regime, name, _ = stack[0]
        sizes = [size for *_, size in stack]
        total = "?" if None in sizes else str(sum(filter(None, sizes)))
        colour = _mix(colours[atlas.names.index(regime)], "#ffffff", 25)
        yield from layout.counter(at, colour, _initials(name or ""), total, len(stack))


def _initials(name: str) -> str:
    """`2nd Rifles` gives `2R`, and `Army HQ` gives `AHQ`."""
    parts = (
        "".join(filter(str.isdigit, word)) or (word if word.isupper() else word[0].upper())
        for word in name.split()
    )
    return "".join(parts)[:4]


def _mix(colour: str, tint: str, percent: int) -> str:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(tint[1:]), strict=True)
    return "#" + bytes((a * (100 - percent) + b * percent) // 100 for a, b in channels).hex()
