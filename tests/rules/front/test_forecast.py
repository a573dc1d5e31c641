import pytest

from tests.rules.front.field import Field, blue, red, zones
from turnpost.engine import codec, order_parsing
from turnpost.rules.front.narrating import ratio
from turnpost.rules.hexes.geometry import hex_name


def forecast(field, *lines):
    rules, view = field.rules, field.view("A")
    orders = order_parsing.read_text(rules, view, "\n".join(lines)).orders
    assert len(orders) == len(lines)
    return codec.show_forecast(rules, rules.forecast(view, orders, {}))


@pytest.mark.parametrize("weather", ["clear", "mud"])
@pytest.mark.parametrize("defenders", [1, 3, 6, 12])
def test_the_odds_against_a_usual_enemy_are_those_of_the_attack(weather, defenders):
    field = Field(
        blue("Corps", "hq", "0806"),
        blue("Tanks", "armour", "0906", 9, hq="Corps"),
        blue("Guns", "artillery", reserve=True, hq="Corps"),
        blue("Bombers", "bomber", "0508"),
        red("Staff", "hq", "1306"),
        red("Foot", "infantry", "1006", defenders, hq="Staff"),
        zones=zones(weather),
        rivers=[{"name": "Brook", "hexsides": [["0906", "1006"]]}],
    )
    field.end("fly Bombers: support 1006").until("d")
    lines = "assign Guns to Tanks", "attack 1006 with Tanks"
    odds = forecast(field, *lines)
    field.order(*lines)
    [attack], [support] = field.events("attack"), field.events("support")
    assert (odds["ratio"], odds["across_river"]) == (ratio(attack["odds"]), ["Tanks"])
    assert odds["support"] == min(support["value"], odds["troops"])
    lost = odds["results"][attack["die"] - 1]
    assert attack["attacker_lost"] == lost["attacker_loses"]


@pytest.mark.parametrize(
    "line", ["fly Bombers: bomb {}", "fly Bombers: rebase {}", "sail Ships: fire support {}"]
)
def test_a_missions_hexes_are_those_that_would_be_accepted(line):
    field = Field(blue("Bombers", "bomber", "0508"), blue("Ships", "warship", "0203"))
    hexes = map(hex_name, field.rules.theatre.grid.hexes)
    accepted = {at for at in hexes if not field.refusals(line.format(at))}
    assert set(forecast(field, line.format("0101"))["hexes"]) == accepted != set()


def test_earlier_orders_of_the_list_count():
    field = Field(*(blue(name, "infantry", "0405", 1, full=6) for name in ("One", "Two")))
    assert forecast(field, "replace 1 step in One")["prices"] == [1, 2, 3, 4]
    assert forecast(field, "replace 3 steps in Two", "replace 1 step in One")["prices"] == [1]


def test_an_order_that_cannot_be_judged_has_no_forecast():
    field = Field(blue("Foot", "infantry", "0405"))
    assert forecast(field, "move Foot -> 0505") is None
    assert forecast(field.until("d"), "attack 0505 with Foot") is None
