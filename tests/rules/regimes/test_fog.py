import json

import pytest

from tests.rules.regimes.world import EAST, WEST, at, begun, data, end_turn, unit
from turnpost.engine import codec
from turnpost.engine.inputs import End
from turnpost.rules.regimes import Regimes
from turnpost.rules.regimes.view import Contact
from turnpost.testing.table import Table


@pytest.mark.parametrize(
    ("where", "terrain", "name"),
    [
        ("0902", ".", "Foe"),  # 100 - 5
        ("1002", ".", "Foe"),  # 50 - 5
        ("1002", "f", None),  # 50 - 25
        ("1102", ".", None),  # 25 - 5
        ("1102", "f", "unseen"),  # 25 - 25
        ("1202", ".", "unseen"),
    ],
)
def test_recon_less_the_hide_value_decides_what_is_known_of_a_unit(where, terrain, name):
    played = begun(map=[terrain * 16] * 3, units=[unit("Foot", "0802"), unit("Foe", where, "East")])
    known = Contact(at(where), "East", name, name and {"rifles": 100}, name and 0)
    assert played.view("A").contacts == ([] if name == "unseen" else [known])


def test_allies_see_each_others_units_anywhere():
    played = begun(regimes=[WEST | {"allies": ["East"]}, EAST], units=[unit("Pal", "1602", "East")])
    assert [one.name for one in played.view("A").contacts] == ["Pal"]


def test_a_regime_sees_only_the_stretch_of_a_move_that_it_watched_and_keeps_it_as_history():
    played = begun(units=[unit("Foot", "0402", supply=100), unit("Foe", "1002", "East")])
    played.play({"A": "move Foot -> 0802\nend turn"})
    assert data(played, "B", "moved") == [{"regime": "West", "path": ["0702", "0802"]}]
    assert "seen on the move at 0702, 0802" in json.dumps(played.save("B")["events"])
    assert [(one.kind, one.at) for one in played.view("B").history] == [("moved", at("0802"))]
    end_turn(played, "B")
    assert played.view("B").history == []


def test_a_hex_that_changes_hands_unseen_keeps_its_old_owner_on_the_map():
    played = begun(owners=["WW" + "." * 13 + "E"] * 3)
    assert [played.view(seat).owners[1][:4] for seat in "AB"] == ["WWW.", "WW.."]
    assert data(played.branch(0), "B", "ground") == []


def test_the_fog_lifts_when_the_game_is_ended():
    played = begun(units=[unit("Foe", "1602", "East")])
    played.apply(End("stopped"))
    assert [one.name for one in played.view("A").contacts] == ["Foe"]


def test_the_public_part_of_a_campaign_room_hides_the_forces_and_script_of_every_chapter():
    rules = Table(Regimes, options={"scenario": "war-room"}).rules
    whole, public = rules.material.model_dump_json(), json.dumps(codec.public_material(rules))
    for secret in ("1st Guards", "1st Legion", "Norrheim wakes", "Air raid", "unrest", "Lynxes"):
        assert secret in whole
        assert secret not in public
    assert "Kingsmeet" in public
