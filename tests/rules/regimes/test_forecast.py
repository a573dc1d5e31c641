from tests.rules.regimes.world import army, at, begun, hq, unit
from turnpost.engine import order_parsing
from turnpost.rules.regimes.combat import sheltered, strength


def forecast(table, text):
    rules, view = table.rules, table.view("A")
    return rules.forecast(view, order_parsing.read_text(rules, view, text).orders, {})


def test_the_odds_against_a_fresh_enemy_are_the_strengths_that_fight():
    table = begun(units=[hq(), unit("Foot", "0802"), unit("Guards", "0902", "East")])
    atlas, foot, guards = table.rules.atlases[None], army(table)["Foot"], army(table, 1)["Guards"]
    odds = forecast(table, "attack 0902")
    guard = strength(atlas, {}, guards, "defence")
    assert odds.attack == strength(atlas, table.view("A").models, foot, "attack")
    assert odds.defence == sheltered(atlas, guard, at("0902"), guards.entrenchment)
    assert odds.rounds == min(atlas.rules.battle_rounds, foot.ap // odds.round_ap)
    assert forecast(table, "attack 1002") is None


def test_transfers_and_hqs_are_judged_after_the_earlier_orders():
    corps = hq("Corps", "0302") | {"hq": "HQ"}
    table = begun(units=[hq(), corps, unit("Foot", "0402"), unit("Horse", "0502")])
    line = "transfer 5 rifles from Foot to Corps"
    first, second = forecast(table, line), forecast(table, f"{line}\n{line}")
    assert (first.recipients, first.carrier) == (["HQ", "Corps"], "Corps")
    assert second.capacity == first.capacity - 5 * first.weight
    assert forecast(table, "assign Foot to Corps").hqs == ["Corps"]
    assert forecast(table, "assign HQ to Corps").hqs == []
