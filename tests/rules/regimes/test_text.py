import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.regimes.world import EAST, EASTON, WEST, WESTON, begun, event, hq, unit
from turnpost.engine import Problem, codec, order_parsing
from turnpost.rules.regimes import Regimes
from turnpost.testing.table import Table

PLAYED = begun(
    regimes=[WEST | {"points": 9}, EAST],
    locations=[WESTON, EASTON, {"name": "Stow in the Wold", "at": "0402"}],
    units=[hq("Army HQ"), unit("1st Rifles", "0302"), unit("Fit to Fight and Co.", "0302")],
    events=[event(None, {"type": "scout"})],
    cards=[{"name": "Eyes on high", "target": "hex", "event": "Event"}],
)
VIEW = PLAYED.view("A")
ODD = "Fit to Fight and Co."


def read(line):
    return order_parsing.parse_line(PLAYED.rules, VIEW, order_parsing.tidy(line))


MOVE = {"type": "move", "unit": "1st Rifles", "to": "0402"}
PRODUCE = {"type": "set_production", "location": "Stow in the Wold", "hq": None}
SHARES = PRODUCE | {"shares": {"supply": 60, "rifles": 40}}
TRANSFER = {"type": "transfer", "count": 5, "troops": "trucks", "from": "Army HQ", "to": ODD}


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("move 1st Rifles -> 0402", MOVE),
        ("- MOVE  1ST rifles to 4,2.", MOVE),
        ("Move: 1st Rifles 0402", MOVE),
        ("move 1st Rifles → stow in the wold", MOVE),
        (f"move {ODD} to 0402", MOVE | {"unit": ODD}),
        ("attack 0902", {"type": "attack", "at": "0902", "units": []}),
        (
            f"attack 0902 with 1st Rifles and Army HQ, {ODD}",
            {"type": "attack", "at": "0902", "units": ["1st Rifles", "Army HQ", ODD]},
        ),
        ("produce 60% supply, 40% rifles at Stow in the Wold", SHARES),
        ("produce 60 supply and 40 rifles in Stow in the Wold", SHARES),
        (
            "produce supply 60%, rifles 40% at Stow in the Wold for army hq",
            SHARES | {"hq": "Army HQ"},
        ),
        ("produce Tanks at Stow in the Wold", PRODUCE | {"shares": {"tanks": 100}}),
        (f"transfer 5 trucks from Army HQ to {ODD}", TRANSFER | {"by": "land"}),
        (f"transfer 5 trucks from Army HQ -> {ODD} by Rail", TRANSFER | {"by": "rail"}),
        ("assign Army HQ to none", {"type": "change_hq", "unit": "Army HQ", "hq": None}),
        ("play Eyes on high on 0902", {"type": "play_card", "card": "Eyes on high", "at": "0902"}),
        ("End my turn.", {"type": "end_turn"}),
    ],
)
def test_a_line_reads_as_its_order_and_is_written_back_to_the_same(line, order):
    found = read(line)
    assert codec.show_orders(PLAYED.rules, [found]) == [order]
    assert read(PLAYED.rules.write(VIEW, found)) == found


@pytest.mark.parametrize(
    "line",
    [
        "end of the week is busy for me",
        "move it or lose it",
        "attack at dawn, I say",
        "play nice",
        "transfer season is over",
        "Produce is cheap at the market",
    ],
)
def test_chat_is_not_an_order(line):
    assert read(line) is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("move 1st Rifels to 0402", "did you mean 1st Rifles"),
        ("move 1st Rifles to 402", "is not a hex"),
        ("move the lads to Weston", "no unit called 'the lads'"),
        ("produce 50% riffles at Weston", "did you mean rifles"),
        ("produce 150% rifles at Weston", "must be at most 100"),
        ("transfer 5 trucks to Army HQ", "write it like: transfer"),
        ("play Eyes on hihg", "did you mean Eyes on high"),
        ("end trun", "end turn"),
        ("end", "end turn"),
    ],
)
def test_a_wrong_order_names_its_cause(line, cause):
    assert cause in read(line).message


def test_the_examples_are_orders_of_the_tutorial():
    played = Table(Regimes)
    played.begin("A")
    read = order_parsing.read_text(played.rules, played.view("A"), "\n".join(Regimes.examples))
    assert (len(read.orders), read.problems) == (len(Regimes.verbs), [])


LITTLE_WORDS = "to -> with from at in for on by rail sea and , none turn 5 0 60% 0402 0902 9999 4,2"
NAMES = ["1st Rifles", "Army HQ", ODD, "Weston", "Eyes on high", "rifles", "trucks", "supply"]
WORDS = LITTLE_WORDS.split() + NAMES


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.sampled_from(Regimes.verbs),
    st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=8),
)
def test_any_line_is_chat_a_problem_or_an_order_that_can_be_checked(verb, words):
    found = read(" ".join([verb, *words]))
    if found is not None and not isinstance(found, Problem):
        assert read(PLAYED.rules.write(VIEW, found)) == found
        assert all(one.index == 0 for one in PLAYED.rules.check(VIEW, [found]))
