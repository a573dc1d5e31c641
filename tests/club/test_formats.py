"""Each format's rules, and what has gone wrong with them on other servers."""

from collections import Counter

import pytest

from tests.club.season import Season, won_by
from turnpost.club import round_robin
from turnpost.club.matches import Outcome

ALL = ["round_robin", "swiss", "knockout", "double_knockout"]


def test_a_round_robin_follows_the_berger_table():
    rounds = [round_robin.berger(6, round) for round in range(1, 6)]
    assert [" ".join(f"{a + 1}-{b + 1}" for a, b in pairs) for pairs in rounds] == [
        "1-6 2-5 3-4",
        "6-4 5-3 1-2",
        "2-6 3-1 4-5",
        "6-5 1-4 2-3",
        "3-6 4-2 5-1",
    ]


def test_a_round_robins_tie_goes_to_the_winner_among_those_tied():
    season = Season("round_robin", 4)
    season.wins("1", "3", "4", "2", "2", "1")
    assert [(row.player, row.points) for row in season.table] == [
        ("2", 2),
        ("1", 2),
        ("4", 1),
        ("3", 1),
    ]


def test_a_swiss_opens_with_the_top_half_against_the_bottom_and_a_bye_for_the_last():
    season = Season("swiss", 9)
    assert season.pairs == ["1-5", "2-6", "3-7", "4-8"]
    assert [match.players for match in season.history.matches if match.walkover] == [("9",)]


def test_a_swiss_pairs_equal_scores():
    season = Season("swiss", 16)
    while season.open:
        points = {row.player: row.points for row in season.table}
        assert all(points[a] == points[b] for a, b in (match.players for match in season.open))
        season.wins(*(min(match.players, key=int) for match in season.open))
    assert (season.history.round, season.champion) == (4, "1")


def test_a_swiss_with_too_many_rounds_ends_when_all_have_met():
    season = Season("swiss", 3, rounds=9)
    season.favourites_win()
    assert (season.history.round, season.champion) == (3, "1")


def test_seeds_meet_in_the_usual_order_and_the_top_ones_get_the_byes():
    assert Season("knockout", 8).pairs == ["1-8", "4-5", "2-7", "3-6"]
    assert Season("knockout", 5).pairs == ["4-5", "2-3"]


def test_a_match_starts_once_both_its_players_are_known():
    season = Season("knockout", 8)
    season.wins("1", "5")
    assert season.pairs == ["2-7", "3-6", "1-5"]


def test_those_who_go_out_together_share_a_place():
    season = Season("knockout", 8)
    season.favourites_win()
    assert [row.place for row in season.table] == [1, 2, 3, 3, 5, 5, 5, 5]


@pytest.mark.parametrize("outcome", [Outcome.DRAW, Outcome.VOID])
def test_a_draw_does_not_block_the_next_round(outcome):
    season = Season("knockout", 3)
    (first,) = season.open
    season.decide(first, outcome)
    (replay,) = season.open
    assert replay.players == first.players[::-1]
    season.decide(replay, outcome)
    assert season.pairs == ["1-2"]


@pytest.mark.parametrize("format", ALL)
def test_no_round_waits_on_two_who_have_left(format):
    season = Season(format, 8)
    season.withdraw(*season.open[0].players, "3", "4")
    while season.open:
        assert not season.history.withdrawn & {p for match in season.open for p in match.players}
        season.wins(min(season.open[0].players, key=int))
    assert season.champion == "2"


def test_a_cup_ends_with_no_champion_if_both_finalists_fail_to_show():
    season = Season("knockout", 4)
    season.wins("1", "2")
    season.decide(season.open[0], Outcome.BOTH_LOST)
    assert season.champion is None
    assert [row.place for row in season.table] == [2, 2, 3, 3]


def test_the_unbeaten_finalist_is_left_if_both_fail_to_show():
    season = Season("double_knockout", 2)
    season.wins("2")
    season.decide(season.open[0], Outcome.BOTH_LOST)
    assert season.champion == "2"


def test_a_withdrawal_carries_into_the_losers_bracket():
    season = Season("double_knockout", 4)
    season.withdraw("4")
    season.wins("2", "1")
    assert season.pairs == ["2-3"]


def test_nobody_goes_out_of_a_double_knockout_with_one_loss():
    season = Season("double_knockout", 4)
    season.wins("1", "2", "1", "3", "2", "2")
    assert season.pairs == ["1-2"]
    season.wins("2")
    lost = Counter(p for m in season.history.matches for p in m.players if not m.points_of(p))
    assert lost == {"1": 2, "2": 1, "3": 2, "4": 2}
    assert [(row.player, row.place) for row in season.table] == [
        (p, int(n)) for p, n in zip("2134", "1234", strict=True)
    ]


def test_a_correction_takes_back_only_what_followed_from_it():
    season = Season("knockout", 8)
    season.wins("1", "4", "2", "3")
    first = season.history.matches[0]
    plan = season.decide(first, won_by(first, "8"))
    assert [set(match.players) for match in plan.taken_back] == [{"1", "4"}]
    assert season.pairs == ["2-3", "4-8"]
