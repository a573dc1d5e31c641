import pytest

from tests.rules.front.field import Field, blue, red
from turnpost.engine.inputs import End
from turnpost.rules.hexes.geometry import hex_name
from turnpost.testing.sight import check_secret

WATCH = blue("Watch", "infantry", "1206")


def test_missions_are_secret_until_both_sides_have_deployed():
    def game(*orders):
        units = blue("Wing", "bomber", "0508"), blue("Fleet", "warship", "0401")
        return Field(*units, red("Spy", "infantry", "0608"), red("Picket", "warship", "0601")).end(
            *orders
        )

    check_secret(game("fly Wing: bomb 0608", "sail Fleet: patrol 1501"), game(), "B")


def test_the_hidden_order_of_battle_changes_nothing_that_the_enemy_is_shown():
    def game(*hidden):
        return Field(*hidden, WATCH, red("Guard", "infantry", "1406")).next_turn().next_turn()

    hidden = [
        red("HQ", "hq", "1806"),
        red("Spare", "armour", hq="HQ", reserve=True),
        red("Late", "armour", "2006", arrives="1940-01-08"),
        red("Starving", "infantry", "0903"),
    ]
    check_secret(game(*hidden), game(), "A")


def test_refusals_are_the_same_wherever_a_hidden_enemy_stands():
    def answers(hideout):
        game = Field(blue("Tanks", "armour", "0504"), red("Guard", "infantry", hideout))
        hexes = [hex_name(at) for at in game.rules.theatre.grid.hexes[48:96]]
        return [
            game.until(letter).problems("A", "\n".join(order.format(at) for at in hexes))
            for letter, order in (("c", "move Tanks to {}"), ("d", "attack {} with Tanks"))
        ]

    assert answers("0904") == answers("2004")


@pytest.mark.parametrize(
    ("start", "end", "seen"),
    [
        ("1406", "1405", [{"unit": "Guard", "from": "1406", "to": "1405"}]),
        ("1406", "1706", [{"unit": "Guard", "from": "1406"}]),
        ("1706", "1406", [{"unit": "Guard", "to": "1406"}]),
        ("1706", "1806", []),
    ],
)
def test_only_the_ends_of_a_move_that_are_in_sight_are_reported(start, end, seen):
    game = Field(WATCH, red("Guard", "infantry", start)).until("e").order(f"move Guard to {end}")
    assert game.events("move", "A") == seen


def test_the_fog_lifts_when_the_game_is_over():
    game = Field()
    assert game.contacts("A") == []
    game.apply(End("vote"))
    assert game.contacts("A") == ["Red Depot"]
