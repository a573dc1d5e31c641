"""Places for territories from their links alone. Points are complex numbers.

Pivot MDS (Brandes and Pich) gives a rough picture, and sparse stress majorization (Ortmann,
Klimenta and Brandes) evens it out. Each territory heeds only a few far pivots and its nearest
neighbours, so the cost grows with the size of the map and not with its square.
"""

import cmath
from collections import Counter
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import islice
from operator import mul

Graph = Sequence[dict[int, float]]
"""For each node, the length of the edge to each neighbour. It is connected and undirected."""

GOLDEN_ANGLE = 2.399963

_PIVOTS = 12
_NEAREST = (12, 150)
_ROUNDS = (6, 60)
_SKETCH = 20, 12
_EFFORT = 1_200_000
"""Small maps get more neighbours and more rounds, up to about this many pulls in all."""


def lay_out(graph: Graph, sketch: bool = False) -> list[complex]:
    """A sketch takes a fraction of the time, and shows the rough shape."""
    pivots = _pivots(graph)
    points = _project(list(pivots.values()))
    nearest = min(max(_EFFORT // _ROUNDS[1] // len(graph), _NEAREST[0]), _NEAREST[1])
    rounds = min(max(_EFFORT // len(graph) // (nearest + _PIVOTS), _ROUNDS[0]), _ROUNDS[1])
    nearest, rounds = _SKETCH if sketch else (nearest, rounds)
    pulls = _pulls(graph, pivots, nearest)
    for _ in range(rounds):
        for node, node_pulls in enumerate(pulls):
            here, target = points[node], 0j
            for other, distance, share in node_pulls:
                away = here - points[other]
                target += share * (points[other] + away * (distance / (abs(away) or 1)))
            points[node] = target
    return _level(points)


def _distances(graph: Graph, start: int, most: int) -> dict[int, float]:
    """How far the `most` nearest nodes are."""
    found: dict[int, float] = {}
    queue, best = [(0.0, start)], {start: 0.0}
    while queue and len(found) < most:
        distance, node = heappop(queue)
        if node not in found:
            found[node] = distance
            for other, length in islice(graph[node].items(), most):
                if distance + length < best.get(other, cmath.inf):
                    best[other] = distance + length
                    heappush(queue, (distance + length, other))
    return found


def _pivots(graph: Graph) -> dict[int, list[float]]:
    """Nodes far from each other, each with its distance to every node."""
    nodes = range(len(graph))
    pivots: dict[int, list[float]] = {}
    gaps = [cmath.inf] * len(graph)
    for _ in nodes[:_PIVOTS]:
        pivot = max(nodes, key=gaps.__getitem__)
        distances = _distances(graph, pivot, len(graph))
        pivots[pivot] = [distances[node] for node in nodes]
        gaps = list(map(min, gaps, pivots[pivot]))
    return pivots


def _project(distances: list[list[float]]) -> list[complex]:
    """The two directions in which the distances to the pivots differ most."""
    rows = [_centred([distance**2 for distance in row]) for row in distances]
    columns = [_centred(column) for column in zip(*rows, strict=True)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    products = [[_dot(one, other) for other in rows] for one in rows]
    first = _main_axis(products, [0.0] * len(rows))
    second = _main_axis(products, first)
    points = [complex(_dot(column, first), _dot(column, second)) for column in columns]
    scale = max(map(max, distances)) / 2 / (max(map(abs, points)) or 1)
    # The nudge parts nodes that are equally far from every pivot.
    return [p * scale + cmath.rect(0.1, n * GOLDEN_ANGLE) for n, p in enumerate(points)]


def _main_axis(matrix: list[list[float]], besides: list[float]) -> list[float]:
    axis = [1 / (n + 1) for n in range(len(matrix))]
    for _ in range(60):
        axis = [_dot(row, axis) for row in matrix]
        overlap = _dot(axis, besides)
        axis = [a - overlap * b for a, b in zip(axis, besides, strict=True)]
        length = _dot(axis, axis) ** 0.5 or 1
        axis = [a / length for a in axis]
    return axis


def _pulls(
    graph: Graph, pivots: dict[int, list[float]], nearest: int
) -> list[list[tuple[int, float, float]]]:
    """For each node: whom it heeds, how far off they should be, and their share of the say."""
    nodes = range(len(graph))
    # A pivot speaks for the nodes around it: the farther off it is, for the more of them.
    regions = Counter(min((row[node], p) for p, row in pivots.items())[1] for node in nodes)
    pulls = []
    for node in nodes:
        heeded = {p: (row[node], min(regions[p], row[node]) / 2) for p, row in pivots.items()}
        heeded |= {other: (d, 1) for other, d in _distances(graph, node, nearest).items()}
        del heeded[node]
        total = sum(voices / d**2 for d, voices in heeded.values())
        pulls.append([(other, d, voices / d**2 / total) for other, (d, voices) in heeded.items()])
    return pulls


def _level(points: list[complex]) -> list[complex]:
    """Turned so that the long side is the width."""
    middle = sum(points) / len(points)
    turn = cmath.rect(1, -cmath.phase(sum((point - middle) ** 2 for point in points)) / 2)
    return [(point - middle) * turn for point in points]


def _centred(values: Sequence[float]) -> list[float]:
    mean = sum(values) / len(values)
    return [value - mean for value in values]


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return float(sum(map(mul, one, other)))
