"""What is allowed in a map, but may not be what its author meant."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from turnpost.engine import fold
from turnpost.rules.conquest.maps.model import Map, Spot

_EXAMPLES = 8
_CORNER = 8
"""A shorter border looks like a corner."""


def remarks(map: Map) -> list[str]:
    """A line for each kind of oddity that the map has."""
    names = {territory.id: territory.name for territory in map.territories}
    links = {t.id: set(t.neighbors) for t in map.territories}
    entered = set().union(*links.values())
    in_a_bonus = {id for bonus in map.bonuses for id in bonus.territories}
    uses = Counter(fold(name) for name in names.values())
    found = {
        "One-way links": [
            f"{t.name} -> {names[other]}"
            for t in map.territories
            for other in t.neighbors
            if t.id not in links[other]
        ],
        "Cut off from the rest, so a game may never end": [names[id] for id in _cut_off(links)],
        "No link leads into": [names[id] for id in names if links[id] and id not in entered],
        "No link leads out of": [names[id] for id in names if id in entered and not links[id]],
        "Share a border, but aren't linked": [
            f"{names[a]} and {names[b]}"
            for a, b in _touching(map)
            if b not in links[a] and a not in links[b]
        ],
        "In no bonus": [names[id] for id in names if id not in in_a_bonus],
        "Bonuses without territories, which pay nobody": [
            bonus.name for bonus in map.bonuses if not bonus.territories
        ],
        "Namesakes, which orders must call by #id": [
            f"{name} (#{id})" for id, name in names.items() if uses[fold(name)] > 1
        ],
    }
    return [f"{kind} ({len(cases)}): {_some(cases)}" for kind, cases in found.items() if cases]


def _touching(map: Map) -> list[tuple[int, int]]:
    owners: dict[frozenset[Spot], int] = {}
    found = {
        (owners.setdefault(frozenset(edge), land.id), land.id)
        for land in map.territories
        for ring in land.outline
        for edge in pairwise([*ring, ring[0]])
        if math.dist(*edge) > _CORNER
    }
    return sorted((a, b) for a, b in found if a != b)


def _cut_off(links: Mapping[int, Iterable[int]]) -> list[int]:
    """The territories outside the largest part that links join, in either direction."""
    parts = {id: [id] for id in links}
    for id, others in links.items():
        for other in others:
            small, large = sorted((parts[id], parts[other]), key=len)
            if small is not large:
                large += small
                parts.update(dict.fromkeys(small, large))
    mainland = max(parts.values(), key=len)
    return [id for id in links if parts[id] is not mainland]


def _some(cases: list[str]) -> str:
    more = f" and {len(cases) - _EXAMPLES} more" if len(cases) > _EXAMPLES else ""
    return ", ".join(cases[:_EXAMPLES]) + more
