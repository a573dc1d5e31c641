from collections import Counter

from bench import front_balance, front_scale
from tests.rules.front.field import Field, blue, read, red
from turnpost.rules.front import Front
from turnpost.testing.table import Table


def test_bots_finish_the_full_scenario_and_use_every_mechanism():
    games = [front_balance.play("amber-coast", seed) for seed in ("0", "3")]
    assert {"Aldmark", "Verrin"} <= {result for result, _ in games}
    seen = sum((events for _, events in games), Counter())
    mechanisms = {
        "air_naval_combat",
        "bombing",
        "city_taken",
        "fatigue",
        "landing",
        "rebased",
        "reinforcement",
        "replaced",
        "reserve_assigned",
        "retreat",
        "supply_delivered",
        "support",
        "tem",
        "withdrawal",
    }
    assert mechanisms.union(front_balance.EXPECTED) <= seen.keys()


def test_the_bot_takes_an_empty_city():
    game = Field(blue("Foot", "infantry", "0706")).until("c")
    game.play_bots()
    assert game.owner("Midtown") == "A"


def test_the_bot_attacks_at_good_odds_only():
    game = Field(
        blue("Foot", "infantry", "0706"),
        red("Strong", "infantry", "0806", 9),
        red("Weak", "infantry", "0606", 1),
    )
    game.until("d").play_bots()
    assert [attack["defenders"] for attack in game.events("attack")] == [["Weak"]]


def test_a_very_large_army_is_not_sent_every_units_reach():
    table = Table(Front, material=read(front_scale.campaign(1000)))
    table.play({})
    table.play({})
    assert {unit.reach for unit in table.view("A").units if unit.kind == "infantry"} == {None}
