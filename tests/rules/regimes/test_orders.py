import pytest

from tests.rules.regimes.world import (
    EAST,
    EASTON,
    WEST,
    WESTON,
    army,
    at,
    begun,
    data,
    end_turn,
    hq,
    owners,
    started,
    three,
    unit,
)
from turnpost.rules.regimes import combat

FED = {"supply": 10_000}
BLIND = {"guns": 10}
"""Troops with no recon."""


def fed(name, where, regime="West", troops=None, **more):
    return unit(name, where, regime, troops, **FED, **more)


def cost(played, to, name="Foot"):
    return played.view("A").reach[name].get(at(to))


def test_terrain_roads_and_the_slowest_troops_set_the_cost_of_a_move():
    forces = [fed("Foot", "0202"), fed("Car", "0202", troops={"tanks": 1})]
    forces.append(fed("Mixed", "0202", troops={"tanks": 1, "rifles": 1}))
    played = begun(map=["..f" + "." * 13] * 3, roads=[["0202", "0102"]], units=forces)
    costs = [[cost(played, to, one["name"]) for to in ("0201", "0302", "0102")] for one in forces]
    assert costs == [[25, 30, 20], [20, 40, 10], [25, 30, 20]]


def test_a_hex_that_the_enemy_held_costs_extra_for_the_whole_turn_and_no_longer():
    played = begun(units=[fed(name, "0702", troops={"tanks": 1}) for name in ("Van", "Foot")])
    played.play({"A": "move Van -> 0902"})
    assert (army(played)["Van"].ap, owners(played)[8], cost(played, "0902")) == (50, "W", 50)
    end_turn(played, "A")
    end_turn(played, "B")
    played.begin("A")
    assert cost(played, "0902") == 40


@pytest.mark.parametrize(("troops", "ap"), [({"rifles": 100}, 35), (BLIND, 25)])
def test_a_hex_beside_an_enemy_costs_extra_only_if_the_enemy_is_seen(troops, ap):
    played = begun(units=[fed("Foot", "0702", troops=troops), fed("Foe", "0902", "East")])
    assert cost(played, "0802") == ap


def test_a_unit_halts_before_an_unseen_enemy_and_then_sees_it():
    played = begun(units=[fed("Foot", "0702", troops=BLIND), fed("Foe", "0902", "East")])
    played.play({"A": "move Foot -> 0902"})
    assert (army(played)["Foot"].at, army(played)["Foot"].entrenchment) == (at("0802"), 0)
    assert data(played, "A", "halted")[0]["before"] == "0902"
    assert [one.name for one in played.view("A").contacts] == ["Foe"]


def test_a_captured_location_loses_its_stores_and_can_be_ordered_in_the_same_list():
    mill = {"name": "Mill", "at": "0902", "output": 100}
    played = begun(units=[fed("Foot", "0602")], locations=[WESTON, EASTON, mill])
    end_turn(played, "A")
    end_turn(played, "B")
    played.begin("A")
    played.play({"A": "move Foot to Mill\nproduce rifles at Mill"})
    assert played.state.works[at("0902")].produces == {"rifles": 100}
    assert data(played, "B", "stores_lost")[0]["lost"] == {"supply": 100}


def test_ground_won_back_goes_to_the_ally_that_began_with_it():
    lost = {"type": "owner", "regime": "East", "at": "1503"}
    events = [{"name": "Lost", "moment": "round", "effects": [lost]}]
    setting = three(south={"allies": ["West"]}, events=events, units=[fed("Foot", "1603")])
    played = begun(**setting)
    changes = [(one["regime"], one["hexes"]) for one in data(played.branch(0), None, "ground")]
    assert changes[0] == ("East", ["1503"])
    assert ("South", ["1503"]) in changes
    assert owners(played, row=3)[14] == "S"


def battle(mine, theirs, *others, **changes):
    forces = [fed("Foot", "0802", troops=mine), fed("Foe", "0902", "East", theirs), *others]
    return begun(units=forces, **changes)


def test_strength_counts_readiness_experience_shelter_and_crowding():
    game = started(map=["f" * 16] * 3, units=[unit("Foot", "0302", readiness=50, experience=20)])
    atlas, foot = game.atlas, game.active.units["Foot"]
    assert combat.strength(atlas, game.active.models, foot, "attack") == 1000 * 0.75 * 1.2
    assert combat.sheltered(atlas, 1000, foot.at, entrenchment=30) == 1550
    assert [combat.uncrowded_percent(atlas, 100, was) for was in (150, 200, 250)] == [100, 75, 50]
    assert [combat.loss_per_mille(atlas, 100, foe) for foe in (50, 100, 5000)] == [15, 30, 300]


def test_a_strong_attack_drives_the_enemy_back_and_the_list_moves_in():
    played = battle({"tanks": 40}, {"rifles": 50})
    played.play({"A": "attack 0902\nmove Foot -> 0902"})
    foe = army(played, 1)["Foe"]
    assert (army(played)["Foot"].at, foe.at) == (at("0902"), at("1002"))
    assert data(played, "B", "defended")[0]["lost"] == {"Foe": {"rifles": 50 - foe.size}}
    assert foe.morale < 50


def test_when_an_attack_fails_the_move_that_counted_on_it_is_left_out():
    played = battle({"rifles": 30}, {"rifles": 200})
    played.play({"A": "attack 0902\nmove Foot -> 0902\nend turn"})
    assert data(played, "A", "attacked")[0]["won"] is False
    assert data(played, "A", "order_failed")[0]["index"] == 1
    assert (army(played)["Foot"].at, played.phase.actors) == (at("0802"), (1,))


def test_a_long_battle_leaves_a_delay_and_damage_on_its_hex():
    mill = {"name": "Mill", "at": "0902"}
    reserve = fed("Reserve", "0802", troops=BLIND)
    played = battle({"rifles": 180}, {"rifles": 100}, reserve, locations=[WESTON, EASTON, mill])
    played.play({"A": "attack Mill with Foot"})
    rounds = data(played, "A", "attacked")[0]["rounds"]
    assert rounds > 4
    assert army(played)["Foot"].ap == 100 - 5 * rounds
    assert cost(played, "0902", "Reserve") == 25 + 10 + 10 + 5 * (rounds - 4)
    assert played.state.works[at("0902")].damage == 4 * rounds
    assert played.view("A").stacked == {at("0902"): 180}


def test_a_beaten_hq_with_nowhere_to_go_surrenders_and_its_units_lose_it():
    forces = [fed("Foot", "0402", troops={"tanks": 40}), hq("Lost", "0502", "East")]
    played = begun(units=[*forces, unit("Foe", "1502", "East")])
    played.play({"A": "attack 0502"})
    assert data(played, "B", "unit_lost")[0]["cause"] == "surrounded"
    assert {name: one.hq for name, one in army(played, 1).items()} == {"Foe": None}


STAFF = hq(troops={"rifles": 80, "trucks": 2, "trains": 1, "ships": 1}, **FED)
CAMP = {
    "map": ["." * 16, "." * 16, "~" * 6 + "." * 10],
    "rails": [["0102", "0402"]],
    "locations": [WESTON | {"port": True}, EASTON, {"name": "Quay", "at": "0602", "port": True}],
    "units": [
        STAFF,
        hq("Corps", "0201", hq="HQ"),
        fed("Foot", "0402"),
        fed("Shore", "0602"),
        fed("Foe", "0902", "East"),
    ],
}


@pytest.mark.parametrize(
    ("way", "to", "most"), [("land", "Foot", 20), ("rail", "Foot", 50), ("sea", "Shore", 50)]
)
def test_transfers_use_up_the_hqs_capacity_of_their_kind(way, to, most):
    played = begun(**CAMP)
    played.play({"A": f"transfer {most} rifles from HQ to {to} by {way}"})
    taker = army(played)[to]
    assert taker.troops == {"rifles": 100 + most}
    assert taker.readiness == (100 * 100 + 50 * most) // (100 + most)
    assert taker.ap == 100 * 100 // (100 + most)
    problems = played.problems("A", f"transfer 1 rifles from {to} to HQ by {way}")
    assert [one.code for one in problems] == ["no_capacity"]


def test_a_change_of_hq_costs_readiness():
    played = begun(**CAMP)
    played.play({"A": [{"type": "change_hq", "unit": "foot", "hq": "CORPS"}]})
    assert (army(played)["Foot"].hq, army(played)["Foot"].readiness) == ("Corps", 90)


@pytest.mark.parametrize(
    ("orders", "code"),
    [
        ("move Foot -> 0402", "already_there"),
        ("move Foot -> 0403", "out_of_reach"),
        ("move Foot -> 1202", "out_of_reach"),
        ("move Foot -> 0702\nmove Foot -> 0402", "out_of_reach"),
        ("move Foot -> 4040", "off_map"),
        ("attack 0502", "no_enemy"),
        ("attack 0902", "cannot_attack"),
        ("attack 0902 with Shore", "cannot_attack"),
        ("produce rifles at Easton", "not_yours"),
        ("produce 60 rifles, 60 supply at Weston", "over_100"),
        ("produce rifles at Weston for Foot", "not_an_hq"),
        ("transfer 5 rifles from Foot to Shore", "no_hq"),
        ("transfer 5 tanks from HQ to Foot", "too_few_troops"),
        ("transfer 100 rifles from Foot to HQ", "last_troops"),
        ("transfer 5 rifles from HQ to Shore by rail", "no_route"),
        ("transfer 5 rifles from HQ to Foot by sea", "no_route"),
        ("assign HQ to Corps", "hq_circle"),
        ("assign Foot to none", "needs_hq"),
        ("assign Foot to HQ", "same_hq"),
        ("end turn\nmove Foot -> 0502", "turn_ended"),
        ([{"type": "move", "unit": "Foe", "to": "1002"}], "unknown_unit"),
        ([{"type": "end_turn"}] * 601, "too_many_orders"),
    ],
)
def test_an_order_that_cannot_be_carried_out_is_refused(orders, code):
    assert [one.code for one in begun(**CAMP).problems("A", orders)] == [code]


def test_every_problem_comes_at_once_with_its_index():
    problems = begun(**CAMP).problems("A", "attack 0502\nmove Foot -> 0502\nassign Foot to none")
    assert [one.index for one in problems] == [0, 2]


def test_peace_closes_the_border_and_alliance_opens_it():
    for stance, reached in (("peace", None), ("allies", 25)):
        played = begun(regimes=[WEST | {stance: ["East"]}, EAST], units=[fed("Foot", "0802")])
        assert cost(played, "0902") == reached


def test_a_troop_type_cannot_be_ordered_before_its_round():
    played = begun(troop_types=[{"name": "jets", "from_round": 5}])
    assert "before round 5" in played.problems("A", "produce jets at Weston")[0].message
