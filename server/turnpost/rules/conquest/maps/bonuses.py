"""Which bonus a territory is shown in, and in what colour.

The board does the same, in `atlas.js` and `tints.js`.
"""

from turnpost.rules.conquest.maps.model import Map

_HUES = (190, 50, 0, 220, 110, 25, 315, 70, 265, 160)
_DISTINCT = 45
"""Degrees of hue."""


def homes_of(map: Map) -> dict[int, int]:
    """For each territory's id, the place in the list of its smallest bonus, paying ones first."""
    ranked = sorted(enumerate(map.bonuses), key=lambda n: (n[1].value <= 0, len(n[1].territories)))
    return {member: number for number, bonus in reversed(ranked) for member in bonus.territories}


def hues_of(map: Map) -> list[int]:
    """Each bonus takes the first free hue that isn't too like a neighbour's."""
    homes = homes_of(map)
    neighbours: list[set[int]] = [set() for _ in map.bonuses]
    for land in map.territories:
        for other in land.neighbors:
            if land.id in homes and other in homes:
                first, second = sorted((homes[land.id], homes[other]))
                neighbours[second].add(first)
    hues: list[int] = []
    free = list(_HUES)
    for number, others in enumerate(neighbours):
        taken = {hues[other] for other in others if other < number}
        hues.append(max(free, key=lambda hue: _distinctness(hue, taken)))
        free.remove(hues[-1])
        free.append((_HUES[number % len(_HUES)] + 9 * (1 + number // len(_HUES))) % 360)
    return hues


def _distinctness(hue: int, others: set[int]) -> int:
    return min([_DISTINCT, *(180 - abs(180 - abs(hue - other)) for other in others)])
