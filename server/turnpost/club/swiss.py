"""Each round pairs those whose scores are closest, and who haven't met."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from turnpost.club import standings
from turnpost.club.matches import History, Match, Outcome, Seating

Pair = tuple[int, int]
"""Two places in the table, the higher first. The bye is the place after the last."""
Costs = dict[Pair, int]
"""The pairs that are allowed, each with how poor a match it is."""


def usual_rounds(entrants: int) -> int:
    """Enough that only one player can have won every game."""
    return max(1, (entrants - 1).bit_length())


def next_matches(history: History) -> list[Match]:
    """Nothing once its rounds are played, or no round can be paired without a repeat."""
    round, rounds = history.round + 1, history.rounds or usual_rounds(len(history.entrants))
    if history.is_waiting or round > rounds or len(history.remaining) < 2:
        return []
    scores, seating = standings.points(history), Seating(history.matches)
    table = sorted(history.remaining, key=lambda player: -scores[player])
    costs = _costs(history, table, [int(2 * scores[player]) for player in table], seating)
    matches = []
    for board, pair in enumerate(_choose(costs, len(table) + len(table) % 2, rounds - round), 1):
        key, players = f"{round}.{board}", [table[place] for place in pair if place < len(table)]
        if len(players) == 1:
            matches.append(Match(key, round, tuple(players), Outcome.FIRST, walkover=True))
        else:
            # Otherwise the whole top half would sit first in the first round.
            matches.append(Match(key, round, seating.seat(*players[:: 1 if board % 2 else -1])))
    return matches


def _costs(history: History, table: list[str], scores: list[int], seating: Seating) -> Costs:
    """Scores count most, then a fair first seat, then that a group's top half meets its bottom."""
    size, groups = len(table), Counter(scores)
    met = {frozenset(match.players) for match in history.matches}
    leads = [seating.lead(player) for player in table]
    seat_weight = size**3
    score_weight = seat_weight * size * (history.round**2 + 2)
    costs = {}
    for high, low in combinations(range(size), 2):
        if frozenset((table[high], table[low])) not in met:
            gap = scores[high] - scores[low]
            clash = max(0, leads[high][0] * leads[low][0]) + (leads[high][1] * leads[low][1] > 0)
            apart = low - high - (0 if gap else groups[scores[high]] // 2)
            costs[high, low] = gap**2 * score_weight + clash * seat_weight + apart**2
    for place in range(size) if size % 2 else ():
        if frozenset([table[place]]) not in met:
            gap = scores[place] - scores[-1] + 2  # The bye is a point below the last player.
            costs[place, size] = gap**2 * score_weight + (size - place) * size
    return costs


def _choose(costs: Costs, size: int, later_rounds: int) -> list[Pair]:
    """The best round, unless it would leave a later one with no way to be paired."""
    best = _cheapest(costs, size)

    def candidates() -> Iterator[list[Pair]]:
        yield best
        others = (_cheapest(_without(costs, [pair]), size) for pair in best)
        yield from sorted(filter(None, others), key=lambda pairs: sum(costs[p] for p in pairs))

    safe = (one for one in candidates() if _can_pair(_without(costs, one), size, later_rounds))
    return next(safe, best)


def _can_pair(allowed: Costs, size: int, rounds: int) -> bool:
    choices = Counter(place for pair in allowed for place in pair)
    fewest = min(choices[place] for place in range(size))
    # By Dirac's theorem, a round can be paired if each player may still meet half of the field.
    if min(rounds, fewest) == 0 or fewest - rounds + 1 >= size / 2:
        return True
    pairs = _cheapest(dict.fromkeys(allowed, 0), size)
    return bool(pairs) and _can_pair(_without(allowed, pairs), size, rounds - 1)


def _cheapest(costs: Costs, size: int) -> list[Pair]:
    """Empty unless everyone can be paired."""
    import networkx  # It is slow to load, and most processes never pair a Swiss.

    most = max(costs.values(), default=0) + 1
    graph = networkx.Graph((*pair, {"weight": most - cost}) for pair, cost in costs.items())
    matching = networkx.max_weight_matching(graph, maxcardinality=True)
    return sorted((min(pair), max(pair)) for pair in matching) if 2 * len(matching) == size else []


def _without(costs: Costs, pairs: list[Pair]) -> Costs:
    return {pair: costs[pair] for pair in sorted(costs.keys() - pairs)}
