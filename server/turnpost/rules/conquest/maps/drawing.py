"""A map as a picture: land from its outlines or, lacking those, discs joined by their links."""

import colorsys
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from turnpost.engine.drawing import Circle, Drawing, Label, Line, Point, Polygon, Shape
from turnpost.engine.text import shorten
from turnpost.rules.conquest.maps.model import Map, Spot, Territory

SEA, SHALLOWS, FOG = "#cfe3ee", "#f1f6f9", "#a3adb8"
INK, FAINT, PAPER = "#1c2430", "#5f7385", "#ffffff"

_WIDTHS = (1200, 2400)
_HUES = (190, 50, 0, 220, 110, 25, 315, 70, 265, 160)
_ARROWHEAD = ((1, 0), (1.9, 0.2), (1.9, -0.2))
"""Corners, as radii from a disc's centre and radians off the link."""
_KEY_ROW, _KEY_COLUMN = 24, 200
_MOST_IN_KEY = 48
_LEAST_RADIUS_FOR_NAMES = 7


@dataclass(frozen=True)
class Mark:
    """How one territory is shown."""

    colour: str | None
    """None is fog."""
    label: str = ""


def draw_map(
    map: Map, marks: Mapping[int, Mark], legend: Sequence[tuple[str, str]] = ()
) -> Drawing:
    """A territory without a mark is under fog."""
    picture = _Picture(map, marks)
    ground = picture.lands() if picture.has_outlines else picture.discs()
    key = list(picture.key())
    bottom = max((shape.centre[1] + _KEY_ROW for shape in key), default=picture.height)
    shapes = [*ground, *picture.labels(), *key]
    water = SEA if picture.has_outlines else SHALLOWS
    return Drawing(picture.width, round(bottom), water, shapes, legend)


def draw_bonuses(map: Map) -> Drawing:
    """The map before any game, coloured by its bonuses."""
    homes = _homes(map)
    return draw_map(map, {t.id: Mark(_tint(homes.get(t.id), 0.8)) for t in map.territories})


class _Picture:
    def __init__(self, map: Map, marks: Mapping[int, Mark]) -> None:
        self.map = map
        self.marks = {t.id: marks.get(t.id, Mark(None)) for t in map.territories}
        self.homes = _homes(map)
        self.has_outlines = all(territory.outline for territory in map.territories)
        self.width = _WIDTHS[0] if self.has_outlines else min(map.width, _WIDTHS[1])
        self.scale = self.width / map.width
        self.height = map.height * self.scale
        self.radius = 10 if self.has_outlines else 14 * self.scale

    def at(self, spot: Spot) -> Point:
        return spot[0] * self.scale, spot[1] * self.scale

    def lands(self) -> Iterator[Shape]:
        rings = [(t.id, [*map(self.at, ring)]) for t in self.map.territories for ring in t.outline]
        for id, ring in rings:
            yield Line([*ring, *ring[:2]], _tint(self.homes.get(id), 0.62), 6)
        for id, ring in rings:
            yield Polygon(ring, self.marks[id].colour or FOG, "#3d4a57", 0.7)
        for edge in self._frontiers(rings):
            yield Line(edge, INK, 2)
        for route in self.map.routes:
            yield Line([*map(self.at, route)], INK, 1.4)
            for end in route:
                if 0 < end[0] < self.map.width:
                    yield Circle(self.at(end), 2.2, PAPER, INK)

    def _frontiers(self, rings: Sequence[tuple[int, Sequence[Point]]]) -> Iterator[Sequence[Point]]:
        """The edges that have another bonus on each side."""
        sides: dict[tuple[Point, ...], set[int | None]] = {}
        for id, ring in rings:
            for edge in pairwise([*ring, ring[0]]):
                sides.setdefault(tuple(sorted(edge)), set()).add(self.homes.get(id))
        return (edge for edge, homes in sides.items() if len(homes) > 1)

    def discs(self) -> Iterator[Shape]:
        by_id = {territory.id: territory for territory in self.map.territories}
        links = {(t.id, other) for t in self.map.territories for other in t.neighbors}
        once = [(by_id[a], by_id[b]) for a, b in sorted(links) if a < b or (b, a) not in links]
        yield from self._islands(once)
        for start, end in once:
            yield from self._link(start, end, one_way=(end.id, start.id) not in links)
        for territory in self.map.territories:
            colour = self.marks[territory.id].colour or FOG
            yield Circle(self.at(territory.centre), self.radius, colour, INK, self.radius / 12)

    def _islands(self, links: Sequence[tuple[Territory, Territory]]) -> Iterator[Shape]:
        """Pale land under each bonus."""
        shore = self.radius * 1.9
        for start, end in links:
            home, ends = self.homes.get(start.id), (self.at(start.centre), self.at(end.centre))
            if home is not None and home == self.homes.get(end.id):
                short = math.dist(*ends) < 14 * self.radius
                yield Line(ends, _tint(home, 0.85), 2 * shore if short else shore / 3)
        for territory in self.map.territories:
            yield Circle(
                self.at(territory.centre), shore, _tint(self.homes.get(territory.id), 0.85)
            )

    def _link(self, start: Territory, end: Territory, *, one_way: bool) -> Iterator[Shape]:
        (x, y), (to_x, to_y) = self.at(start.centre), self.at(end.centre)
        # A link across most of the map goes round the back, off one edge and in at the other.
        wraps = abs(to_x - x) > 0.7 * self.width and len(self.map.territories) > 12
        around = math.copysign(self.width, to_x - x) if wraps else 0
        thickness = self.radius / 11
        if around:
            yield Line([(x, y), (to_x - around, to_y)], FAINT, thickness)
        yield Line([(x + around, y), (to_x, to_y)], FAINT, thickness)
        if one_way:
            back = math.atan2(y - to_y, x + around - to_x)
            corners = [(self.radius * far, back + turn) for far, turn in _ARROWHEAD]
            yield Polygon(
                [(to_x + r * math.cos(a), to_y + r * math.sin(a)) for r, a in corners], INK
            )

    def labels(self) -> Iterator[Shape]:
        for territory in self.map.territories:
            (x, y), mark = self.at(territory.centre), self.marks[territory.id]
            if self.has_outlines and mark.label:
                y -= 4
                # The disc has the owner's colour, as it may hide most of a small island.
                yield Circle((x, y), self.radius + 1.5, PAPER, INK, 0.7)
                yield Circle((x, y), self.radius - 0.7, mark.colour or FOG)
            if mark.label:
                size = self.radius * min(1.2, 3 / len(mark.label))
                yield Label((x, y), mark.label, size, _ink_on(mark.colour or FOG))
            if self.radius >= _LEAST_RADIUS_FOR_NAMES:
                size = 10 if self.has_outlines else self.radius * 0.8
                below = self.radius + size * 0.7 if mark.label or not self.has_outlines else 0
                yield Label((x, y + below), shorten(territory.name, 22), size)

    def key(self) -> Iterator[Circle | Label]:
        """What each bonus pays, under the map, and whose work the map is."""
        paying = [(n, bonus) for n, bonus in enumerate(self.map.bonuses) if bonus.value]
        columns = max(1, self.width // _KEY_COLUMN)
        for place, (number, bonus) in enumerate(paying if len(paying) <= _MOST_IN_KEY else ()):
            row, column = divmod(place, columns)
            x, y = column * _KEY_COLUMN + 26, self.height + (row + 0.5) * _KEY_ROW
            name = shorten(bonus.name, 22)
            yield Circle((x, y), 10.5, _tint(number, 0.8), _tint(number, 0.62), 2)
            yield Label((x, y), f"{bonus.value:+}", 10)
            # Labels are centred, so half of the name's likely width is added.
            yield Label((x + 20 + 3.2 * len(name), y), name, 12)
        if self.map.credit:
            yield Label((self.width * 0.62, self.height - 14), self.map.credit, 9, FAINT)


def _homes(map: Map) -> dict[int, int]:
    """For each territory, the place in the list of its smallest bonus, paying ones first."""
    ranked = sorted(enumerate(map.bonuses), key=lambda n: (n[1].value > 0, -len(n[1].territories)))
    return {member: number for number, bonus in ranked for member in bonus.territories}


def _tint(bonus: int | None, lightness: float) -> str:
    lap, place = divmod(bonus or 0, len(_HUES))
    saturation = 0 if bonus is None else (0.7, 0.35, 0.95)[lap % 3]
    channels = colorsys.hls_to_rgb((_HUES[place] + 9 * lap) / 360 % 1, lightness, saturation)
    return "#" + bytes(round(channel * 255) for channel in channels).hex()


def _ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 120 else PAPER
