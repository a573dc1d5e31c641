import pytest

from tests.rules.battle.screen import after
from turnpost.engine import order_parsing

NAMES = ("Reavers", "Hill Clans", "The Left", "March On", "A→B")
LEVY = {"name": "Levy", "offense": 1, "defense": 1, "ht": 1}
TABLE = after(factions=[{"name": name, "units": [LEVY]} for name in NAMES])


def parse(line):
    return order_parsing.parse_line(TABLE.rules, TABLE.view("GM"), order_parsing.tidy(line))


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("PLACE hill  clans Left.", "place Hill Clans left"),
        ("place Reavers on the right side", "place Reavers right"),
        ("place Reavers→left", "place Reavers left"),
        ("place Reavers back in the pool", "place Reavers pool"),
        ("place The Left right", "place The Left right"),
        ("place March On left", "place March On left"),
        ("place A→B left", "place A→B left"),
        ("set the left die to 7", "set left 7"),
        ("set_die right=20", "set right 20"),
        ("Start battle", "start"),
        ("Next round!", "next"),
        ("Fight!", "fight"),
    ],
)
def test_orders_read_as_people_type_them(line, meaning):
    assert TABLE.rules.write(TABLE.view("GM"), parse(line)) == meaning


@pytest.mark.parametrize(
    "line",
    ["next time I win", "stop by on Friday", "place your bets", "set the table", "fight well"],
)
def test_chat_is_not_an_order(line):
    assert parse(line) is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("place Revers left", "did you mean Reavers?"),
        ("place Reavers", "place FACTION left"),
        ("place Reavers lft", "place FACTION left"),
        ("set left 21", "must be at most 20"),
        ("set left", "set left 17"),
        ("set lef 3", "set left 17"),
        ("next rond", "alone"),
        ("fight 3", "alone"),
        ("fight, next", "alone"),
    ],
)
def test_a_wrong_order_gets_its_cause(line, message):
    assert message in parse(line).message


def test_an_unknown_faction_in_json_gets_the_nearest_name():
    (problem,) = TABLE.problems("GM", [{"type": "place", "faction": "Reaver", "side": None}])
    assert (problem.index, "did you mean Reavers?" in problem.message) == (0, True)
