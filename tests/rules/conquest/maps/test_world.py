import math
from itertools import combinations, pairwise

from turnpost.rules.conquest.maps import Maps, remarks

WORLD = Maps().load("world")
BY_NAME = {territory.name: territory for territory in WORLD.territories}


def holds(territory, spot):
    x, y = spot
    edges = [edge for ring in territory.outline for edge in pairwise([*ring, ring[0]])]
    crossed = [
        (y1 > y) != (y2 > y) and x < x1 + (x2 - x1) * (y - y1) / (y2 - y1)
        for (x1, y1), (x2, y2) in edges
    ]
    return sum(crossed) % 2 == 1


def test_the_world_is_in_one_piece_with_nothing_odd():
    assert len(WORLD.territories) == 57
    assert remarks(WORLD) == []
    assert sorted(id for b in WORLD.bonuses for id in b.territories) == list(range(1, 58))


def test_alaska_has_the_neighbours_that_the_manual_uses():
    names = {"Kamchatka", "Yukon", "Alberta"}
    assert set(BY_NAME["Alaska"].neighbors) == {BY_NAME[name].id for name in names}


def test_no_bonus_pays_far_more_than_another_for_its_size():
    assert all(0.5 <= bonus.value / len(bonus.territories) < 0.85 for bonus in WORLD.bonuses)


def test_every_centre_is_on_its_own_land():
    assert [t.name for t in WORLD.territories if not holds(t, t.centre)] == []


def test_the_links_are_exactly_the_borders_and_crossings_in_the_picture():
    corners = {t.id: {spot for ring in t.outline for spot in ring} for t in WORLD.territories}
    borders = [
        (a, b)
        for a, b in combinations(corners, 2)
        if any(math.dist(*ends) >= 4 for ends in combinations(corners[a] & corners[b], 2))
    ]
    ends = [spot for route in WORLD.routes for spot in route if 0 < spot[0] < WORLD.width]
    ports = [next(t.id for t in WORLD.territories if holds(t, end)) for end in ends]
    drawn = {frozenset(pair) for pair in [*borders, *zip(ports[::2], ports[1::2], strict=True)]}
    assert drawn == {frozenset((t.id, n)) for t in WORLD.territories for n in t.neighbors}


def test_the_world_is_small_enough_for_every_save_and_gives_credit():
    assert len(WORLD.model_dump_json()) < 50_000
    assert "Natural Earth" in WORLD.credit
