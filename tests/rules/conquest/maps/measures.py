"""How well a map of discs is drawn. It shares no geometry with what it measures."""

import math
from itertools import combinations, pairwise

from turnpost.rules.conquest.maps.lines import lines_of

MARKER = 23
"""The radius of the board's largest marker, with its ring."""


def segments(lines):
    return [ends for line in lines for ends in pairwise(line)]


def distance(point, start, end):
    along = [b - a for a, b in zip(start, end, strict=True)]
    reach = sum((p - a) * d for p, a, d in zip(point, start, along, strict=True))
    share = min(1, max(0, reach / (math.hypot(*along) ** 2 or 1)))
    return math.dist(point, [a + share * d for a, d in zip(start, along, strict=True)])


def under_markers(map, radius=MARKER):
    """The links that pass under a third territory's marker."""
    return [
        (start.name, end.name)
        for start, end, lines in lines_of(map)
        if any(
            distance(land.centre, *ends) < radius
            for ends in segments(lines)
            for land in map.territories
            if land not in (start, end)
        )
    ]


def crossings(map):
    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    pieces = segments(line for *_, lines in lines_of(map) for line in lines)
    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(pieces, 2)
    )


def strays(map):
    """The territories whose nearest disc is in none of their bonuses, though they have company."""
    found = []
    for land in map.territories:
        mates = {id for b in map.bonuses if land.id in b.territories for id in b.territories}
        others = [other for other in map.territories if other is not land]
        nearest = min(others, key=lambda other: math.dist(other.centre, land.centre))
        if len(mates) > 1 and nearest.id not in mates:
            found.append(land.name)
    return found
