import pytest

from tests.rules.front.field import Field, blue, red, zones

SURE_HITS = {"hit_chance": 100}
ODDS = [{"odds": odds, "results": ["0/0"]} for odds in range(10, 310, 10)]
LANDING_FORCE = blue("Convoy", "transport ship", "0203", 6), blue("Marines", "infantry", "0203", 6)


@pytest.mark.parametrize(
    ("unit", "mission", "attack", "defence"),
    [
        (blue("Help", "bomber", "0508", 2), "fly Help: support 0703", 140, 100),
        (blue("Help", "bomber", "0508", 20), "fly Help: support 0703", 200, 100),
        (blue("Help", "bomber", "0508", 2), "fly Help: support 1203", 100, 100),
        (blue("Help", "warship", "0203", 5), "sail Help: fire support 0703", 200, 50),
    ],
)
def test_support_counts_near_its_target_and_at_most_doubles_the_troops(
    unit, mission, attack, defence
):
    def odds(letter, order):
        game = Field(
            unit, blue("Foot", "infantry", "0603"), red("Guard", "infantry", "0703"), combat=ODDS
        )
        return game.end(mission).until(letter).order(order).events("attack")[0]["odds"]

    assert odds("d", "attack 0703 with Foot") == attack
    assert odds("f", "attack 0603 with Guard") == defence


def test_hunters_clear_the_way_for_bombers():
    def guard_after(*escort):
        game = Field(
            blue("Bombers", "bomber", "0508", 1),
            blue("Escort", "fighter", "0508"),
            red("Wing", "fighter", "1608", 1),
            red("Guard", "infantry", "1206"),
            house=SURE_HITS,
        )
        game.end("fly Bombers: bomb 1206", *escort).end("fly Wing: patrol 1206")
        return game.unit("Guard").strength

    assert guard_after() == 5
    assert guard_after("fly Escort: hunt aircraft 1206") == 1


def test_hunters_catch_aircraft_on_their_airfield():
    game = Field(
        blue("Wing", "fighter", "0508", 1), red("Lift", "transport plane", "1608"), house=SURE_HITS
    )
    assert game.end("fly Wing: hunt aircraft Redfield").end().unit("Lift").strength == 1


def test_reconnaissance_shows_the_enemy_from_phase_c_to_the_end_of_the_turn():
    game = Field(blue("Scouts", "scout plane", "0508"), red("Guard", "infantry", "1506"))
    assert game.end("fly Scouts: recon 1206").contacts("A") == []
    assert game.end().contacts("A") == ["Guard"]
    assert game.next_turn().contacts("A") == []


def test_aircraft_rebase_and_ships_return_to_port():
    game = Field(blue("Wing", "fighter", "0508"), blue("Fleet", "warship", "0901", 2, full=3))
    assert game.refusals("replace Fleet") == ["not_in_port"]
    game.end("fly Wing: rebase Blueport", "sail Fleet: return to port Blueport").next_turn()
    assert game.where("Wing") == game.where("Fleet") == "0203"
    assert game.refusals("replace Fleet") == []


def test_troops_land_with_no_moves_left():
    game = Field(*LANDING_FORCE).end("sail Convoy: transport 1203 with Marines").end()
    assert (game.where("Marines"), game.unit("Marines").moves) == ("1203", 0)


def test_a_landing_on_a_held_hex_is_turned_back():
    game = Field(*LANDING_FORCE, red("Guard", "infantry", "1203"))
    game.end("sail Convoy: transport 1203 with Marines").end()
    assert game.where("Marines") == game.where("Convoy") == "0203"


@pytest.mark.parametrize(("raider", "left"), [(1, 2), (2, None)])
def test_troops_share_the_fate_of_their_ship(raider, left):
    game = Field(*LANDING_FORCE, red("Raider", "warship", "1201", raider), house=SURE_HITS)
    marines = game.end("sail Convoy: transport 1203 with Marines").end().unit("Marines")
    assert (marines and marines.strength) == left


def test_aircraft_and_ships_flee_a_city_that_falls():
    game = Field(
        red("Wing", "fighter", "1903"),
        red("Fleet", "warship", "1903"),
        blue("Foot", "infantry", "1803"),
    )
    game.until("c").end("move Foot to Redport")
    assert (game.where("Wing"), game.unit("Wing").strength) == ("1608", 4)
    assert game.rules.theatre.terrain[game.unit("Fleet").at].sea


def test_wrong_missions_are_each_refused_with_their_cause():
    game = Field(
        *LANDING_FORCE, blue("Wing", "fighter", "0508"), kinds={"transport ship": {"carries": 0}}
    )
    lines = {
        "fly Wing: bomb 0906": "wrong_mission",
        "fly Wing: patrol 2406": "too_far",
        "fly Wing: rebase Redfield": "not_a_base",
        "fly Wing: support 0501": "not_land",
        "sail Convoy: supply 0506": "not_coast",
        "sail Convoy: supply 2403": "too_far",
        "sail Convoy: transport 0503": "cargo",
        "sail Convoy: transport 0503 with Blue Depot": "not_in_port",
        "sail Convoy: transport 0503 with Marines": "overloaded",
    }
    assert game.refusals(*lines) == list(lines.values())
    assert game.refusals("fly Wing: patrol 0606", "fly Wing: patrol 0706") == ["has_mission"]


def test_a_storm_grounds_aircraft():
    game = Field(blue("Wing", "fighter", "0508"), zones=zones("storm"))
    assert game.refusals("fly Wing: patrol 0606") == ["grounded"]
