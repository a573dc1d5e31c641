from dataclasses import replace

import pytest

from tests.engine.auction import Auction
from turnpost.engine import GameOver, SeatInfo, journal
from turnpost.engine.inputs import End, Leave, Orders, Rewind, SetUp
from turnpost.testing import Table


@pytest.fixture
def table():
    return Table(Auction, ("A", "B", "C"))


def kinds(table):
    return [(event["kind"], event["seat"]) for event in table.report()]


def test_the_set_up_is_step_0_and_opens_step_1(table):
    assert (table.last.number, table.last.step, table.last.opens) == (0, 0, 1)


def test_absent_actors_time_out_first_and_have_not_acted(table):
    entry = table.play({"B": "bid 1"})
    assert kinds(table) == [("timeout", "A"), ("timeout", "C"), ("bid", "B"), ("omen", None)]
    assert entry.acted == (0, 1, 0)


def test_a_step_stays_open_when_one_of_several_actors_leaves(table):
    entry = table.apply(Leave(1, "boot"))
    assert (entry.opens, entry.open_step, entry.phase.actors) == (None, 1, (0, 2))
    assert table.report()[0]["text"] == "B was booted."


def test_a_new_step_opens_when_the_only_actor_leaves():
    table = Table(Auction, ("A", "B", "C"), {"gated": True})
    assert table.leave("B").opens == 2


def test_the_last_seat_left_wins(table):
    table.leave("A")
    table.leave("C")
    assert table.report()[-1]["text"] == "The game is over: B won."


def test_a_rewind_reopens_a_position_under_a_higher_number_with_new_dice(table):
    first = [table.play_bots() for _ in range(8)]
    entry = table.apply(Rewind(1))
    assert (entry.opens, entry.state) == (10, table.entries[0].state)
    again = [table.apply(one.input) for one in first]
    assert [one.events for one in again] != [one.events for one in first]


def test_nothing_follows_the_end(table):
    assert table.apply(End("vote", (2,))).phase == GameOver(1, (2,), "vote")
    with pytest.raises(ValueError, match="over"):
        table.apply(Orders(()))


def test_a_game_is_set_up_only_once(table):
    with pytest.raises(ValueError, match="only once"):
        table.apply(SetUp())


def test_a_bot_shifts_nobodys_rolls(table):
    by_hand = table.branch(0)
    entry = table.play_bots()
    lists = tuple(replace(one, source="player") for one in entry.input.lists)
    assert by_hand.apply(Orders(lists)).events == entry.events


def test_the_chain_covers_the_seed_the_options_and_even_the_seconds_taken():
    def link(seed="seed", turns=5, seconds=1.0):
        table = Table(Auction, options={"turns": turns}, seed=seed)
        return table.play({"A": "bid 1"}, {"A": seconds}).chain

    assert link() == link()
    assert len({link(), link(seed="other"), link(turns=6), link(seconds=1.5)}) == 4


def test_the_chain_covers_teams_but_not_names(table):
    def link(*seats):
        return journal.start(Auction(table.rules.options, seats), "seed").chain

    assert link(SeatInfo("A", "x")) == link(SeatInfo("B", "x")) != link(SeatInfo("A", "y"))
