"""Whole competitions with seeded luck: draws, no-shows, withdrawals and corrections."""

from collections import Counter
from random import Random

import pytest

from tests.club.season import Season
from turnpost.club import formats, swiss
from turnpost.club.matches import Outcome, by_player

CLEAN = [Outcome.FIRST, Outcome.SECOND] * 3 + [Outcome.DRAW] * 2
ROUGH = [*CLEAN, Outcome.BOTH_LOST, Outcome.VOID]
SIZES = range(2, 65)


def play(format, entrants, luck, rough=True, rounds=None):
    season = Season(format, entrants, rounds)
    outcomes = ROUGH if rough else CLEAN
    for _ in range(1000):
        if season.is_over:
            return season
        assert season.open, "it isn't over, and there is nothing to play"
        playing = Counter(player for match in season.open for player in match.players)
        assert set(playing.values()) == {1} and not playing.keys() & season.history.withdrawn
        over = [match for match in season.history.matches if match.is_played]
        if rough and luck.random() < 0.15:
            season.withdraw(luck.choice(season.history.remaining))
        elif rough and over and luck.random() < 0.15:
            season.decide(luck.choice(over[-entrants:]), luck.choice(outcomes))
        else:
            some = season.open[: luck.randint(1, 4 * len(season.open))]
            season.decide_all({match.key: luck.choice(outcomes) for match in some})
    raise AssertionError("it never ends")


def check_the_end(season):
    assert season.follow() == formats.Plan([], [], is_over=True)
    table, matches = season.table, season.history.matches
    assert sorted(row.player for row in table) == sorted(season.history.entrants)
    assert [row.place for row in table] == sorted(row.place for row in table)
    assert len({match.key for match in matches}) == len(matches)
    if season.champion:
        assert [row.player for row in table if row.place == 1] == [season.champion]


@pytest.mark.parametrize(
    "sizes", [SIZES[:24], pytest.param(SIZES[24:], marks=pytest.mark.slow)], ids=["few", "many"]
)
@pytest.mark.parametrize("format", ["round_robin", "swiss"])
def test_every_table_ends_with_one_champion_and_no_repeat(format, sizes):
    for entrants in sizes:
        season = play(format, entrants, Random(entrants))
        check_the_end(season)
        assert bool(season.champion) == bool(season.history.remaining)
        # A second bye would be a repeat too.
        met = Counter(frozenset(match.players) for match in season.history.matches)
        assert set(met.values()) == {1}
        if format == "round_robin":
            assert len(met) == entrants * (entrants - 1) // 2
        elif len(season.history.remaining) > 2 * swiss.usual_rounds(entrants):
            assert season.history.round == swiss.usual_rounds(entrants)


@pytest.mark.parametrize("rough", [False, True])
@pytest.mark.parametrize(("format", "lives"), [("knockout", 1), ("double_knockout", 2)])
def test_every_bracket_ends_when_all_but_one_have_lost_their_lives(format, lives, rough):
    for entrants in SIZES:
        season = play(format, entrants, Random(entrants), rough)
        check_the_end(season)
        lost = Counter()
        for tie in formats.bracket(format, season.history).ties:
            for last in tie.matches[-1:]:
                both = last.outcome is Outcome.BOTH_LOST
                lost.update(player for player in last.players if both or player != tie.winner)
        left = [player for player in season.history.remaining if lost[player] < lives]
        assert left in ([season.champion], [])
        if not rough:
            assert left and all(lost[row.player] == lives for row in season.table[1:])


@pytest.mark.parametrize(("format", "most"), [("round_robin", 1), ("swiss", 3)])
def test_the_first_seat_is_shared_out(format, most):
    for entrants in range(2, 21):
        season = play(format, entrants, Random(entrants), rough=False)
        games = by_player(match for match in season.history.matches if not match.walkover)
        for player, theirs in games.items():
            assert abs(sum(1 if m.players[0] == player else -1 for m in theirs)) <= most


@pytest.mark.parametrize("entrants", range(4, 11))
def test_a_long_swiss_does_not_pair_itself_into_a_corner(entrants):
    for seed in range(6):
        rounds = entrants - 1 - seed % 2
        assert play("swiss", entrants, Random(seed), False, rounds).history.round == rounds
