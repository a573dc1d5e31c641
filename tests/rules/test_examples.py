"""The examples that a seat is shown are orders that it could give."""

import pytest

from turnpost.engine import Gate, Phase, examples, registry
from turnpost.rules.conquest.fields import CARDS
from turnpost.testing.table import Table


def shown(table, name):
    """They are checked as a mail's lines are, but for what the rest of the list must bring."""
    lines = examples.for_view(table.rules, table.view(name))
    for line in lines:
        problems = table.problems(name, line, draft=True)
        assert [one for one in problems if one.code != "no_file"] == [], line
    return lines


@pytest.mark.parametrize(
    ("rules", "options", "steps", "never"),
    [
        ("conquest", {"distribution": "manual"}, 8, ("play", "discard")),
        ("front", {}, 14, ()),
        ("front", {"scenario": "amber-coast"}, 3, ("attack", "replace", "place")),
        ("regimes", {"scenario": "war-room"}, 14, ("assign",)),
    ],
)
def test_each_example_is_an_order_of_its_reader_throughout_a_game(rules, options, steps, never):
    table, verbs = Table(registry.rule_set(rules), options=options), set()
    for _ in range(steps):
        assert isinstance(table.phase, Phase)
        for seat in table.phase.actors if table.phase.gate is not Gate.TURN else ():
            lines = shown(table, table.rules.names[seat])
            assert lines
            verbs |= {line.split()[0] for line in lines}
        table.play_bots()
    assert verbs >= {line.split()[0] for line in table.rules.examples} - set(never)


@pytest.mark.parametrize("card", CARDS)
def test_whichever_card_is_held_has_its_example(card):
    lands = {"Alaska": "A", "Peru": "A", "Kamchatka": "B"}
    position = [{"territory": name, "owner": owner, "armies": 3} for name, owner in lands.items()]
    options = {"position": position, "hands": {"A": {card: 1}}}
    table = Table(registry.rule_set("conquest"), options=options)
    assert sum(line.startswith(("play", "discard")) for line in shown(table, "A")) == 2


def test_a_game_master_is_shown_the_buttons_that_are_enabled():
    battle = registry.rule_set("battle")
    table = Table(battle, options=battle.presets["border_war"])
    *placings, finish = shown(table, "A")
    assert (len(placings), finish) == (2, "finish")
    table.play({"A": "\n".join([*placings, "start"])})
    assert shown(table, "A") == ["set right 17", "fight", "stop"]


def test_a_relay_names_seats_that_are_still_playing():
    table = Table(registry.rule_set("relay"), ("Ann", "Bob", "Cat"))
    table.leave("Bob")
    assert shown(table, "Ann") == ["next Cat", "winners Cat", "winners none"]
