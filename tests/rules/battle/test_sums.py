import pytest

from tests.rules.battle.screen import STARTED, after
from turnpost.engine import Refusal, SeatInfo, journal
from turnpost.rules.battle import Battle
from turnpost.rules.battle.options import SIDES, Options


@pytest.mark.parametrize("spent_units_fight", [False, True])
def test_the_sums_are_those_of_the_fight_also_as_units_are_spent(spent_units_fight):
    table = after(STARTED, spent_units_fight=spent_units_fight)
    for _ in range(12):
        before = table.rules.forecast(table.view("Watcher"), [], {})
        table.play({"GM": "fight"})
        view = table.view("Watcher")
        sums = table.rules.forecast(view, [], {})
        fight, *casualties = (event["data"] for event in table.report("GM"))
        assert sums.modifiers == before.modifiers
        for side in SIDES:
            assert view.dice[side] + sum(sums.modifiers[side].values()) == fight[side]["strength"]
        for checks, told in zip(sums.checks, casualties, strict=False):
            failed = [unit["taken"] > 0 for unit in told["units"]]
            assert [check.total < check.target for check in checks] == failed
        table.play({"GM": "next"})
    assert any(sums.spent[0])


def test_no_example_places_a_faction_that_has_lost_its_units():
    table = after()
    view = table.view("GM")
    view.factions[0].units.clear()
    left, right, *_ = map(list, table.rules.example_orders(view))
    assert {order.faction for order in left + right} == {"Wardens", "Hill Clans"}


def test_a_faction_with_no_units_is_refused_but_a_stored_game_with_one_opens():
    factions = [{"name": name, "units": []} for name in ("Ghosts", "Shades")]
    with pytest.raises(Refusal, match="Ghosts needs at least one unit"):
        after(factions=factions)
    stored = Battle(Options.model_validate({"factions": factions}), [SeatInfo("GM")])
    assert journal.start(stored, "seed").phase.name == "setup"
