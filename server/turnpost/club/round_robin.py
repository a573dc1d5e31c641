"""Everyone meets everyone, by the Berger tables."""

from turnpost.club.matches import History, Match


def rounds_for(entrants: int) -> int:
    return entrants - 1 + entrants % 2


def berger(entrants: int, round: int) -> list[tuple[int, int]]:
    """Seeds from 0, in seat order. With an odd number, one sits the round out."""
    circle = rounds_for(entrants)
    pivot = (round - 1) * (circle + 1) // 2 % circle
    # The last seed stays outside the circle, and changes seats each round.
    pairs = [(pivot, circle) if round % 2 else (circle, pivot)]
    pairs += [((pivot + n) % circle, (pivot - n) % circle) for n in range(1, (circle + 1) // 2)]
    return [pair for pair in pairs if max(pair) < entrants]


def next_matches(history: History) -> list[Match]:
    round, seeds = history.round + 1, history.entrants
    if history.is_waiting or round > rounds_for(len(seeds)):
        return []
    return [
        history.pair(f"{round}.{board}", round, seeds[first], seeds[second])
        for board, (first, second) in enumerate(berger(len(seeds), round), 1)
    ]
