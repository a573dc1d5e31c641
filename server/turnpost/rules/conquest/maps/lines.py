"""The lines that show the links between discs."""

from collections.abc import Iterator, Sequence

from turnpost.rules.conquest.maps import plane, routing
from turnpost.rules.conquest.maps.links import pairs, wraps
from turnpost.rules.conquest.maps.model import Map, Spot, Territory

Lines = Sequence[Sequence[Spot]]


def lines_of(map: Map) -> Iterator[tuple[Territory, Territory, Lines]]:
    """Each link once, with its line or, round the back of the map, its two."""
    routes = iter(map.routes)
    routed: dict[tuple[Spot, Spot], Lines] = {}
    for route in routes:
        halves = [route] if 0 < route[-1][0] < map.width else [route, next(routes)]
        routed[route[0], halves[-1][-1]] = halves
    for a, b in pairs(map):
        start, end = map.territories[a], map.territories[b]
        yield start, end, routed.get((start.centre, end.centre)) or _straight(map, start, end)


def _straight(map: Map, start: Territory, end: Territory) -> Lines:
    ends = complex(*start.centre), complex(*end.centre)
    around = wraps(*ends, map.width, len(map.territories), False)
    legs = routing.legs(*ends, (0, 0), map.width, around)
    return [(plane.spot(leg.start), plane.spot(leg.end)) for leg in legs]
