"""Two ways to fewer crossings. Both try every pair of links, so they are for small maps only."""

import cmath
from collections.abc import Sequence
from itertools import combinations

from turnpost.rules.conquest.maps import plane
from turnpost.rules.conquest.maps.layout import GOLDEN_ANGLE, Graph, lay_out
from turnpost.rules.conquest.maps.links import moves_from

MAX_LINKS = 700

Link = tuple[int, int]

_TRIED_LINKS = 20_000
"""How many sketches are made, times the links in each."""
_MOST_CUTS = 6
_CUT_LENGTH = 25
_CUT_COST = 1.5
"""In crossings."""
_STRIDES = (90, 70, 55, 45, 35, 28, 20, 14)
_TRIES = 10
_NUDGING_EFFORT = 7_000_000
"""Comparisons of a disc or a link with another. A dense map is left as it is after so many."""


def links_of(graph: Graph) -> list[Link]:
    return [(a, b) for a, others in enumerate(graph) for b in others if a < b]


def unfold(graph: Graph, homes: Sequence[int | None]) -> tuple[list[complex], list[Link]]:
    """A layout, and the links that it doesn't heed.

    A map of a globe folds over itself until the few links that close it have been cut.
    """
    links = links_of(graph)
    cuts: list[Link] = []
    if len(links) > MAX_LINKS:
        return lay_out(graph), cuts

    def score(tried: list[Link]) -> float:
        points = lay_out(_cut(graph, tried), sketch=True)
        lines = [(points[a], points[b]) for a, b in links if (a, b) not in tried]
        crossings = sum(plane.crosses(*a, *b) for a, b in combinations(lines, 2))
        return crossings + _CUT_COST * len(tried)

    best = score(cuts), cuts
    for _ in range(_MOST_CUTS):
        between = [(a, b) for a, b in links if homes[a] != homes[b] and (a, b) not in cuts]
        most_tries = _TRIED_LINKS // _MOST_CUTS // len(links)
        likely = _closing_wide_rings(graph, between, cuts)[:most_tries]
        if not likely or best[0] <= _CUT_COST * (len(cuts) + 1):
            break
        # A cut that gains nothing by itself may be the first of two that do.
        found = min((score([*cuts, link]), [*cuts, link]) for link in likely)
        best, cuts = min(best, found), found[1]
    return lay_out(_cut(graph, best[1])), best[1]


def _cut(graph: Graph, cuts: Sequence[Link]) -> Graph:
    cut = [dict(others) for others in graph]
    for a, b in cuts:
        cut[a][b] = cut[b][a] = _CUT_LENGTH
    return cut


def _closing_wide_rings(graph: Graph, among: Sequence[Link], cuts: Sequence[Link]) -> list[Link]:
    """The links with a way round of four moves or more, the longest first."""
    detours = {}
    for link in among:
        if graph[link[0]].keys().isdisjoint(graph[link[1]]):
            rest = [set(others) for others in graph]
            for a, b in (*cuts, link):
                rest[a].discard(b)
                rest[b].discard(a)
            detours[link] = moves_from(rest, link[:1]).get(link[1], 0)
    return sorted((link for link in detours if detours[link] > 3), key=lambda link: -detours[link])


def nudge(
    anchors: Sequence[complex],
    links: Sequence[Link],
    homes: Sequence[int | None],
    gaps: tuple[float, float],
    clearance: float,
) -> list[complex]:
    """Moves each disc a little, wherever that does more good than harm.

    `gaps` are the least distances between two discs of one bonus, and of two.
    """
    points = list(anchors)
    if max(len(links), len(points)) > MAX_LINKS:
        return points
    effort = _NUDGING_EFFORT
    for round, stride in enumerate(_STRIDES):
        for node, anchor in enumerate(anchors):
            around = _Surroundings(node, points, links, homes, gaps, clearance, stride)
            if (effort := effort - around.effort) < 0:
                return points
            if around.harm(points[node]) > 0:
                turns = (GOLDEN_ANGLE * (round * _TRIES + n) for n in range(_TRIES))
                tries = [cmath.rect(stride / (1 + n % 2), turn) for n, turn in enumerate(turns)]
                points[node] = min(
                    (points[node] + move for move in (0, *tries)),
                    key=lambda point: around.harm(point) + (abs(point - anchor) / 110) ** 2,
                )
    return points


class _Surroundings:
    """What a disc and its links could run into, if it moved by `stride`."""

    def __init__(
        self,
        node: int,
        points: Sequence[complex],
        links: Sequence[Link],
        homes: Sequence[int | None],
        gaps: tuple[float, float],
        clearance: float,
        stride: float,
    ) -> None:
        here, self.clearance = points[node], clearance
        reach = stride + clearance
        lines = [(points[a], points[b]) for a, b in links if node not in (a, b)]
        others = [(n, point) for n, point in enumerate(points) if n != node]
        self.lines = [line for line in lines if plane.distance(here, *line) < reach]
        self.discs = [
            (point, gaps[homes[n] != homes[node]])
            for n, point in others
            if abs(point - here) < stride + gaps[1]
        ]
        self.links = []
        for end in (points[a + b - node] for a, b in links if node in (a, b)):
            middle, half = (here + end) / 2, abs(end - here) / 2 + reach
            crossable = [
                (a, b) for a, b in lines if abs((a + b) / 2 - middle) < half + abs(a - b) / 2
            ]
            beside = [p for _, p in others if p != end and plane.distance(p, here, end) < reach]
            self.links.append((end, crossable, beside))
        near = len(self.lines) + sum(len(lines) + len(discs) for _, lines, discs in self.links)
        self.effort = _TRIES * near + (1 + len(self.links)) * (len(links) + len(points))

    def harm(self, point: complex) -> float:
        """In crossings."""
        gaps = [plane.distance(point, *line) for line in self.lines]
        harm = sum(12 * max(0, 1 - abs(point - other) / gap) for other, gap in self.discs)
        for end, crossable, beside in self.links:
            harm += sum(plane.crosses(point, end, *line) for line in crossable)
            gaps += [plane.distance(other, point, end) for other in beside]
        return harm + sum(0.3 + (1 - gap / self.clearance) for gap in gaps if gap < self.clearance)
