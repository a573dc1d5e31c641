"""Traced land as a map: its scale, the places for armies, and the routes across the sea."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import quantiles

from PIL import Image, ImageDraw, ImageFilter

from turnpost.rules.conquest.maps import plane, routing
from turnpost.rules.conquest.maps.links import pairs, wraps
from turnpost.rules.conquest.maps.model import Map
from turnpost.rules.conquest.maps.outlines.faults import fault, refuse_any, too_large
from turnpost.rules.conquest.maps.outlines.tracing import Land

MAX_CORNERS = 200_000
MAX_ROUTES = 10_000

CLEARANCE = 42
"""From the place for a territory's armies to a route that isn't its own."""

_SIDES, _MARGIN = (1700, 16_000), 70
_SMALL_LAND = 85
"""Nine territories in ten are at least as large as a square with this side."""
_LEAST_BORDER = 4
"""Pixels. Fewer look like a corner, which doesn't show a link."""
_SKETCH = 40
"""Pixels of the picture in which a territory's middle is sought."""

Ring = list[complex]


def fit(map: Map, traced: dict[int, Land]) -> Map:
    lands = [traced.get(number, Land()) for number in range(1, len(map.territories) + 1)]
    refuse_any(
        fault(territory, "no_outline", "can't be seen: it is too small, or others cover it")
        for territory, land in zip(map.territories, lands, strict=True)
        if not land.rings
    )
    if sum(len(ring) for land in lands for ring in land.rings) > MAX_CORNERS:
        raise too_large(f"outlines may have at most {MAX_CORNERS} corners")
    outlines, size = _scaled([land.rings for land in lands])
    centres = [_middle(rings) for rings in outlines]
    apart = [(a, b) for a, b in pairs(map) if lands[a].borders[b + 1] < _LEAST_BORDER]
    if len(apart) > MAX_ROUTES:
        raise too_large(f"at most {MAX_ROUTES} links may be between territories that don't touch")
    crowd = plane.Crowd(centres, 2 * CLEARANCE)
    ports = {end: _ports(end, outlines[end], centres, crowd) for end in set().union(*apart)}
    legs = [leg for link in apart for leg in _crossing(link, ports, centres, round(size.real))]
    routes = routing.route(legs, centres, CLEARANCE, size)
    territories = [
        territory.model_copy(update={"centre": plane.spot(centre), "outline": plane.spots(rings)})
        for territory, centre, rings in zip(map.territories, centres, outlines, strict=True)
    ]
    width, height = plane.spot(size)
    drawn = {"width": width, "height": height, "routes": plane.spots(routes)}
    return map.model_copy(update={"territories": tuple(territories), **drawn})


def _scaled(outlines: list[list[Ring]]) -> tuple[list[list[Ring]], complex]:
    """Large enough for the markers, and the size of that with its margin."""
    corner, size = plane.bounds([point for rings in outlines for ring in rings for point in ring])
    areas = [max(abs(plane.area(ring)) for ring in rings) for rings in outlines]
    small = max(1, quantiles(areas, n=10, method="inclusive")[0])
    side = max(size.real, size.imag)
    scale = min(max(_SMALL_LAND / small**0.5, _SIDES[0] / side), _SIDES[1] / side)
    margin = complex(_MARGIN, _MARGIN)
    moved = [[[(p - corner) * scale + margin for p in ring] for ring in one] for one in outlines]
    return moved, size * scale + 2 * margin


def _middle(rings: Sequence[Ring]) -> complex:
    """The point of its largest piece that is farthest from any border."""
    largest = max(rings, key=plane.area)
    corner, size = plane.bounds(largest)
    scale = _SKETCH / max(size.real, size.imag)
    origin = corner - (1 + 1j) / scale
    land = Image.new("L", plane.spot(size * scale + 3 + 3j))
    pen = ImageDraw.Draw(land)
    for ring in [largest, *(ring for ring in rings if plane.area(ring) < 0)]:
        pen.polygon([plane.spot((point - origin) * scale) for point in ring], int(ring is largest))
    while (inner := land.filter(ImageFilter.MinFilter(3))).getbbox():
        land = inner
    filled = [n for n, pixel in enumerate(land.tobytes()) if pixel]
    core = [origin + complex(n % land.width, n // land.width) / scale for n in filled] or largest
    mean = sum(core) / len(core)
    return complex(*plane.spot(min(core, key=lambda point: abs(point - mean))))


def _crossing(
    link: tuple[int, int], ports: dict[int, Ring], centres: list[complex], width: int
) -> list[routing.Leg]:
    """From coast to coast where they are near."""
    here, there = (centres[end] for end in link)
    around = wraps(here, there, width, len(centres), True)
    beyond = (width if there.real < here.real else -width) if around else 0
    ours, theirs = (ports[end] for end in link)
    end = there
    for _ in range(2):
        start = _nearest(ours, end + beyond)
        end = _nearest(theirs, start - beyond)
    return routing.legs(start, end, link, width, around)


def _ports(own: int, rings: list[Ring], centres: list[complex], crowd: plane.Crowd) -> Ring:
    """Where a route may start: a little inland, and not under a neighbour's marker."""
    coast = max(rings, key=plane.area)
    step = max(15, plane.length(coast) / 100)
    points = [p for ends in pairwise([*coast, coast[0]]) for p in plane.points_along(*ends, step)]
    ports = [_inland(point, centres[own]) for point in points[:: 1 + len(points) // 200]]
    return [centres[own]] + [
        port
        for port in ports
        if all(n == own or abs(centres[n] - port) > 1.4 * CLEARANCE for n in crowd.near(port))
    ]


def _nearest(points: Ring, to: complex) -> complex:
    return min(points, key=lambda point: abs(point - to))


def _inland(coast: complex, centre: complex) -> complex:
    return coast + (centre - coast) * min(0.5, 18 / (abs(centre - coast) or 1))
