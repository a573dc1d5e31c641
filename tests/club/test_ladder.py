from collections import Counter
from dataclasses import replace
from random import Random

from turnpost.club.ladder import Climber, pair
from turnpost.club.matches import Match, Outcome


def climbers(games=1, patient=False, **ratings):
    return [Climber(player, rating, games, patient) for player, rating in ratings.items()]


def paired(climbers, playing=(), played=()):
    matches = [Match("", 0, tuple(two), Outcome.FIRST) for two in played]
    matches += [Match("", 0, tuple(two)) for two in playing]
    return sorted("".join(sorted(two)) for two in pair(climbers, matches))


def test_players_meet_those_nearest_in_rating():
    assert paired(climbers(a=1000, c=1900, b=1100, d=2000)) == ["ab", "cd"]


def test_nobody_meets_a_current_opponent():
    assert paired(climbers(games=5, a=1, b=2, c=9), playing=["ab"]) == ["ac", "bc"]


def test_a_recent_opponent_comes_only_with_no_choice():
    assert paired(climbers(a=1, b=2, c=900), played=["ab"]) == ["ac"]
    assert paired(climbers(patient=True, a=1, b=2), played=["ab"]) == ["ab"]


def test_two_who_have_just_met_wait_a_while_for_the_others():
    four = {"a": 1, "b": 2, "c": 3, "d": 4}
    assert paired(climbers(patient=True, **four), playing=["cd"], played=["ab"]) == []
    assert paired(climbers(patient=False, **four), playing=["cd"], played=["ab"]) == ["ab"]


def test_a_rematch_changes_seats():
    assert pair(climbers(a=1, b=2), [Match("", 0, ("a", "b"), Outcome.DRAW)]) == [("b", "a")]


def test_everyone_gets_the_games_that_they_want_while_there_is_anybody_to_play():
    for size in range(2, 65):
        luck, matches = Random(size), []
        everyone = [Climber(str(n), luck.gauss(1500, 200), luck.randint(1, 4)) for n in range(size)]
        for _ in range(4):
            present = [one for one in everyone if luck.random() < 0.9]
            new = pair(present, matches)
            assert {player for two in new for player in two} <= {one.player for one in present}
            matches += [Match("", 0, two) for two in new]
            games = Counter(frozenset(match.players) for match in matches if not match.outcome)
            assert set(games.values()) <= {1}
            busy = Counter(player for two in games for player in two)
            assert all(busy[one.player] <= one.games_at_once for one in everyone)
            free = [one.player for one in present if busy[one.player] < one.games_at_once]
            assert all(frozenset((a, b)) in games for a in free for b in free if a != b)
            matches = [
                replace(match, outcome=match.outcome or luck.choice([None, *Outcome]))
                for match in matches
            ]
