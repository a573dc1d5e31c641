"""A map as a picture: land from its outlines or, lacking those, discs joined by their links."""

import colorsys
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from threading import Lock

from cachetools import LRUCache, cached

from turnpost.engine.drawing import Circle, Drawing, Label, Line, Point, Polygon, Shape
from turnpost.engine.text import shorten
from turnpost.rules.conquest.maps import plane
from turnpost.rules.conquest.maps.bonuses import homes_of, hues_of
from turnpost.rules.conquest.maps.lines import lines_of
from turnpost.rules.conquest.maps.model import Map, Spot, Territory

SEA, SHALLOWS, FOG = "#cfe3ee", "#f1f6f9", "#a3adb8"
INK, FAINT, PAPER = "#1c2430", "#5f7385", "#ffffff"

_WIDEST = 2400
_SATURATIONS = (0.7, 0.4, 0.95)
_LONGEST_ISTHMUS = 260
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


_UNSEEN = Mark(None)


def draw_map(
    map: Map, marks: Mapping[int, Mark], legend: Sequence[tuple[str, str]] = ()
) -> Drawing:
    """A territory without a mark is under fog."""
    picture = _picture_of(map)
    shown = [marks.get(territory.id, _UNSEEN) for territory in map.territories]
    land = picture.lands(shown) if picture.has_outlines else picture.discs(shown)
    shapes = [*picture.ground, *land, *picture.labels(shown), *picture.credit()]
    water = SEA if picture.has_outlines else SHALLOWS
    return Drawing(picture.width, picture.bottom, water, shapes, legend, len(picture.ground))


def draw_bonuses(map: Map) -> Drawing:
    """The map before any game, coloured by its bonuses."""
    plain = _picture_of(map)
    tints = {t.id: plain.tint(plain.homes.get(t.id), 0.8) for t in map.territories}
    return draw_map(map, {id: Mark(tint) for id, tint in tints.items()})


@cached(LRUCache(2), key=id, lock=Lock())
def _picture_of(map: Map) -> "_Picture":
    """It holds its map, so no other map can get the same id meanwhile."""
    return _Picture(map)


class _Picture:
    """What all the pictures of a map share. Marks are given in the order of its territories."""

    def __init__(self, map: Map) -> None:
        self.map = map
        self.homes, self.hues = homes_of(map), hues_of(map)
        self.has_outlines = all(territory.outline for territory in map.territories)
        self.width = min(map.width // (1 + self.has_outlines), _WIDEST)
        self.scale = self.width / map.width
        self.height = map.height * self.scale
        self.radius = (20 if self.has_outlines else 14) * self.scale
        rings = [
            (number, tuple(self.at(corner) for corner in ring))
            for number, territory in enumerate(map.territories)
            for ring in territory.outline
        ]
        self.centres = [self.at(territory.centre) for territory in map.territories]
        self.rings = sorted(rings, key=lambda found: _paint_order(found[1]))
        key = list(self._key())
        self.bottom = round(max((one.centre[1] + _KEY_ROW for one in key), default=self.height))
        self.ground = [*(self._shores() if self.has_outlines else self._under_discs()), *key]

    def at(self, spot: Spot) -> Point:
        return spot[0] * self.scale, spot[1] * self.scale

    def tint(self, bonus: int | None, lightness: float) -> str:
        hue, saturation = (
            (0, 0.0) if bonus is None else (self.hues[bonus], _SATURATIONS[bonus // 10 % 3])
        )
        channels = colorsys.hls_to_rgb(hue / 360, lightness, saturation)
        return "#" + bytes(round(channel * 255) for channel in channels).hex()

    def lands(self, marks: Sequence[Mark]) -> Iterator[Shape]:
        for number, ring in self.rings:
            yield Polygon(ring, marks[number].colour or FOG, "#3d4a57", 0.7)
        yield from self._over_lands

    def discs(self, marks: Sequence[Mark]) -> Iterator[Shape]:
        """Each covers a disc of fog, and leaves its rim."""
        for centre, mark in zip(self.centres, marks, strict=True):
            if mark.colour:
                yield Circle(centre, self.radius * 0.94, mark.colour)

    def _home(self, number: int) -> int | None:
        return self.homes.get(self.map.territories[number].id)

    def _shores(self) -> Iterator[Shape]:
        for number, ring in self.rings:
            yield Line([*ring, *ring[:2]], self.tint(self._home(number), 0.62), 6)

    @cached_property
    def _over_lands(self) -> list[Shape]:
        return [*(Line(edge, INK, 2) for edge in self._frontiers()), *self._routes()]

    def _routes(self) -> Iterator[Shape]:
        for route in self.map.routes:
            yield Line([*map(self.at, route)], INK, 1.4)
            for end in (route[0], route[-1]):
                if 0 < end[0] < self.map.width:
                    yield Circle(self.at(end), 2.2, PAPER, INK)

    def _frontiers(self) -> Iterator[Sequence[Point]]:
        """The edges that have another bonus on each side."""
        sides: dict[tuple[Point, ...], set[int | None]] = {}
        for number, ring in self.rings:
            for edge in pairwise([*ring, ring[0]]):
                sides.setdefault(tuple(sorted(edge)), set()).add(self._home(number))
        return (edge for edge, homes in sides.items() if len(homes) > 1)

    def _under_discs(self) -> Iterator[Shape]:
        links = [
            (start, end, [[*map(self.at, line)] for line in lines])
            for start, end, lines in lines_of(self.map)
        ]
        yield from self._islands(links)
        for start, end, lines in links:
            yield from (Line(line, FAINT, self.radius / 9) for line in lines)
            if len(lines) > 1:
                yield from (self._signpost(lines[0][-1], end), self._signpost(lines[1][0], start))
            if start.id not in end.neighbors:
                yield self._arrowhead(*lines[-1][-2:])
            if end.id not in start.neighbors:
                yield self._arrowhead(*lines[0][1::-1])
        for centre in self.centres:
            yield Circle(centre, self.radius, FOG, INK, self.radius / 12)
        for territory in self.map.territories:
            yield from self._name(territory, self.at(territory.centre), below_disc=True)

    def _islands(
        self, links: Sequence[tuple[Territory, Territory, list[list[Point]]]]
    ) -> Iterator[Shape]:
        """Pale land under each bonus, with a darker shore."""
        shores = ((self.radius * 2.15, 0.62), (self.radius * 2, 0.86))
        for reach, lightness in shores:
            for start, end, lines in links:
                home = self.homes.get(start.id)
                if home is not None and home == self.homes.get(end.id):
                    short = math.dist(start.centre, end.centre) < _LONGEST_ISTHMUS
                    width = 2 * reach - (0 if short else 3.2 * self.radius)
                    yield from (Line(line, self.tint(home, lightness), width) for line in lines)
            for land in self.map.territories:
                colour = self.tint(self.homes.get(land.id), lightness)
                yield Circle(self.at(land.centre), reach, colour)
        yield from self._inland()

    def _inland(self) -> Iterator[Shape]:
        """The land between three discs of a bonus that are all linked."""
        lands = {land.id: land for land in self.map.territories if land.id in self.homes}
        near = {
            land.id: {
                id
                for id in land.neighbors
                if id > land.id
                and self.homes.get(id) == self.homes[land.id]
                and math.dist(land.centre, lands[id].centre) < _LONGEST_ISTHMUS
            }
            for land in lands.values()
        }
        for a, others in near.items():
            for b in sorted(others):
                for c in sorted(others & near[b]):
                    corners = [self.at(lands[id].centre) for id in (a, b, c)]
                    yield Polygon(corners, self.tint(self.homes[a], 0.86))

    def _signpost(self, edge: Point, to: Territory) -> Label:
        """Where a link that leaves the map leads."""
        text, size = f"to {shorten(to.name, 22)}", self.radius * 0.8
        inwards = math.copysign(size * (0.3 * len(text) + 0.5), 1 - edge[0])
        return Label((edge[0] + inwards, edge[1] - size), text, size, FAINT)

    def _arrowhead(self, start: Point, end: Point) -> Polygon:
        (x, y), back = end, math.atan2(start[1] - end[1], start[0] - end[0])
        corners = [(self.radius * far, back + turn) for far, turn in _ARROWHEAD]
        return Polygon([(x + r * math.cos(a), y + r * math.sin(a)) for r, a in corners], INK)

    def labels(self, marks: Sequence[Mark]) -> Iterator[Shape]:
        for territory, (x, y), mark in zip(self.map.territories, self.centres, marks, strict=True):
            if self.has_outlines and mark.label:
                y -= 4
                # The disc has the owner's colour, as it may hide most of a small island.
                yield Circle((x, y), self.radius + 1.5, PAPER, INK, 0.7)
                yield Circle((x, y), self.radius - 0.7, mark.colour or FOG)
            if mark.label:
                size = self.radius * min(1.2, 3 / len(mark.label))
                yield Label((x, y), mark.label, size, _ink_on(mark.colour or FOG))
            if self.has_outlines:
                yield from self._name(territory, (x, y), below_disc=bool(mark.label))

    def _name(self, territory: Territory, at: Point, *, below_disc: bool) -> Iterator[Label]:
        if self.radius >= _LEAST_RADIUS_FOR_NAMES:
            size = self.radius * (1 if self.has_outlines else 0.8)
            below = self.radius + size * 0.7 if below_disc else 0
            yield Label((at[0], at[1] + below), shorten(territory.name, 22), size)

    def _key(self) -> Iterator[Circle | Label]:
        """What each bonus pays, under the map."""
        paying = [(n, bonus) for n, bonus in enumerate(self.map.bonuses) if bonus.value]
        columns = max(1, self.width // _KEY_COLUMN)
        for place, (number, bonus) in enumerate(paying if len(paying) <= _MOST_IN_KEY else ()):
            row, column = divmod(place, columns)
            x, y = column * _KEY_COLUMN + 26, self.height + (row + 0.5) * _KEY_ROW
            name = shorten(bonus.name, 22)
            yield Circle((x, y), 10.5, self.tint(number, 0.8), self.tint(number, 0.62), 2)
            yield Label((x, y), f"{bonus.value:+}", 10)
            yield Label((x + 18, y), name, 12, flush_left=True)

    def credit(self) -> Iterator[Label]:
        if self.map.credit:
            yield Label((self.width * 0.62, self.height - 14), self.map.credit, 9, FAINT)


def _paint_order(ring: Sequence[Point]) -> tuple[float, float]:
    """A polygon has no holes, so an enclave is painted after its host and after the hole."""
    area = round(plane.area([complex(*corner) for corner in ring]), 2)
    return -abs(area), area


@lru_cache(maxsize=256)
def _ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 120 else PAPER
