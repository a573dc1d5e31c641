import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.conquest.maps.samples import SAMPLES, edited, linked, problems
from turnpost.engine import Refusal
from turnpost.rules.conquest.maps import Map, Maps, remarks


@pytest.mark.parametrize(
    ("sample", "old", "new", "line", "cause"),
    [
        ("domination", "\n2 1 3", "\n2 1 9", 18, "'Sönke' borders territory 9"),
        ("domination", "3 2 1\n", "7 2 1\n", 19, "borders of territory 7"),
        ("domination", "\n2 1 3", "\n2 1 x", 18, "not 'x'"),
        ("domination", "1066 2", "1066 3", 14, "in continent 3, but the file lists 2"),
        ("domination", "1066 2", "1066 0", 14, "count from 1"),
        ("domination", " 200 150", " 2", 14, "should be a country's"),
        ("domination", "150\n", "150\n3 Twin 1\n", 15, "both 'Twin' and, on line 14, '1066'"),
        ("domination", "Mainland 2", "Mainland two", 9, "should be a continent's"),
        ("domination", "[borders]", "[border]", None, "needs a [borders] section"),
        ("conquest", "Isles,Sönke", "Isles,Sönka", 10, "did you mean Sönke?"),
        ("conquest", "150,Mainland", "150,Moon", 13, "no continent called 'Moon'"),
        ("conquest", "Mainland=2", "Mainland=2\nMainland=4", 8, "already on line 7"),
        ("conquest", "\n\n1066", "\nSönke,1,1,Mainland\n1066", 12, "already on line 11"),
        ("conquest", "Mainland=2", "Mainland=2.5", 7, "whole number"),
        ("conquest", "Mainland=2", "Mainland", 7, "should be a continent's"),
        ("conquest", "Mainland=2", "Mainland=9999999", 7, "must be from"),
        ("conquest", "200,150", "200", 13, "should be a territory's"),
        ("conquest", "[Continents]", "", None, "needs a [Continents] section"),
        ("warzone", "[1, 3]", "[1, 4]", 4, "'Sönke' borders territory 4"),
        ("warzone", "[1, 3]", "[1, true]", 4, "whole number"),
        ("warzone", "[1, 3]", f"[1, {'9' * 5000}]", 4, "up to 30 digits"),
        ("warzone", "[1, 3]", "[1 3]", 4, "not valid JSON"),
        ("warzone", "[3]", "[8]", 8, "'Mainland' holds territory 8"),
        ("warzone", '"2", "name": "Main', '"1", "name": "Main', 8, "bonus 1 is both"),
        ("warzone", '"connectedTo": [2]', '"links": [2]', 3, "list called 'connectedTo'"),
        ("warzone", "Sönke", "Sön\\u0000ke", 4, "U+0000"),
        ("warzone", "Sönke", "Sön\\nke", 4, "U+000A"),
        ("warzone", "Sönke", "Sön\\ud800ke", 4, "the name"),
        ("warzone", "Sönke", "ö" * 101, 4, "at most 100 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_one_problem_with_its_line_and_cause(sample, old, new, line, cause):
    (problem,) = problems(edited(sample, old, new))
    assert problem.line == line
    assert cause in problem.message


def test_every_fault_is_named_in_the_order_of_the_file():
    text = edited("conquest", "Isles,Sönke", "Isles,Atlantis").replace("150,Mainland", "150,Moon")
    assert [problem.line for problem in problems(text.replace("=3", "=x"))] == [6, 10, 13]


def test_a_name_that_fits_two_territories_is_never_guessed():
    (problem,) = problems(edited("conquest", "1066", "SÖNKE").replace("Isles,Sönke", "Isles,sönke"))
    assert problem.code == "ambiguous_territory"


def test_a_title_does_not_shift_the_lines_of_json():
    (problem,) = problems("Title\n\n" + edited("warzone", "[3]", "[8]"))
    assert problem.line == 10


@pytest.mark.parametrize("text", ["", "hello", "[1, 2]", "<svg/>"])
def test_another_kind_of_file_is_not_a_map(text):
    assert [problem.code for problem in problems(text)] == ["unknown_format"]


@pytest.mark.parametrize("links", [{}, {1: [1]}, {1: [], 2: []}])
def test_a_map_on_which_nobody_can_move_is_refused(links):
    assert [problem.code for problem in problems(linked(links))] == ["no_links"]


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: linked({id: [] for id in range(10_001)}), "10000 territories"),
        (lambda: linked({1: [2] * 200_001, 2: []}), "200000 links"),
        (lambda: edited("conquest", "Mainland=2\n", "a=1\n" * 10_000), "10000 bonuses"),
        (lambda: edited("conquest", "Isles,Sönke", "Isles" + ",a" * 200_001), "200000 links"),
        (lambda: edited("domination", "\n2 1 3", "\n2" + " 1" * 200_001), "200000 links"),
        (lambda: edited("warzone", "[3]", str([3] * 300_000)), "300000 bonus members"),
        (lambda: '{"map":' + "[" * 100_000, "32 deep"),
        (lambda: "[Map]" + "\n" * 100_001, "100000 lines"),
        (lambda: " " * (10 * 2**20 + 1), "10 MiB"),
    ],
)
def test_a_file_past_a_limit_is_told_the_limit(make, limit):
    (problem,) = problems(make())
    assert problem.code == "map_too_large"
    assert limit in problem.message


def test_a_hopeless_file_gets_only_its_first_hundred_problems():
    assert len(problems(linked({1: list(range(2, 500))}))) == 100


ODDITIES = st.sampled_from(
    [
        *'[]{},;="\\\n\0-_ ',
        "",
        "null",
        "{}",
        "[]",
        "-1",
        "0",
        "2",
        "1e999",
        "NaN",
        "²",
        "٣",
        "9" * 40,
    ]
)


@st.composite
def mutated_maps(draw):
    tokens = re.findall(r"\w+|\W", draw(st.sampled_from(list(SAMPLES.values()))))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(tokens) - 1))
        new = draw(ODDITIES | st.sampled_from(tokens) | st.text(max_size=3))
        tokens[at : at + draw(st.integers(0, 3))] = [new]
    return "".join(tokens).encode()


@settings(max_examples=400)
@given(mutated_maps() | st.binary())
def test_any_file_is_a_sound_map_or_a_refusal(data):
    try:
        map = Maps().read(data)
    except Refusal as refusal:
        assert not re.search("[\x00-\x1f\x7f-\x9f]", str(refusal))
        assert refusal.problems
        return
    ids = {territory.id for territory in map.territories}
    assert len(ids) == len(map.territories)
    assert all(set(t.neighbors) <= ids - {t.id} for t in map.territories)
    assert all(set(bonus.territories) <= ids for bonus in map.bonuses)
    assert Map.model_validate_json(map.model_dump_json()) == map
    assert all(remarks(map))
    assert Maps().preview(map).shapes
