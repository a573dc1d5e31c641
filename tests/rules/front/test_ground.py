import pytest

from tests.rules.front.field import MAP, Field, always, blue, red, zones
from turnpost.rules.hexes.geometry import hex_at, hex_name

FOOT, TANKS = blue("Foot", "infantry", "0506"), blue("Tanks", "armour", "0506")
RIVER = [{"name": "Wye", "bank": ["0603", "0610"]}]
ODDS = [{"odds": odds, "results": ["0/0"]} for odds in range(10, 310, 10)]


def with_column(symbol, column=6):
    return [*MAP[:2], *(row[: column - 1] + symbol + row[column:] for row in MAP[2:])]


@pytest.mark.parametrize(
    ("changes", "foot", "tanks"),
    [
        ({}, 3, 6),
        ({"map": with_column("f")}, 2, 4),
        ({"rivers": RIVER}, 2, 5),
        ({"zones": zones("mud")}, 2, 5),
        ({"map": with_column("m"), "rivers": RIVER, "rails": [["0106", "0906"]]}, 3, 6),
        ({"map": with_column("m"), "zones": zones("snow"), "rivers": RIVER}, 0, 0),
    ],
)
def test_terrain_rivers_rail_and_weather_set_the_cost_of_a_hex(changes, foot, tanks):
    game = Field(FOOT, TANKS, **changes).until("c").order("move Foot to 0606", "move Tanks to 0606")
    assert game.where("Foot") == game.where("Tanks") == "0606"
    assert (game.unit("Foot").moves, game.unit("Tanks").moves) == (foot, tanks)


def test_a_winding_river_has_no_gaps():
    bank = ["0701", "0703", "1005", "0607", "0908", "0810"]
    game = Field(
        TANKS,
        rivers=[{"name": "Wye", "bank": bank}],
        house={"river_cost": 50},
        kinds={"armour": {"moves": 20}},
    )
    reach = game.until("c").unit("Tanks").reach
    assert hex_at(8, 5) in reach and hex_at(12, 6) not in reach


def test_the_view_lists_exactly_the_moves_that_pass_the_check():
    game = Field(
        TANKS, red("Guard", "infantry", "0706"), map=with_column("f", 4), rivers=RIVER
    ).until("c")
    view = game.view("A")
    legal = {
        at
        for at in game.rules.theatre.grid.hexes
        if not game.rules.check(view, [game.rules.parse(view, f"move Tanks to {hex_name(at)}")])
    }
    assert legal == set(game.unit("Tanks").reach) != set()


def test_a_zone_of_control_stops_a_unit_and_is_left_for_another_only_to_join_a_friend():
    game = Field(TANKS, blue("Foot", "infantry", "0605"), red("Guard", "infantry", "0706")).until(
        "c"
    )
    assert game.refusals("move Tanks to 0606", "move Tanks to 0506") == ["no_moves"]
    game.order("move Tanks to 0606").next_turn().until("c")
    assert hex_at(7, 5) in game.unit("Tanks").reach
    assert game.order("move Tanks to 0705").unit("Tanks").moves == 0


def test_a_unit_cannot_slip_from_one_zone_of_control_straight_to_another():
    game = Field(
        blue("Foot", "infantry", "0606"),
        red("Guard", "infantry", "0706"),
        kinds={"infantry": {"moves": 1}},
    ).until("c")
    assert game.refusals("move Foot to 0705") == ["too_far"]
    game = Field(
        blue("Foot", "infantry", "0606"),
        blue("Friend", "infantry", "0705"),
        red("Guard", "infantry", "0706"),
        kinds={"infantry": {"moves": 1}},
    ).until("c")
    assert game.refusals("move Foot to 0705") == []


def test_a_hidden_enemy_stops_a_unit_and_what_hung_on_its_move_lapses():
    game = Field(blue("Tanks", "armour", "0504"), red("Guard", "infantry", "0904")).until("c")
    assert game.contacts("A") == []
    game.order("move Tanks to 1004", "move Tanks to 1104")
    assert (game.where("Tanks"), game.unit("Tanks").moves) == ("0804", 0)
    assert game.events("move", "A")[0]["stopped"]
    assert game.events("order_lapsed", "A") == [{"unit": "Tanks"}]
    assert game.contacts("A") == ["Guard"]


def test_units_stopped_by_a_hidden_enemy_do_not_overstack():
    units = [blue(f"Tanks {number}", "armour", f"0{number}04") for number in (4, 5)]
    game = Field(*units, red("Guard", "infantry", "0904"), house={"stacking": 1}).until("c")
    game.order("move Tanks 5 to 1104", "move Tanks 4 to 1004")
    assert (game.where("Tanks 5"), game.where("Tanks 4")) == ("0804", "0704")


def test_wrong_moves_are_each_refused_with_their_cause():
    game = Field(
        FOOT,
        TANKS,
        blue("Wing", "fighter", "0508"),
        red("Guard", "infantry", "0706"),
        house={"stacking": 2},
    ).until("c")
    lines = {
        "move Foot to 0502": "impassable",
        "move Foot to 0706": "enemy_there",
        "move Foot to 1506": "too_far",
        "move Foot to 3030": "off_map",
        "move Foot to 0506": "already_there",
        "move Wing to 0507": "not_ground",
        "move Blue Depot to 0506": "stacking",
        "move #77 to 0507": "unknown_unit",
        "attack 0706 with Foot": "wrong_phase",
    }
    assert game.refusals(*lines) == list(lines.values())


@pytest.mark.parametrize(
    ("units", "changes", "odds"),
    [
        ([FOOT], {}, 100),
        ([FOOT | {"tem": 9}], {}, 140),
        ([FOOT | {"hq": "HQ"}, blue("HQ", "hq", "0206")], {}, 120),
        ([FOOT | {"hq": "HQ"}, blue("HQ", "hq", "1509")], {}, 100),
        ([FOOT], {"rivers": RIVER}, 60),
        ([FOOT], {"map": with_column("m")}, 50),
        ([FOOT], {"zones": zones("mud")}, 70),
    ],
)
def test_the_odds_count_tem_command_rivers_terrain_and_weather(units, changes, odds):
    game = Field(*units, red("Guard", "infantry", "0606"), combat=ODDS, **changes).until("d")
    assert game.order("attack 0606 with Foot").events("attack")[0]["odds"] == odds


def test_an_assigned_reserve_fights_in_attack_and_defence():
    game = Field(
        FOOT | {"hq": "HQ"},
        blue("HQ", "hq", "0206"),
        blue("Spare", "infantry", hq="HQ", reserve=True),
        red("Guard", "infantry", "0606"),
        combat=ODDS,
        house={"command_bonus": 0},
    ).until("d")
    assert game.refusals("assign Spare to Blue Depot", "assign Foot to HQ") == [
        "other_hq",
        "not_reserve",
    ]
    assert (
        game.end("assign Spare to Foot", "attack 0606 with Foot").events("attack")[0]["odds"] == 200
    )
    assert game.until("f").order("attack 0506 with Guard").events("attack")[0]["odds"] == 50


def test_reserves_are_lost_with_their_hq_and_the_enemy_is_not_told():
    game = Field(
        FOOT,
        red("HQ", "hq", "0606"),
        red("Spare", "infantry", hq="HQ", reserve=True),
        red("Later", "infantry", hq="HQ", reserve=True, arrives="1940-01-08"),
        combat=always("0/9"),
    )
    game.until("d").order("attack 0606 with Foot")
    assert game.events("destroyed", "B") == [{"unit": "HQ"}, {"unit": "Spare"}]
    assert game.events("destroyed", "A") == [{"unit": "HQ"}]
    assert game.until("c", turn=2).view("B").reinforcements == []


@pytest.mark.parametrize(
    ("advance", "moved"), [("", ["Tanks"]), (" advance 2", ["Tanks", "Foot"]), (", no advance", [])]
)
def test_beaten_defenders_retreat_and_the_attackers_follow_as_ordered(advance, moved):
    game = Field(FOOT, TANKS, red("Guard", "infantry", "0606"), combat=always("1/2R")).until("d")
    game.order(f"attack 0606 with Tanks and Foot{advance}")
    assert (game.where("Guard"), game.unit("Guard").strength) == ("0706", 3)
    assert (game.unit("Tanks").strength, game.unit("Foot").strength) == (4, 5)
    assert [name for name in ("Tanks", "Foot") if game.where(name) == "0606"] == moved


def test_a_stack_that_cannot_retreat_loses_more():
    game = Field(
        FOOT,
        blue("Anvil", "infantry", "0706"),
        red("Guard", "infantry", "0606"),
        combat=always("0/1R"),
    )
    game.until("d").order("attack 0606 with Foot")
    assert (game.where("Guard"), game.unit("Guard").strength) == ("0606", 2)


def test_a_unit_attacks_once_and_a_hex_is_attacked_once():
    game = Field(
        FOOT,
        TANKS,
        red("Guard", "infantry", "0606"),
        red("Picket", "infantry", "0605"),
        combat=always("0/0"),
    )
    game.until("d").order("attack 0606 with Foot")
    assert game.refusals(
        "attack 0605 with Foot",
        "attack 0606 with Tanks",
        "attack 0605 with Tanks, Tanks",
        "attack 0605 with Blue Depot",
        "attack 0406 with Tanks",
    ) == [
        "has_attacked",
        "attacked_twice",
        "unit_twice",
        "not_adjacent",
        "no_enemy",
    ]


def test_a_reinforcement_enters_where_it_is_placed_and_waits_if_its_hex_is_held():
    late = {"arrives": "1940-01-01"}
    game = Field(
        blue("One", "infantry", "0404", **late),
        blue("Two", "infantry", "0404", **late),
        red("Raider", "infantry", "0404"),
    )
    assert game.refusals("place One at Redfield", "place Blue Depot at 0106") == [
        "bad_entry",
        "has_arrived",
    ]
    assert game.end("place One at Bluefield").where("One") == "0508"
    assert game.unit("Two") is None
    assert game.next_turn().end("place Two at 0106").where("Two") == "0106"


def test_replacements_are_limited_by_points_and_full_strength():
    game = Field(FOOT | {"full": 6}, TANKS | {"full": 9})
    assert game.refusals("replace 2 in Foot", "replace Tanks", "replace Tanks") == [
        "over_strength",
        "too_few_points",
    ]
