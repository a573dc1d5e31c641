import math
import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.conquest.maps import measures
from tests.rules.conquest.maps.samples import CONQUEST, ROW, edited, globe, grid, linked, read
from tests.shared import DATA, needs_shared_data
from turnpost.engine.drawing import Circle, Label, Line, Polygon
from turnpost.rules.conquest.maps import Maps, Mark, draw_map, untangling
from turnpost.rules.conquest.maps.bonuses import homes_of, hues_of
from turnpost.rules.conquest.maps.drawing import FOG, INK
from turnpost.rules.conquest.maps.lines import lines_of
from turnpost.rules.conquest.maps.material import _built_in


def centres(map):
    return {territory.id: territory.centre for territory in map.territories}


def shapes(drawing, kind):
    return [shape for shape in drawing.shapes if isinstance(shape, kind)]


def test_the_coordinates_in_a_file_keep_their_proportions():
    (x1, y1), (x2, y2), (x3, y3) = centres(read(CONQUEST)).values()
    assert (y1, x2) == (y2, x3)
    assert (x2 - x1) / (y3 - y2) == pytest.approx(190 / 140, rel=0.01)


def test_a_territory_without_coordinates_goes_among_its_neighbours():
    first, middle, last = centres(read(edited("conquest", ",200,10,", ",,,"))).values()
    assert math.dist(first, middle) == pytest.approx(math.dist(middle, last), rel=0.1)


def test_coordinates_that_are_all_alike_count_as_none():
    zeros, blanks = (re.sub(r",\d+,\d+,", spot, CONQUEST) for spot in (",0,0,", ",,,"))
    assert read(zeros) == read(blanks)


@pytest.mark.parametrize("side", [6, 30])
def test_a_grid_is_laid_out_with_its_neighbours_nearest(side):
    links = grid(side)
    at = centres(read(linked(links)))
    for id in list(links)[::7]:
        nearest = sorted(at, key=lambda other: math.dist(at[id], at[other]))
        assert set(nearest[1 : len(links[id]) + 1]) == set(links[id])


@given(st.lists(st.lists(st.integers(0, 15), max_size=4), min_size=1, max_size=15))
def test_any_links_give_discs_that_are_on_the_map_and_apart(lists):
    links = {id: [n % (len(lists) + 1) for n in others] for id, others in enumerate(lists, 1)}
    map = read(linked({0: [1], **links}))
    assert all(0 < x < map.width and 0 < y < map.height for x, y in centres(map).values())
    assert min(math.dist(*pair) for pair in combinations(centres(map).values(), 2)) > 28
    assert measures.under_markers(map) == []


def test_a_link_goes_round_the_discs_in_its_way_and_its_arrowhead_follows(monkeypatch):
    assert measures.under_markers(read(ROW)) == []
    monkeypatch.setattr(untangling, "MAX_LINKS", 0)  # As on a large map, no disc steps aside.
    map = read(ROW)
    (route,) = map.routes
    assert (route[0], route[-1]) == (centres(map)[1], centres(map)[5])
    assert measures.under_markers(map) == [] and measures.crossings(map) == 0
    drawing = draw_map(map, {})
    assert list(route) in [line.points for line in shapes(drawing, Line)]
    (arrowhead,) = shapes(drawing, Polygon)
    assert measures.distance(arrowhead.points[0], *route[-2:]) < 0.1


def test_a_globe_is_cut_open_and_the_links_round_its_back_say_where_they_lead():
    map = read(globe())
    assert (measures.under_markers(map), measures.crossings(map), measures.strays(map)) == (
        [],
        0,
        [],
    )
    around = [(start, end) for start, end, lines in lines_of(map) if len(lines) == 2]
    signs = {label.text for label in shapes(draw_map(map, {}), Label)}
    assert around and {f"to {land.name}" for ends in around for land in ends} <= signs


def test_a_map_that_was_stored_without_routes_is_drawn_straight():
    stored = read(globe()).model_copy(update={"routes": ()})
    assert {len(line) for *_, lines in lines_of(stored) for line in lines} == {2}
    assert max(len(lines) for *_, lines in lines_of(stored)) == 2


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "most_crossings"),
    [
        ("warzone_medium_earth.json", 5),
        ("domination_bigeurope.map", 0),
        ("conquest_africa.map", 0),
        ("conquest_3d_cliff.map", 3),
    ],
)
def test_on_a_real_map_no_link_is_under_a_marker_and_bonuses_stand_apart(name, most_crossings):
    map = Maps().read((DATA / "maps" / name).read_bytes())
    assert measures.under_markers(map) == []
    assert measures.crossings(map) <= most_crossings
    homes, hues = homes_of(map), hues_of(map)
    for start, end, _ in lines_of(map):
        if homes[start.id] != homes[end.id]:
            assert 25 <= abs(hues[homes[start.id]] - hues[homes[end.id]]) <= 335
    # The other three give their own coordinates.
    assert "earth" not in name or measures.strays(map) == []


def test_discs_show_their_marks_and_fog_where_there_is_none():
    map = read(CONQUEST)
    drawing = draw_map(map, {1: Mark("#123456", "17"), 2: Mark(None)}, [("#123456", "Ann")])
    topmost = {disc.centre: disc.fill for disc in shapes(drawing, Circle)}
    assert [topmost[centre] for centre in centres(map).values()] == ["#123456", FOG, FOG]
    assert {"17", "Sönke", "Outer Isles", "+3"} <= {label.text for label in shapes(drawing, Label)}
    assert drawing.legend == [("#123456", "Ann")]


def test_only_a_one_way_link_has_an_arrowhead_and_it_is_at_the_far_end():
    map = read(CONQUEST)
    (arrowhead,) = shapes(draw_map(map, {}), Polygon)
    assert math.dist(arrowhead.points[0], centres(map)[1]) == pytest.approx(14)


def test_land_with_outlines_is_filled_and_its_crossings_are_drawn():
    world = Maps().load("world")
    alaska = world.territories[0]
    drawing = draw_map(world, {alaska.id: Mark("#123456", "3")})
    fills = [polygon.fill for polygon in shapes(drawing, Polygon)]
    assert (fills.count("#123456"), set(fills)) == (len(alaska.outline), {"#123456", FOG})
    ends = {x for line in shapes(drawing, Line) if line.stroke == INK for x, _ in line.points}
    assert {0, drawing.width} <= ends


@pytest.mark.parametrize("outlined", [False, True])
def test_the_ground_of_a_maps_picture_is_the_same_whoever_holds_the_land(outlined):
    map = _built_in("world") if outlined else read(CONQUEST)
    marks = {territory.id: Mark("#ff0000", "7") for territory in map.territories}
    fogged, held = draw_map(map, {}), draw_map(map, marks)
    assert fogged.ground == held.ground > 0
    assert fogged.shapes[: fogged.ground] == held.shapes[: held.ground]
