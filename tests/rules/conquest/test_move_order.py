from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from turnpost.engine import Dice, Submission
from turnpost.rules.conquest.move_order import fastest_first, shuffled, weave


def woven(move_order, *lists):
    """In a list, `.` is an order that takes no slot and `~` a delay."""
    executed = []

    def execute(seat, order):
        executed.append((seat, order))
        return order != "."

    weave(move_order, dict(enumerate(lists)), execute, lambda order: order == "~")
    return executed


def text(move_order, *lists):
    return "".join(order for _, order in woven(move_order, *lists))


def took(*seconds):
    return {seat: Submission([], seconds=taken) for seat, taken in enumerate(seconds)}


def test_the_order_reverses_after_each_round():
    assert text([0, 1], "aaa", "bbb") == "abbaab"
    assert text([2, 0, 1], "aaa", "b", "ccc") == "cabacca"


def test_an_order_that_takes_no_slot_delays_nothing():
    assert text([0, 1], "..aa", "bb") == "..abba"


def test_a_delay_waits_for_every_other_seat_to_finish_or_reach_one():
    assert text([0, 1], "~a", "bbb") == "bbb~a"
    assert text([0, 1], "~a", "b~b") == "b~~ba"
    assert text([0, 1], "~~a", "~b") == "~~b~a"


@given(st.lists(st.text("xy.~", max_size=8), min_size=1, max_size=5), st.randoms())
def test_every_order_runs_once_and_in_its_own_sequence(lists, chance):
    executed = woven(chance.sample(range(len(lists)), len(lists)), *lists)
    for seat, orders in enumerate(lists):
        assert "".join(order for by, order in executed if by == seat) == orders


def test_a_shuffle_gives_each_of_two_seats_the_first_move_half_the_time():
    firsts = Counter(shuffled([[0], [1]], Dice(str(seed)))[0] for seed in range(2000))
    assert 930 < firsts[0] < 1070


def test_in_two_against_two_no_team_moves_twice_before_the_other():
    orders = {tuple(shuffled([[0, 1], [2, 3]], Dice(str(seed)))) for seed in range(200)}
    assert len(orders) == 8
    assert all(order[0] // 2 != order[1] // 2 != order[2] // 2 for order in orders)


def test_the_fastest_seat_is_first():
    assert fastest_first([[0], [1], [2]], took(1800, 600, 900.5), Dice("s")) == [1, 2, 0]


def test_a_team_is_ranked_by_its_slowest_seat_and_its_seats_by_their_own_times():
    assert fastest_first([[0, 1], [2, 3]], took(1, 100, 60, 50), Dice("s")) == [3, 0, 2, 1]


def test_bots_come_after_players_and_before_seats_that_never_committed():
    lists = {0: Submission([], "draft", 1), 1: Submission([], "bot"), 2: took(10**6)[0]}
    orders = {tuple(fastest_first([[0], [1], [2], [3]], lists, Dice(str(n)))) for n in range(30)}
    assert orders == {(2, 1, 0, 3), (2, 1, 3, 0)}


def test_dice_break_ties():
    orders = {tuple(fastest_first([[0], [1]], took(5, 5), Dice(str(n)))) for n in range(30)}
    assert orders == {(0, 1), (1, 0)}
