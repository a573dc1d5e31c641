import pytest

from tests.rules.battle.screen import FOUGHT, PLACED, STARTED, after, rolled, units
from turnpost.engine import Refusal
from turnpost.rules.battle import Battle
from turnpost.testing import Table

ORDERS = {
    "place": {"type": "place", "faction": "Reavers", "side": "left"},
    "set_die": {"type": "set_die", "side": "right", "value": 17},
    **{kind: {"type": kind} for kind in ("start", "fight", "next", "stop", "finish")},
}
OPENING, ROLLING = {"place", "finish"}, {"set_die", "fight", "stop"}


@pytest.mark.parametrize(
    ("so_far", "phase", "enabled", "round"),
    [
        ("", "setup", OPENING, None),
        ("place Reavers left\nplace Wardens left", "setup", OPENING, None),
        (PLACED, "setup", OPENING | {"start"}, None),
        (f"{PLACED}\nplace Wardens pool", "setup", OPENING, None),
        (STARTED, "rolling", ROLLING, 1),
        (f"{STARTED}\nset left 3", "rolling", ROLLING, 1),
        (FOUGHT, "fought", {"next", "stop"}, 1),
        (f"{FOUGHT}\nnext", "rolling", ROLLING, 2),
        (f"{STARTED}\nstop", "setup", OPENING, None),
        (f"{FOUGHT}\nstop", "setup", OPENING, None),
        (f"{FOUGHT}\nnext\nstop\n{STARTED}", "rolling", ROLLING, 1),
    ],
)
def test_the_buttons_of_each_state_of_the_screen(so_far, phase, enabled, round):
    table = after(so_far)
    view = table.shown("GM")
    assert (table.phase.name, set(view["enabled"]), view["round"]) == (phase, enabled, round)
    assert {kind for kind, order in ORDERS.items() if not table.problems("GM", [order])} == enabled
    assert (table.phase.actors, table.phase.immediate) == ((0,), True)


def test_each_order_of_a_list_is_checked_at_its_own_moment():
    problems = after().problems("GM", f"start\n{FOUGHT}\nfight\nstop\nstart\nfinish\nfinish")
    assert [(one.code, one.index) for one in problems] == [
        ("not_enabled", index) for index in (0, 5, 7, 9)
    ]
    assert problems[0].message == "`start` needs a faction on each side"


def test_next_clears_the_dice_the_victor_and_the_rolls_but_not_the_hits():
    table = after(f"{STARTED}\nset left 20\nset right 1\nfight")
    fought = table.shown("GM")
    table.play({"GM": "next"})
    view = table.shown("GM")
    assert (fought["victor"], view["victor"]) == ("left", None)
    assert view["dice"] == {"left": None, "right": None}
    assert units(view, "roll") == [[None] * 3, [None] * 3, [None] * 2]
    assert units(view, "hits") == units(fought, "hits") != units(after().shown("GM"), "hits")


def test_stop_brings_the_screen_back_to_its_original_state():
    stopped = after(f"{FOUGHT}\nstop", bad_failure_hits=1).shown("GM")
    assert stopped == after().shown("GM") | {"battle": 2}


@pytest.mark.parametrize(
    ("so_far", "told"),
    [(STARTED, ()), (FOUGHT, (1,)), (f"{FOUGHT}\nnext", (1,)), (f"{STARTED}\nstop", (1,))],
)
def test_watchers_are_told_of_each_fight_and_outcome(so_far, told):
    assert after(so_far).phase.tell == told


def test_watchers_are_not_told_twice_nor_after_leaving():
    table = after(FOUGHT)
    assert table.play({"GM": "next"}).phase.tell == ()
    assert table.leave("Watcher").opens is None
    assert table.play({"GM": "fight"}).phase.tell == ()


def test_a_watcher_sees_the_screen_but_has_no_buttons():
    table = after(FOUGHT)
    assert table.shown("Watcher") == table.shown("GM") | {"enabled": []}
    assert table.problems("Watcher", "next")[0].code == "not_gm"


def test_the_game_ends_when_the_gm_finishes_or_leaves():
    alone = Table(Battle, ["GM"], Battle.presets["border_war"])
    assert alone.play({"GM": "finish"}).phase.reason == "finished"
    assert after(FOUGHT).leave("GM").phase.reason == "the GM left"


def test_a_list_needs_an_order_and_has_a_limit_on_fights():
    table = after(STARTED)
    assert [one.code for one in table.problems("GM", [])] == ["no_orders"]
    assert table.problems("GM", "fight\nnext\n" * 50) == []
    assert [one.code for one in table.problems("GM", "fight\nnext\n" * 51)] == ["too_many_fights"]


UNIT = {"name": "U", "offense": 1, "defense": 1, "ht": 1}


@pytest.mark.parametrize(
    ("names", "members", "message"),
    [
        ("Aa", [UNIT], "two factions are called 'a'"),
        ("A", [UNIT], "at least 2"),
        ("AB", [UNIT | {"ht": 0}], "ht"),
        ("AB", [UNIT] * 1001, "at most 2000 units"),
    ],
    ids=range(4),
)
def test_factions_that_cannot_be_played_are_refused(names, members, message):
    with pytest.raises(Refusal, match=message):
        after(factions=[{"name": name, "units": members} for name in names])


def test_the_view_tells_this_rounds_hits_from_the_battles():
    ones = [1] * 8
    fought = rolled(f"{FOUGHT}\nnext\nfight", ones + ones, bad_failure_hits=1)
    assert units(fought, "taken") == [[1] * 3, [1] * 3, [None] * 2]
    assert units(fought, "hits") == [[2] * 3, [2] * 3, [0] * 2]
    assert units(rolled(f"{FOUGHT}\nnext", ones), "taken") == [[None] * 3, [None] * 3, [None] * 2]
