import pytest

from tests.engine.auction import Auction
from turnpost.engine import Refusal, order_parsing
from turnpost.engine.orders import MAX_ORDERS
from turnpost.rules.relay import Relay
from turnpost.testing import Table

TABLE = Table(Auction)


def coins(text):
    read = order_parsing.read_text(TABLE.rules, TABLE.view("A"), text)
    assert read.problems == []
    return [order.coins for order in read.orders]


def faults(orders, **how):
    return [(one.code, one.index, one.line) for one in TABLE.problems("A", orders, **how)]


@pytest.mark.parametrize(
    "text",
    [
        "bid 1\r\nbid 2\r\n",
        "bid 1\rbid 2",
        "\ufeffBID\u00a01\n\n\t Bid:  2 ",
        "- bid 1\n• bid 2",
        "1. bid 1\n(2) bid 2",
        "My orders\n# first\nbid 1\n// then\nbid 2",
    ],
)
def test_orders_read_the_same_however_they_are_typed(text):
    assert coins(text) == [1, 2]


@pytest.mark.parametrize("arrow", ["->", " --> ", "=>", " → ", "—>"])
def test_any_arrow_becomes_the_plain_one(arrow):
    assert order_parsing.tidy(f"move a{arrow}b") == "move a -> b"


def test_every_problem_comes_at_once_at_its_own_place():
    assert faults("bid x\n\nbid 999\nbdi 2\nI bid 3\nthanks") == [
        ("bad_bid", 0, 1),
        ("too_dear", 1, 3),
        ("unknown_verb", 2, 4),
        ("not_an_order", 3, 5),
    ]
    assert faults([{"coins": 1, "coin": 1}, {"coins": 999}]) == [
        ("extra_forbidden", 0, None),
        ("too_dear", 1, None),
    ]


def test_chat_in_a_mail_is_set_aside():
    read = order_parsing.read_lines(
        TABLE.rules, TABLE.view("A"), ["Hi,", "bid 3", "bid me good luck"]
    )
    assert (len(read.orders), read.problems) == (1, [])
    assert read.ignored == [(1, "Hi,"), (3, "bid me good luck")]


def test_an_empty_list_must_be_asked_for():
    assert coins("Pass.") == []
    assert faults("\n") == [("no_orders", None, None)]
    assert faults("pass\nbid 1") == [("pass_with_orders", None, None)]


def test_only_a_draft_may_be_incomplete():
    assert faults([]) == [("no_bid", None, None)]
    assert faults([], draft=True) == []


def test_limits_are_refused_by_name():
    assert faults("bid " + "1" * 600) == [("line_too_long", 0, 1)]
    assert faults("bid 99999999999") == [("less_than_equal", 0, 1)]
    assert len(faults("bid x\n" * 1000)) == order_parsing.MAX_PROBLEMS
    for orders in ("bid 1\n" * (MAX_ORDERS + 1), [{"coins": 1}] * (MAX_ORDERS + 1)):
        with pytest.raises(Refusal, match=f"at most {MAX_ORDERS}"):
            faults(orders)


def test_a_player_cannot_write_the_order_that_stands_for_a_file():
    forged = {"type": "file", "digest": "00", "name": "a.sav", "size": 1}
    assert Table(Relay).problems("A", [forged])[0].code == "not_an_order"
