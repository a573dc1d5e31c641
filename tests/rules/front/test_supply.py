import pytest

from tests.rules.front.field import Field, blue, red, zones

RAIL = [["0106", "1406"]]
FAR = blue("Foot", "infantry", "2204")


def is_supplied(*units, **changes):
    return Field(*units, **changes).next_turn().unit("Foot").supplied


@pytest.mark.parametrize("weather", ["clear", "mud"])
def test_trucks_go_nine_points_at_clear_weather_costs(weather):
    assert is_supplied(blue("Foot", "infantry", "1006"), zones=zones(weather))
    assert not is_supplied(blue("Foot", "infantry", "1106"), zones=zones(weather))


def test_rail_carries_supply_only_if_it_joins_a_permanent_source():
    assert is_supplied(FAR, rails=RAIL)
    assert not is_supplied(FAR, rails=[["0306", "1406"]])


def test_a_zone_of_control_cuts_the_rail_unless_a_friendly_unit_cancels_it():
    raider = red("Raider", "infantry", "0605")
    assert not is_supplied(FAR, raider, rails=RAIL)
    assert is_supplied(
        FAR, raider, blue("One", "infantry", "0506"), blue("Two", "infantry", "0606"), rails=RAIL
    )


def test_aircraft_and_ships_always_have_supply():
    assert is_supplied(blue("Foot", "warship", "2401"))


def test_a_pocket_is_cut_off_weakened_and_relieved_by_air_for_one_turn_only():
    game = Field(
        blue("Foot", "infantry", "0806", 6),
        blue("Lift", "transport plane", "0508"),
        red("Hammer", "infantry", "0706"),
        red("Anvil", "infantry", "0906"),
    )

    def condition():
        foot = game.unit("Foot")
        return foot.supplied, foot.strength, foot.attack, foot.defence, foot.moves

    assert condition() == (True, 6, 24, 24, 4)
    game.next_turn()
    assert condition() == (False, 6, 12, 18, 2)
    game.next_turn()
    assert condition() == (False, 5, 10, 15, 2)
    assert game.refusals("replace Foot") == ["out_of_supply"]
    game.end("fly Lift: supply 0806").next_turn()
    assert condition() == (True, 5, 20, 20, 4)
    game.next_turn()
    assert condition() == (False, 5, 10, 15, 2)


def test_ships_supply_a_beachhead():
    game = Field(blue("Foot", "infantry", "1504"), blue("Convoy", "transport ship", "0203"))
    assert game.end("sail Convoy: supply 1503").next_turn().unit("Foot").supplied
    assert game.refusals("sail Convoy: supply 1503") == ["not_in_port"]


def test_an_intercepted_air_lift_delivers_nothing():
    game = Field(
        blue("Foot", "infantry", "1504"),
        blue("Lift", "transport plane", "0508", 9),
        red("Wing", "fighter", "1608", 1),
        house={"hit_chance": 100},
    )
    game.end("fly Lift: supply 1504").end("fly Wing: patrol 1505")
    assert (game.unit("Lift").strength, game.where("Lift")) == (5, "0508")
    assert not game.next_turn().unit("Foot").supplied
