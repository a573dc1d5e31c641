# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "shapely>=2.1"]
# ///
"""Make conquest's built-in map from Natural Earth's countries, which are in the public domain.

    python scripts/make_world_map.py countries-50m.json

The file is the 1:50m TopoJSON of the world-atlas package. world_map.toml says which land makes
which territory. Saves and records hold its ids and links, so those must stay as they are.
"""

import argparse
import json
import tomllib
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import LineString, MultiPolygon, Point, Polygon
from shapely.affinity import translate
from shapely.ops import nearest_points, polylabel

PLAN = Path(__file__).with_name("world_map.toml")
TARGET = Path(__file__).parents[1] / "server/turnpost/rules/conquest/maps/world.json"
CREDIT = "Made with Natural Earth (public domain)"

WIDTH, HEIGHT = 2400, 1360
# Where meridians and parallels fall. Oceans and the Arctic give up room to crowded Europe.
MERIDIANS = {-172: 20, -130: 215, -60: 690, -30: 860, -10: 985, 30: 1380, 60: 1590, 192: 2380}
PARALLELS = {-57: 1340, -35: 1160, 0: 910, 35: 635, 60: 320, 72: 160, 84: 20}
SMALLEST_ISLAND = 170
SHORTEST_BORDER = 4
DETAIL = 4.5

Land = Polygon | MultiPolygon


def read_countries(path: Path) -> dict[str, Land]:
    topology = json.loads(path.read_bytes())
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def polygon(rings: list[list[int]]) -> Land:
        points = np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in rings[0]])
        # The map is cut at the Bering Strait, not at the date line.
        if points[:, 0].min() < -169:
            points[points[:, 0] < 0, 0] += 360
        return Polygon(points).buffer(0)

    return {
        country["properties"]["name"]: shapely.union_all(
            [
                polygon(rings)
                for rings in (country["arcs"] if "Multi" in country["type"] else [country["arcs"]])
            ]
        )
        for country in topology["objects"]["countries"]["geometries"]
        if country["properties"]["name"] != "Antarctica"
    }


def share_out(countries: dict[str, Land], plans: dict[str, Any]) -> dict[str, Land]:
    """Each territory's land. Neighbours get the very same points along their border."""
    claims = {}
    for name, plan in plans.items():
        land = shapely.union_all([countries[country] for country in plan["of"].split(", ")])
        claims[name] = land & Polygon(plan["within"]) if "within" in plan else land
    rings = [Polygon(plan["within"]).boundary for plan in plans.values() if "within" in plan]
    cuts = shapely.union_all([land.boundary for land in countries.values()] + rings)
    all_land = shapely.STRtree(list(countries.values()))
    nearest = shapely.STRtree(list(claims.values()))
    pieces: dict[str, list[Polygon]] = {name: [] for name in plans}
    for piece in shapely.polygonize(shapely.get_parts(cuts)).geoms:
        inside = piece.representative_point()
        if all_land.query(inside, "within").size:
            pieces[list(claims)[min(nearest.query_nearest(inside))]].append(piece)
    return {name: shapely.union_all(parts) for name, parts in pieces.items()}


def project(points: Any) -> Any:
    x = np.interp(points[:, 0], list(MERIDIANS), list(MERIDIANS.values()))
    y = np.interp(points[:, 1], list(PARALLELS), list(PARALLELS.values()))
    return np.column_stack([x, y])


def simplify(lands: dict[str, Land]) -> dict[str, Land]:
    projected = [shapely.transform(land, project) for land in lands.values()]
    masses = shapely.get_parts(shapely.union_all(projected))
    large = shapely.union_all([mass for mass in masses if mass.area >= SMALLEST_ISLAND])
    kept = [
        MultiPolygon(
            [
                Polygon(part.exterior)
                for part in shapely.get_parts(land)
                if part.area > 8 and large.contains(part.representative_point())
            ]
        )
        for land in projected
    ]
    return dict(zip(lands, shapely.coverage_simplify(kept, DETAIL), strict=True))


def spots(line: Any) -> list[list[int]]:
    return [[round(x), round(y)] for x, y in line.coords]


def centre(land: Land, plan: dict[str, Any]) -> list[int]:
    if "at" in plan:
        return spots(shapely.transform(Point(plan["at"]), project))[0]
    # Names are wider than they are tall, so look for the widest room rather than the roundest.
    mainland = max(shapely.get_parts(land), key=lambda part: part.area)
    found = polylabel(shapely.transform(mainland, lambda points: points / (1.5, 1)))
    return [round(found.x * 1.5), round(found.y)]


def routes(one: Land, other: Land) -> list[list[list[int]]]:
    """The shortest crossing: one line, or two if it leaves by one edge and enters by the other."""
    shift = min((0, -WIDTH, WIDTH), key=lambda by: one.distance(translate(other, by)))
    # It starts a little inland, so that even a narrow strait shows it.
    line = LineString(nearest_points(one.buffer(-6), translate(other.buffer(-6), shift)))
    frame = shapely.box(0, 0, WIDTH, HEIGHT)
    return [spots(translate(line, -by) & frame) for by in sorted({0, shift})]


def link(lands: dict[str, Land], crossings: list[list[str]]) -> dict[str, set[str]]:
    borders = [
        [one, other]
        for one, other in combinations(lands, 2)
        if (lands[one].boundary & lands[other].boundary).length >= SHORTEST_BORDER
    ]
    neighbours: dict[str, set[str]] = {name: set() for name in lands}
    for one, other in borders + crossings:
        neighbours[one].add(other)
        neighbours[other].add(one)
    return neighbours


def worth(members: set[str], neighbours: dict[str, set[str]]) -> int:
    """A bonus pays for the land that must be taken and for the borders that must be held."""
    exposed = sum(not neighbours[name] <= members for name in members)
    return (3 * len(members) + 2 * exposed) // 6


def make_map(countries: dict[str, Land], plan: dict[str, Any]) -> dict[str, Any]:
    plans = {name: p for bonus in plan["bonuses"].values() for name, p in bonus.items()}
    ids = {name: number for number, name in enumerate(plans, 1)}
    lands = simplify(share_out(countries, plans))
    neighbours = link(lands, plan["crossings"])
    return {
        "name": "World",
        "territories": [
            {
                "id": ids[name],
                "name": name,
                "neighbors": sorted(ids[other] for other in neighbours[name]),
                "centre": centre(land, plans[name]),
                "outline": [spots(part.exterior)[:-1] for part in shapely.get_parts(land)],
            }
            for name, land in lands.items()
        ],
        "bonuses": [
            {
                "id": number,
                "name": name,
                "value": worth(set(members), neighbours),
                "territories": [ids[member] for member in members],
            }
            for number, (name, members) in enumerate(plan["bonuses"].items(), 1)
        ],
        "width": WIDTH,
        "height": HEIGHT,
        "routes": [line for a, b in plan["crossings"] for line in routes(lands[a], lands[b])],
        "credit": CREDIT,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Make conquest's built-in map.")
    parser.add_argument("countries", type=Path, help="Natural Earth's countries as TopoJSON")
    countries = read_countries(parser.parse_args().countries)
    world = make_map(countries, tomllib.loads(PLAN.read_text(encoding="utf-8")))
    # A line for each territory and bonus keeps diffs readable.
    text = json.dumps(world, separators=(",", ":")).replace('{"id"', '\n{"id"')
    TARGET.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
