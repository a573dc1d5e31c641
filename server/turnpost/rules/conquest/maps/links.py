"""Following the links between territories, which are numbered from 0."""

from collections.abc import Iterable, Sequence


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
