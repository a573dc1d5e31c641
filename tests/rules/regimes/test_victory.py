from collections import Counter

import pytest

from tests.rules.regimes.world import EASTON, WESTON, begun, data, end_turn, table, three, unit
from turnpost.rules.regimes import Regimes
from turnpost.testing.table import Table


def play_round(played, seats="AB"):
    for seat in seats:
        end_turn(played, seat)
    return played.phase


def test_victory_points_win_as_the_next_round_begins_and_the_sound_says_so():
    mill = {"name": "Mill", "at": "0902", "victory": 2}
    places = [WESTON, EASTON, mill]
    played = begun(victory_points=4, locations=[*places, WESTON | {"name": "Farm", "at": "0101"}],
                   units=[unit("Foot", "0702", supply=100)])  # fmt: skip
    played.play({"A": "move Foot to Mill"})
    assert not played.phase.over
    assert (play_round(played).winners, played.phase.reason) == ((0,), "victory points")
    assert [played.view(seat).sound for seat in "AB"] == ["victory", "defeat"]


@pytest.mark.parametrize(("worth", "winners"), [(2, (1,)), (1, ())])
def test_after_the_last_round_the_most_points_win_and_a_tie_is_a_draw(worth, winners):
    played = table(last_round=1, locations=[WESTON, EASTON | {"victory": worth}])
    assert (play_round(played).winners, played.phase.turn) == (winners, 1)


def test_an_uber_regime_counts_its_unter_regimes_points_and_they_win_together():
    played = table("ABC", **three(south={"uber": "East"}), last_round=1)
    assert play_round(played, "ABC").winners == (1, 2)


def test_a_regime_with_nothing_left_is_out_and_the_rest_play_on():
    forces = [unit("Foot", "1403", supply=100), unit("Guard", "1602", "East")]
    played = begun("ABC", **three(units=forces))
    played.play({"A": "move Foot to Sutton"})
    assert play_round(played, "ABC").out == (2,)
    assert played.view("C").sound == "defeat"
    assert play_round(played).actors == (0,)


@pytest.mark.parametrize(("leaver", "winner"), [("A", 1), ("B", 0)])
def test_of_two_regimes_the_one_whose_seat_stays_wins(leaver, winner):
    played = Table(Regimes)
    played.leave(leaver)
    assert played.phase.winners == (winner,)


def test_of_three_regimes_the_computer_finishes_a_leavers_turn_but_cannot_win_for_it():
    setting = three(last_round=1)
    setting["locations"] = [
        WESTON | {"victory": 9},
        EASTON | {"victory": 2},
        setting["locations"][2],
    ]
    played = table("ABC", **setting)
    played.leave("A")
    assert "events:after_ai_init" in [one["step"] for one in data(played, "B", "loop")]
    assert (played.phase.actors, played.phase.out) == ((1,), (0,))
    assert play_round(played, "BC").winners == (1,)


def test_a_game_ends_when_only_computer_regimes_are_left():
    played = Table(Regimes, "A", {"scenario": "five-crowns"})
    played.leave("A")
    assert (played.phase.winners, played.phase.reason) == ((), "no seat is left")
    assert played.phase.reason in Regimes.endings


def test_the_computer_plays_the_full_scenario_to_a_winner():
    played = Table(Regimes, "A", {"scenario": "five-crowns"})
    while not played.phase.over:
        played.play_bots()
    events = [event for entry in played.entries for event in entry.events]
    assert played.state.winners
    assert played.state.verdict in ("victory points", "last round")
    for kind in ("production", "moved", "attacked", "captured"):
        assert len({one.data["regime"] for one in events if one.kind == kind}) >= 4, kind
    assert Counter(event.kind for event in events)["wake"] == 1
