from itertools import pairwise
from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from turnpost.rules.hexes.geometry import (
    Grid,
    HexRef,
    distance,
    hex_at,
    hex_name,
    neighbours,
    parse_hex,
    straight_line,
)
from turnpost.rules.hexes.paths import reach
from turnpost.rules.hexes.shapes import Layout

GRID = Grid(9, 8)
HEXES = st.sampled_from(GRID.hexes)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def level(at):
    return [(onward, 1) for onward in GRID.adjacent[at]]


@pytest.mark.parametrize("written", ["0712", "007012", "7,12", "(7, 12)", "7.12", 712, [7, 12]])
def test_a_hex_is_read_however_it_is_written(written):
    assert TypeAdapter(HexRef).validate_python(written) == hex_at(7, 12)


@pytest.mark.parametrize("written", ["712", "07120", "", "seven", True, -712, None, 7.1])
def test_what_is_not_plainly_a_hex_is_refused(written):
    with pytest.raises(ValidationError, match="is not a hex"):
        TypeAdapter(HexRef).validate_python(written)


@quick
@given(st.integers(1, 500), st.integers(1, 500))
def test_a_hex_survives_json_as_a_key_and_as_a_value(column, row):
    at, adapter = hex_at(column, row), TypeAdapter(dict[HexRef, HexRef])
    assert adapter.dump_python({at: at}, mode="json") == {hex_name(at): hex_name(at)}
    assert adapter.validate_json(adapter.dump_json({at: at})) == {at: at}
    assert parse_hex(hex_name(at)) == at


def test_even_rows_lie_to_the_right():
    assert [hex_name(at) for at in neighbours(hex_at(2, 2))] == [
        "0302",
        "0303",
        "0203",
        "0102",
        "0201",
        "0301",
    ]


@quick
@given(HEXES, st.integers(0, 12))
def test_distance_and_range_agree_with_walking(start, radius):
    walked = reach([start], level).costs
    assert walked == {at: distance(start, at) for at in GRID.hexes}
    assert GRID.within(start, radius) == [at for at in GRID.hexes if walked[at] <= radius]


def test_every_straight_line_is_shortest_and_stays_on_the_map():
    for start in GRID.hexes:
        for end in GRID.hexes:
            line = straight_line(start, end)
            assert len(line) == distance(start, end) + 1
            assert all(onward in GRID.adjacent[at] for at, onward in pairwise(line))


@quick
@given(st.lists(st.integers(1, 6), min_size=72, max_size=72), HEXES, HEXES)
def test_a_path_is_cheapest_whatever_the_sequence_of_the_steps(costs, start, goal):
    cost = dict(zip(GRID.hexes, costs, strict=True))

    def steps(at):
        return [(onward, cost[onward]) for onward in GRID.adjacent[at]]

    best = reach([start], steps).costs
    assert all(best[onward] <= best[at] + step for at in best for onward, step in steps(at))
    path = reach([start], steps, goal=goal).path(goal)
    assert sum(cost[at] for at in path[1:]) == best[goal]
    assert reach([start], lambda at: steps(at)[::-1], best[goal], goal=goal).path(goal) == path
    assert goal not in reach([start], steps, best[goal] - 1, goal=goal)


def test_each_hex_is_reached_from_the_start_that_is_cheapest():
    west, east = hex_at(1, 1), hex_at(9, 1)
    found = reach({west: 0, east: 4}, level, 5)
    assert found.path(hex_at(6, 1))[0] == west
    assert found.path(hex_at(8, 1)) == [east, hex_at(8, 1)]
    assert hex_at(7, 1) not in found


@quick
@given(HEXES)
def test_neighbours_share_a_side_in_the_picture(at):
    layout = Layout.fit(GRID)
    for other in GRID.adjacent[at]:
        one, two = layout.hexside(at, other, "#000000"), layout.hexside(other, at, "#000000")
        assert max(map(dist, one.points, two.points[::-1])) < 0.2
