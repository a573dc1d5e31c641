"""Following the links between territories, which are numbered from 0."""

from collections.abc import Iterable, Sequence

from turnpost.rules.conquest.maps.model import Map


def moves_from(links: Sequence[Iterable[int]], starts: Iterable[int]) -> dict[int, int]:
    """Every territory within reach, nearest first, with how many moves away it is."""
    moves = dict.fromkeys(starts, 0)
    queue = list(moves)
    for here in queue:
        for neighbour in links[here]:
            if neighbour not in moves:
                moves[neighbour] = moves[here] + 1
                queue.append(neighbour)
    return moves


def pairs(map: Map) -> list[tuple[int, int]]:
    """Each two territories with a link in either direction, once."""
    numbers = {land.id: number for number, land in enumerate(map.territories)}
    ends = ((n, numbers[id]) for n, land in enumerate(map.territories) for id in land.neighbors)
    return sorted({(min(link), max(link)) for link in ends})


def wraps(start: complex, end: complex, width: int, territories: int, outlined: bool) -> bool:
    """A link across most of the map goes round the back, off one edge and in at the other."""
    return territories > 12 and abs((end - start).real) > width * (0.5 if outlined else 0.7)
