"""One list for all that a side does before the move passes on."""

import json

import pytest

from tests.rules.front.field import Field, always, blue, red
from turnpost.engine.inputs import End, OrderList, Orders
from turnpost.engine.record import read_record
from turnpost.engine.verify import Difference, read_save, verify
from turnpost.rules.front import Front
from turnpost.testing.table import Table


def approach(*more):
    units = blue("Foot", "infantry", "0606"), red("Guard", "infantry", "0806")
    return Field(*units, *more, combat=always("0/1")).until("c")


@pytest.mark.parametrize("ends", [("end phase",) * 2, ("end move", "end combat"), ("pass", "Pass")])
def test_moves_and_attacks_go_in_one_list(ends):
    game = approach().order("move Foot to 0706", ends[0], "attack 0806 with Foot", ends[1])
    assert (game.unit("Guard").strength, game.state.letter, game.actor) == (4, "e", "B")


def test_the_combat_phase_stays_open_unless_the_list_ends_it():
    game = approach().order("move Foot to 0706", "end phase", "attack 0806 with Foot")
    assert (game.unit("Guard").strength, game.state.letter) == (4, "d")


def test_attacks_are_checked_from_where_the_moves_end_and_refuse_the_whole_list():
    game, attack = approach(), "attack 0806 with Foot"
    assert game.refusals("move Foot to 0506", "end phase", attack) == ["not_adjacent"]
    assert game.refusals("move Foot to 0706", attack) == ["wrong_phase"]
    assert game.refusals("end phase", "move Foot to 0706") == ["wrong_phase"]
    assert game.refusals("end phase", "end phase", "end phase") == ["after_end_phase"]
    assert Field().refusals("end phase", "end phase") == ["after_end_phase"]


@pytest.mark.parametrize(
    ("fight", "cause"),
    [
        ("attack 0806 with Foot, Tanks", "Tanks didn't reach 0906"),
        ("assign Guns to Tanks\nattack 0806 with Foot", "Tanks is more than 3 hexes from Staff"),
    ],
)
def test_no_combat_order_is_played_if_a_hidden_enemy_has_upset_the_plan(fight, cause):
    game = Field(
        blue("Foot", "infantry", "0706"),
        blue("Staff", "hq", "0707"),
        blue("Guns", "artillery", reserve=True, hq="Staff"),
        blue("Tanks", "armour", "1506", hq="Staff"),
        red("Guard", "infantry", "0806"),
        red("Lurker", "infantry", "1206"),
        house={"command_range": 3},
    ).until("c")
    game.end("move Tanks to 0906", "end phase", fight)
    assert game.events("combat_put_off", "A") == [{"why": cause}]
    assert (game.events("attack"), game.events("combat_put_off", "B")) == ([], [])
    assert (game.state.letter, game.where("Tanks") == "1506") == ("d", False)


def test_pass_ends_the_phase():
    assert Field().order("pass").state.letter == "b"


def test_pass_with_end_phase_costs_no_combat_phase():
    assert approach().order("pass", "", "Nothing to move.", "end phase").state.letter == "d"
    assert approach().order("end phase", "pass").state.letter == "e"


def test_steps_of_the_first_version_are_still_replayed(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Front, "version", 1)
        game = Table(Front)
        game.apply(Orders((OrderList(0, []),)))
        game.play_bots()
        save = read_save(json.dumps(game.save("B")).encode())
    game.play_bots()
    game.apply(End("agreed"))
    record = read_record(json.dumps(game.record()).encode())
    assert verify(record, [save]).chain_only == ()
    record.results[1].events.clear()
    with pytest.raises(Difference, match="the replay doesn't give the recorded `events`"):
        verify(record)
