import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.front.field import Field, blue
from turnpost.engine import Problem, order_parsing
from turnpost.rules.front import Front
from turnpost.rules.front.orders import (
    AssignReserve,
    Attack,
    EndPhase,
    Mission,
    Move,
    Place,
    Replace,
)
from turnpost.rules.hexes.geometry import hex_at
from turnpost.testing.table import Table

TUTORIAL = Table(Front)
VIEW = TUTORIAL.view("A")
LINDOW = hex_at(9, 5)
AWKWARD = [
    "Road to Glory",
    "Fire and Steel",
    "A, B",
    "#1",
    "7",
    "Recon Flight",
    "Advance 2",
    "x -> y",
    "Inf.",
]
ODD_NAMES = Field(*(blue(name, "fighter", "0508") for name in AWKWARD))
quick = settings(max_examples=200, derandomize=True, deadline=None)


def parse(line, table=TUTORIAL, view=VIEW):
    return order_parsing.parse_line(table.rules, view, order_parsing.tidy(line))


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("move 1st Armour -> 0905", Move(unit=2, to=LINDOW)),
        ("- MOVE  1ST armour TO lindow.", Move(unit=2, to=LINDOW)),
        ("Move #2 → (9, 5)", Move(unit=2, to=LINDOW)),
        ("move 1st Armour 0905", Move(unit=2, to=LINDOW)),
        ("attack Lindow with 1st Armour, Marines, and #3", Attack(at=LINDOW, units=[2, 6, 3])),
        ("attack 9,5 with #2 #3, advance 2", Attack(at=LINDOW, units=[2, 3], advance=2)),
        (
            "fly 1st Fighters Hunt Aircraft over Lindow",
            Mission(unit=8, mission="hunt_aircraft", at=LINDOW),
        ),
        ("fly #8: reconnoitre 0905", Mission(unit=8, mission="recon", at=LINDOW)),
        (
            "sail Convoy: land at 0905 with Marines",
            Mission(unit=11, mission="transport", at=LINDOW, cargo=[6]),
        ),
        ("assign heavy guns to Marines", AssignReserve(unit=7, to=6)),
        ("replace 2nd Infantry", Replace(unit=4)),
        ("replace 2 steps in 2nd Infantry", Replace(unit=4, steps=2)),
        ("place 4th Infantry in Lindow", Place(unit=12, at=LINDOW)),
        ("End Phase!", EndPhase()),
        ("end deploy phase", EndPhase()),
    ],
)
def test_orders_are_read_as_people_type_them(line, order):
    assert parse(line) == order


@pytest.mark.parametrize(
    "line",
    [
        "end of the week is busy for me",
        "move on, nothing to see",
        "attack at dawn!",
        "Fly safe",
        "place your bets",
        "replace me if I am late",
        "move to the new club house in 2026?",
        "end of turn 3 was brutal",
    ],
)
def test_chat_is_not_an_order(line):
    assert parse(line) is None


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("move 1st Armor to 0905", "did you mean 1st Armour"),
        ("move 1st Armor to Lindo", "did you mean 1st Armour"),
        ("move Marines to Lindo", "did you mean Lindow"),
        ("move Marines to 905", "not a hex"),
        ("move Marines", "write it like"),
        ("move 10th Rifles to 0905", "no unit called"),
        ("attack 0905", "write it like"),
        ("fly 1st Bombers: strafe 0905", "the missions are"),
        ("replace 0 steps in Marines", "must be at least 1"),
        ("end turn", "end phase"),
        ("end move phase", "this deploy phase"),
    ],
)
def test_a_wrong_order_gets_its_cause(line, words):
    assert words in parse(line).message


def test_the_examples_are_orders_in_the_tutorial():
    assert all(not isinstance(parse(line), Problem | None) for line in Front.examples)


IDS = st.integers(1, len(AWKWARD))
HEXES = st.builds(hex_at, st.integers(1, 120), st.integers(1, 120))
ORDERS = st.one_of(
    st.builds(Move, unit=IDS, to=HEXES),
    st.builds(
        Attack, at=HEXES, units=st.lists(IDS, min_size=1, max_size=54), advance=st.integers(0, 3)
    ),
    st.builds(Mission, unit=IDS, at=HEXES, cargo=st.lists(IDS, max_size=3)),
    st.builds(AssignReserve, unit=IDS, to=IDS),
    st.builds(Replace, unit=IDS, steps=st.integers(1, 99)),
    st.builds(Place, unit=IDS, at=HEXES),
)


@quick
@given(ORDERS)
def test_a_written_order_reads_back_whatever_the_units_are_called(order):
    view = ODD_NAMES.view("A")
    assert parse(ODD_NAMES.rules.write(view, order), ODD_NAMES, view) == order


WORDS = st.sampled_from(
    [
        *" ".join(Front.examples).split(),
        "#0",
        "#999999",
        "0000",
        "٣",
        "ſupply",
        ",",
        "and",
        "99999999",
    ]
)


@quick
@given(st.sampled_from(Front.verbs), st.lists(WORDS | st.text(max_size=5), max_size=8))
def test_any_line_is_an_order_a_problem_or_chat(verb, words):
    found = parse(" ".join([verb, *words]))
    if isinstance(found, Problem):
        assert found.message
    elif found is not None:
        assert all(problem.index == 0 for problem in TUTORIAL.rules.check(VIEW, [found]))


def test_the_manuals_first_turn_can_be_played():
    page = (Path(__file__).parents[3] / "server/turnpost/rules/front/help/rules.md").read_text()
    deploy, move = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    table = Table(Front)
    for lists in ({"A": deploy}, {}, {"A": move}):
        table.play(lists)
    assert table.view("A").sides[0].attacks == 1
