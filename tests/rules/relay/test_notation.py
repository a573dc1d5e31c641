import pytest

from turnpost.engine import order_parsing
from turnpost.rules.relay import Relay
from turnpost.rules.relay.models import Next, Winners
from turnpost.testing import Table

TABLE = Table(Relay, ["Ann", "Bob", "Zoë Smith", "Lee, Jr.", "Salt and Pepper", "A→B", "Up North"])


def parse(line):
    return order_parsing.parse_line(TABLE.rules, TABLE.view("Ann"), order_parsing.tidy(line))


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("NEXT bob.", Next(seat=1)),
        ("Next: zoe smith", Next(seat=2)),
        ("next is Bob", Next(seat=1)),
        ("next → Bob", Next(seat=1)),
        ("winners", Winners()),
        ("Winners: none", Winners()),
        ("winners Ann,Bob", Winners(seats=[0, 1])),
        ("winners are Ann, Bob, and Lee, Jr.", Winners(seats=[0, 1, 3])),
    ],
)
def test_orders_read_as_people_type_them(line, order):
    assert parse(line) == order


def test_awkward_names_come_back_from_text():
    seats = list(range(len(TABLE.rules.seats)))
    for order in [Winners(seats=seats), *(Next(seat=seat) for seat in seats)]:
        assert parse(TABLE.rules.write(TABLE.view("Ann"), order)) == order


@pytest.mark.parametrize(
    "line",
    [
        "next week I am away",
        "Next time!",
        "next Friday",
        "next turn I take Bob's capital",
        "next I will attack",
        "winners write the history books",
    ],
)
def test_the_note_is_chat(line):
    assert parse(line) is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("next Bobb", "did you mean Bob?"),
        ("next zoe smyth", "did you mean Zoë Smith?"),
        ("next Bob, I think", "no seat called"),
        ("next Quentin", "no seat called 'Quentin'"),
        ("next", "next NAME"),
        ("winners Ann, Bbo", "no seat called 'Bbo'"),
    ],
)
def test_a_near_miss_is_a_problem(line, message):
    assert message in parse(line).message
