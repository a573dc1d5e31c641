"""Where an imported map's territories are drawn. Points are complex numbers."""

import cmath
from collections.abc import Mapping, Sequence

from turnpost.rules.conquest.maps.layout import GOLDEN_ANGLE, Graph, lay_out
from turnpost.rules.conquest.maps.links import moves_from
from turnpost.rules.conquest.maps.model import Spot

_LEAST_WIDTH, _MARGIN = 1200, 60
_ROOM = 110
"""The long side of a map is this much for each territory along a square of them."""
_GAP = 58
"""Enough for a disc and its name."""
_BETWEEN_BONUSES = 1.7
"""How much longer a link between two bonuses is drawn than one inside a bonus."""
_AROUND = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]


def place(
    neighbours: Mapping[int, Sequence[int]],
    bonuses: Sequence[Sequence[int]],
    spots: Mapping[int, complex],
) -> tuple[dict[int, Spot], Spot]:
    """Each territory's centre, and the map's size. `spots` are what the file gives, if any."""
    ids = list(neighbours)
    graph = _graph(neighbours, bonuses)
    given = {node: spots[id] for node, id in enumerate(ids) if id in spots}
    points = _fit(_fill_in(graph, given)) if 2 * len(given) > len(ids) else []
    # Editors that know no coordinates write the same ones for every territory.
    if len({_cell(point * 4) for point in points}) <= len(ids) / 2:
        points = _fit(lay_out(graph))
    points = _spread(points)
    corner, size = _bounds(points)
    width = max(_LEAST_WIDTH, round(size.real) + 2 * _MARGIN)
    shift = complex((width - size.real) / 2, _MARGIN) - corner
    centres = [(round((p + shift).real), round((p + shift).imag)) for p in points]
    return dict(zip(ids, centres, strict=True)), (width, round(size.imag) + 2 * _MARGIN)


def _graph(neighbours: Mapping[int, Sequence[int]], bonuses: Sequence[Sequence[int]]) -> Graph:
    nodes = {id: node for node, id in enumerate(neighbours)}
    largest_first = sorted(bonuses, key=lambda members: (len(members) > 1, -len(members)))
    homes = {id: number for number, members in enumerate(largest_first) for id in members}
    graph: list[dict[int, float]] = [{} for _ in nodes]
    for id, others in neighbours.items():
        for other in others:
            length = 1 if homes.get(id) == homes.get(other) else _BETWEEN_BONUSES
            graph[nodes[id]][nodes[other]] = graph[nodes[other]][nodes[id]] = length
    # Parts that no link joins are tied to the territory before them in the file.
    seen: set[int] = set()
    firsts = []
    for node in nodes.values():
        if node not in seen:
            seen.update(moves_from(graph, [node]))
            firsts.append(node)
    for node in firsts[1:]:
        graph[node][node - 1] = graph[node - 1][node] = 2 * _BETWEEN_BONUSES
    return graph


def _fill_in(graph: Graph, given: dict[int, complex]) -> list[complex]:
    """A territory without coordinates goes among its neighbours."""
    points = dict(given)
    for node in moves_from(graph, given):
        if node not in points:
            near = [points[other] for other in graph[node] if other in points]
            points[node] = sum(near) / len(near)
    return [points[node] for node in range(len(graph))]


def _bounds(points: list[complex]) -> tuple[complex, complex]:
    """The top left corner and the size."""
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs) - min(xs), max(ys) - min(ys))


def _fit(points: list[complex]) -> list[complex]:
    corner, size = _bounds(points)
    side = _ROOM * len(points) ** 0.5
    width = max(side, min(2 * side, _LEAST_WIDTH - 2 * _MARGIN))
    scale = min(width / max(size.real, 1e-9), side * 1.1 / max(size.imag, 1e-9))
    return [(point - corner) * scale for point in points]


def _cell(point: complex) -> complex:
    return complex(point.real // _GAP, point.imag // _GAP)


def _spread(points: list[complex]) -> list[complex]:
    """Pushes apart those that would cover each other."""
    points = list(points)
    for _ in range(min(30, 40_000 // len(points))):
        cells: dict[complex, list[int]] = {}
        for node, point in enumerate(points):
            cells.setdefault(_cell(point), []).append(node)
        for cell, nodes in cells.items():
            # Heeding only a few in each cell keeps a pile of thousands cheap.
            near = [other for step in _AROUND for other in cells.get(cell + step, ())[:6]]
            for node in nodes:
                for other in near:
                    away = points[node] - points[other]
                    if other != node and abs(away) < _GAP:
                        angle = cmath.phase(away) if away else node * GOLDEN_ANGLE
                        push = cmath.rect((_GAP - abs(away)) / 2, angle)
                        points[node] += push
                        points[other] -= push
    return points
