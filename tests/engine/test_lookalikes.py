"""In every rule set, a line that looks like an order is understood or refuses its list."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.auction import Auction
from tests.rules.conquest.tables import grid
from turnpost.engine import order_parsing
from turnpost.rules.battle import Battle
from turnpost.rules.conquest import Conquest
from turnpost.rules.front import Front
from turnpost.rules.regimes import Regimes
from turnpost.rules.relay import Relay
from turnpost.testing import Table

ATTACK = "attack 4 Alaska to Yukon"
SOUND = {
    Conquest: ["deploy 5 Alaska", ATTACK, "play spy Bob", "pick Peru", "discard order delay"],
    Battle: ["place Reavers left", "set right 17", "fight"],
    Front: list(Front.examples),
    Regimes: list(Regimes.examples),
    Relay: ["next Bob", "winners Ann, Bob"],
    Auction: ["bid 4"],
}


@cache
def table_of(rule_set):
    table = Table(rule_set, ["Ann", "Bob"])
    if rule_set is Regimes:
        table.begin("Ann")
    return table


def read(table, text):
    table = table if isinstance(table, Table) else table_of(table)
    view = table.view("Ann")
    found = order_parsing.read_text(table.rules, view, text)
    return [table.rules.write(view, order) for order in found.orders], found.problems


@pytest.mark.parametrize(
    ("rule_set", "line"),
    [
        (Conquest, f"Then {ATTACK}"),
        (Conquest, f"I {ATTACK}"),
        (Conquest, "4 Alaska -> Yukon"),
        (Conquest, "Alaska → Yukon"),
        (Conquest, "all Alaska to Yukon"),
        (Conquest, "5 Alaska"),
        (Conquest, "deplyo 5 Alsaka"),
        (Conquest, "attacking Yukon with 4"),
        (Conquest, "attack4 Alaska to Yukon"),
        (Conquest, "deploy5 Peru"),
        (Conquest, "4Alaska->Yukon"),
        (Conquest, "Now I attack YUKON!"),
        (Conquest, f"#2 {ATTACK}"),
        (Conquest, f"Hi; {ATTACK}"),
        (Conquest, "deploy 5 Alaska; 4 Alaska -> Yukon"),
        (Conquest, "deploy 5 Alaska; attack Yukno"),
        (Conquest, "deploy 5 Alaska (and 2 Peru)"),
        (Conquest, "deploy 5 Alaska, Yukno"),
        (Conquest, "deploy 5 Alaska (or Kamchtka)"),
        (Conquest, "deploy 5 Alaska. Rest to Peru"),
        (Relay, "winners Ann, Bbo"),
        (Relay, "winners Ann, Bbo, well done"),
        (Conquest, "attack Yukon -> Alaska with 4"),
        (Conquest, "deploy 5 Alaska, then attack 4 Alaska to Yukon (#2)"),
        (Battle, "set rigth to 17"),
        (Battle, "right 17"),
        (Battle, "Then fight"),
        (Battle, "I place Reavers on the lfet"),
        (Front, "1st Armour -> 0905"),
        (Front, "1st Armour to Lindow"),
        (Front, "attack 0805 with 1st Armour; Marnes"),
        (Front, "and end phase"),
        (Front, "end turn 3"),
        (Regimes, "1st Rifles to 0504"),
        (Regimes, "Then end turn"),
        (Regimes, "end turn 3"),
        (Relay, "Bob is next"),
        (Relay, "Bob's next"),
        (Relay, "Next turn: Bob"),
        (Relay, "The winners are Ann and Bob"),
        (Auction, "I bid 4"),
        (Auction, "bid 4 or so"),
    ],
)
def test_a_line_that_looks_like_an_order_refuses_the_list_wherever_it_stands(rule_set, line):
    order = SOUND[rule_set][0]
    for number, text in ((1, f"{line}\n{order}"), (2, f"{order}\n{line}")):
        assert [problem.line for problem in read(rule_set, text)[1]] == [number]


@pytest.mark.parametrize("rule_set", SOUND)
def test_plain_chat_refuses_nothing(rule_set):
    chat = [
        "Play well, Bob!",
        "I was in Peru until the 3rd",
        "My move for turn 3",
        "Good fight! See you next week, Bob",
        "Stop - I need to think",
        "Shall we play at 19:30? https://club.test/play/42",
        "Sorry for the delay, 2 more days in Peru",
        f"# {ATTACK}",
    ]
    order = SOUND[rule_set][0]
    assert read(rule_set, "\n".join([*chat, order, *chat])) == (read(rule_set, order)[0], [])


@pytest.mark.parametrize("rule_set", SOUND)
def test_a_pasted_position_refuses_nothing(rule_set):
    table, order = table_of(rule_set), SOUND[rule_set][0]
    lines = table.rules.describe(table.view("Ann")).splitlines()
    position = "\n".join(line for line in lines if line.strip() not in table.rules.examples)
    assert read(rule_set, f"{position}\n{order}") == (read(rule_set, order)[0], [])


@pytest.mark.parametrize("rule_set", SOUND)
@pytest.mark.parametrize(
    "end",
    [
        *("", ";", " # attack; move 3", " # not Peru (#3)", "// 4", " (to be safe)", " - why not"),
        *("; good luck", ", then we'll see", ". Cheers, all!", " :)", " 🙂"),
    ],
)
def test_semicolons_part_orders_and_a_comment_may_follow(rule_set, end):
    first, *others = SOUND[rule_set]
    lines = [*others, first, first]
    expected, _ = read(rule_set, "\n".join(lines))
    assert len(expected) == len(lines)
    assert read(rule_set, "; ".join(lines) + end) == (expected, [])


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("attack Yukon from Alaska with 4", ATTACK),
        ("Attack Yukon with 4 armies from Alaska.", ATTACK),
        ("move to Yukon from Alaska with all", "move 100% Alaska to Yukon"),
        (f"{ATTACK} (including teammates)", f"{ATTACK} including teammates"),
    ],
)
def test_an_attack_may_name_its_target_first_or_its_end_in_brackets(line, order):
    assert read(Conquest, line) == ([order], [])


def test_a_mark_within_a_name_starts_no_comment():
    names = ["Congo", "Congo (North)", "Gate", "Gate #A", "Salt; Pepper", "Ash"]
    table = Table(Conquest, ["Ann", "Bob"], material=grid(names, 3))
    orders = [f"deploy 1 {name}" for name in names]
    assert read(table, "; ".join(orders) + " # all") == (orders, [])
    for typo in ("Congo (Nort)", "Gate #B"):
        assert read(table, f"deploy 1 {typo}")[0] == []


def test_a_plug_in_that_lists_no_names_loses_no_order_to_a_word_before_it():
    class Nameless(Conquest):
        order_names = Auction.order_names

    assert read(Nameless, "pick Alaska\nMaybe pick Peru")[1][0].line == 2


def test_the_names_are_not_looked_at_for_a_list_of_sound_orders():
    class Quick(Conquest):
        order_names = None

    assert len(read(Quick, f"{ATTACK}\n" * 10)[0]) == 10


@settings(max_examples=300, derandomize=True, deadline=None)
@given(data=st.data())
def test_no_words_around_an_order_make_it_vanish(data):
    rule_set = data.draw(st.sampled_from(list(SOUND)))
    full = [line for line in SOUND[rule_set] if " " in line and not line.startswith("end")]
    words = st.lists(st.sampled_from(["Then", "we", "PS:", "OK,", "so", ";", "-", "!"]), max_size=3)
    line = " ".join([*data.draw(words), data.draw(st.sampled_from(full)), *data.draw(words)])
    orders, problems = read(rule_set, f"{full[0]}\n{line}")
    assert problems or len(orders) == 2
