"""Where the discs of a map without outlines go, and the lines between them."""

import cmath
from collections.abc import Mapping

from turnpost.rules.conquest.maps import plane, routing
from turnpost.rules.conquest.maps.bonuses import homes_of
from turnpost.rules.conquest.maps.layout import GOLDEN_ANGLE, Graph
from turnpost.rules.conquest.maps.links import moves_from, pairs, wraps
from turnpost.rules.conquest.maps.model import Map
from turnpost.rules.conquest.maps.untangling import Link, nudge, unfold

CLEARANCE = 28
"""From a disc's centre to a link that isn't its own. The largest marker reaches to 23."""

_LEAST_WIDTH, _MARGIN = 1200, 70
_ROOM = 125
"""The long side of a map is this much for each territory along a square of them."""
_GAPS = 72, 92
"""Between two discs of one bonus, enough for a link to pass; and between those of two."""
_BETWEEN_BONUSES = 1.7
"""How much longer a link between two bonuses is drawn than one inside a bonus."""


def place(map: Map, spots: Mapping[int, complex]) -> Map:
    """With its centres, size and routes. `spots` are the file's coordinates by id, if any."""
    lands, home_of, links = map.territories, homes_of(map), pairs(map)
    given = {node: spots[land.id] for node, land in enumerate(lands) if land.id in spots}
    points, (width, height) = _framed(_arrange(links, [home_of.get(t.id) for t in lands], given))
    placed = tuple(
        land.model_copy(update={"centre": plane.spot(point)})
        for land, point in zip(lands, points, strict=True)
    )
    routes = plane.spots(_routes(links, points, width, height))
    drawn = {"territories": placed, "width": width, "height": height, "routes": routes}
    return map.model_copy(update=drawn)


def _arrange(
    links: list[Link], homes: list[int | None], given: dict[int, complex]
) -> list[complex]:
    graph = _graph(links, homes)
    points = _fit(_fill_in(graph, given)) if 2 * len(given) > len(homes) else []
    cuts: list[Link] = []
    # Editors that know no coordinates write the same ones for every territory.
    if len({plane.spot(point / 15) for point in points}) <= len(homes) / 2:
        points, cuts = unfold(graph, homes)
        points = _fit(points)
    _, (width, _) = _framed(points)
    heeded = [link for link in links if link not in cuts and not _wraps(link, points, width)]
    return nudge(_spread(points, homes), heeded, homes, _GAPS, CLEARANCE + 6)


def _routes(
    links: list[Link], points: list[complex], width: int, height: int
) -> list[routing.Line]:
    """For the links that aren't one straight line."""
    halves = [
        routing.legs(points[a], points[b], (a, b), width, _wraps((a, b), points, width))
        for a, b in links
    ]
    legs = [leg for link in halves for leg in link]
    lines = iter(routing.route(legs, points, CLEARANCE, complex(width, height)))
    routed = [[next(lines) for _ in link] for link in halves]
    return [line for link in routed if len(link) > 1 or len(link[0]) > 2 for line in link]


def _wraps(link: Link, points: list[complex], width: int) -> bool:
    return wraps(points[link[0]], points[link[1]], width, len(points), outlined=False)


def _graph(links: list[Link], homes: list[int | None]) -> Graph:
    graph: list[dict[int, float]] = [{} for _ in homes]
    for a, b in links:
        graph[a][b] = graph[b][a] = 1 if homes[a] == homes[b] else _BETWEEN_BONUSES
    # Parts that no link joins are tied to the territory before them in the file.
    seen: set[int] = set()
    firsts = []
    for node in range(len(graph)):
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


def _fit(points: list[complex]) -> list[complex]:
    corner, size = plane.bounds(points)
    side = _ROOM * len(points) ** 0.5
    # A long and thin map gets as much room as a square one.
    width = max(
        side * min(2, max(1, size.real / (size.imag or 1)) ** 0.5),
        min(2 * side, _LEAST_WIDTH - 2 * _MARGIN),
    )
    scale = min(width / max(size.real, 1e-9), side * 1.1 / max(size.imag, 1e-9))
    return [(point - corner) * scale for point in points]


def _framed(points: list[complex]) -> tuple[list[complex], tuple[int, int]]:
    """On whole numbers within a margin, and the size of that."""
    corner, size = plane.bounds(points)
    width = max(_LEAST_WIDTH, round(size.real) + 2 * _MARGIN)
    shift = complex((width - size.real) / 2, _MARGIN) - corner
    moved = [complex(*plane.spot(point + shift)) for point in points]
    return moved, (width, round(size.imag) + 2 * _MARGIN)


def _spread(points: list[complex], homes: list[int | None]) -> list[complex]:
    """Pushes apart those that are too close."""
    points = list(points)
    for _ in range(min(30, 30_000 // len(points))):
        crowd = plane.Crowd(points, max(_GAPS))
        for node in range(len(points)):
            for other in crowd.near(points[node]):
                away, gap = points[node] - points[other], _GAPS[homes[node] != homes[other]]
                if other != node and abs(away) < gap:
                    angle = cmath.phase(away) if away else node * GOLDEN_ANGLE
                    push = cmath.rect((gap - abs(away)) / 2, angle)
                    points[node] += push
                    points[other] -= push
    return points
