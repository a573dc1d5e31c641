import pytest

from tests.rules.regimes.world import (
    EAST,
    WEST,
    army,
    at,
    begun,
    data,
    end_turn,
    event,
    hq,
    owners,
    run,
    started,
    table,
    unit,
)
from turnpost.rules.regimes.scenario.forces import MAX_UNITS

COUNT = {"type": "variable", "variable": "n", "add": 1}
N = {"variables": {"n": 0}}


@pytest.mark.parametrize(
    ("moment", "counts"),
    [
        ("start_of_game", [2, 2, 2]),
        ("round", [1, 1, 2]),
        ("early_turn", [1, 1, 3]),
        ("late_turn", [1, 1, 3]),
        ("early_open_turn", [1, 1, 3]),
        ("late_open_turn", [0, 1, 1]),
        ("close_turn", [0, 0, 2]),
        ("after_ai_init", [0, 0, 1]),
    ],
)
def test_events_run_at_their_moment(moment, counts):
    """At the first gate, after `begin`, and at the next gate, with East the computer's."""
    played = table("A", **N, events=[event(moment, COUNT, repeat="always")])
    played.begin("A")
    end_turn(played, "A")
    assert [played.branch(number).state.variables["n"] for number in range(3)] == counts


@pytest.mark.parametrize(
    ("more", "count"),
    [
        ({}, 1),
        ({"repeat": "each_regime"}, 2),
        ({"repeat": "always"}, 4),
        ({"repeat": "always", "regime": "East"}, 2),
    ],
)
def test_an_event_repeats_as_it_says(more, count):
    played = table(**N, events=[event("close_turn", COUNT, **more)])
    for seat in "ABAB":
        end_turn(played, seat)
    assert played.state.variables["n"] == count


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ({"type": "round", "at_least": 1, "at_most": 1}, True),
        ({"type": "round", "at_least": 2}, False),
        ({"type": "variable", "variable": "n", "at_most": -1}, False),
        ({"type": "points", "at_least": 5}, True),
        ({"type": "points", "regime": "East", "at_least": 5}, False),
        ({"type": "holds", "at": "0102"}, True),
        ({"type": "holds", "at": "1602"}, False),
        ({"type": "has_unit", "unit": "Foot"}, True),
        ({"type": "relation", "other": "East", "stance": "war"}, True),
        ({"type": "asleep", "regime": "East"}, False),
        ({"type": "chance", "percent": 100}, True),
        ({"type": "chance", "percent": 0}, False),
    ],
)
def test_a_condition_and_its_negation(condition, holds):
    for negated in (False, True):
        script = [event("late_turn", COUNT, conditions=[condition | {"not": negated}])]
        regimes = [WEST | {"points": 5}, EAST]
        played = table(**N, regimes=regimes, units=[unit("Foot", "0302")], events=script)
        assert played.state.variables["n"] == (holds != negated)


def after(*effects, **changes):
    forces = [hq(), unit("Foot", "0302", supply=7), unit("Foe", "1602", "East")]
    game = started(units=forces, events=[event("late_turn", *effects)], **N, **changes)
    run(game, "events:late_turn")
    return game


def test_a_message_goes_to_its_regime_or_to_everyone():
    words = {"type": "message", "text": "{regime} Hello"}
    played = table(events=[event("late_turn", words, words | {"everyone": True})])
    assert [len(data(played, seat, "message")) for seat in "AB"] == [2, 1]
    assert "{regime} Hello" in [one["text"] for one in played.report("B")]


def test_variables_are_set_and_points_never_fall_below_zero():
    changes = [{"type": "points", "add": add} for add in (3, -9, 2)]
    game = after(COUNT | {"set": 10}, *changes)
    assert (game.state.variables, game.active.points) == ({"n": 11}, 2)


def test_raised_units_are_numbered_and_keep_off_hexes_that_others_hold():
    levy = {"type": "raise", "name": "Levy", "at": "1602", "troops": {"rifles": 5}}
    units = after(levy, levy).active.units
    assert [(name, units[name].hq) for name in list(units)[2:]] == [
        ("Levy", "HQ"),
        ("Levy 2", "HQ"),
    ]
    assert units["Levy"].at != at("1602")


def test_no_script_raises_units_without_end():
    levy = {"type": "raise", "name": "Levy", "at": "0202", "troops": {"rifles": 5}}
    game = started(events=[event("late_turn", *[levy] * 100, repeat="always")])
    run(game, "events:late_turn", "events:late_turn")
    assert (len(game.active.units), game.events[-1].kind) == (MAX_UNITS, "no_room")


def test_units_are_bolstered_and_disbanded_and_the_missing_are_skipped():
    more = {"type": "bolster", "unit": "Foot", "troops": {"guns": 2}, "supply": 3, "morale": -80}
    gone = {"type": "disband", "unit": "HQ"}
    (foot,) = after(more, gone, gone).active.units.values()
    assert (foot.troops["guns"], foot.supply, foot.morale, foot.hq) == (2, 10, 0, None)


def test_a_strike_hits_enemies_and_their_location_only():
    game = after(
        *({"type": "strike", "at": one, "percent": 20} for one in ("1602", "0302", "0102"))
    )
    assert (army(game, 1)["Foe"].size, army(game)["Foot"].size) == (80, 100)
    assert [works.damage for works in game.state.works.values()] == [0, 20]


def test_owners_change_except_under_another_regimes_unit():
    assert owners(after({"type": "owner", "at": "1502", "radius": 1})) == "WWWWWWWWEEEEEWWE"


def test_relations_change_for_both_sides():
    game = after({"type": "relation", "other": "East", "stance": "peace"})
    assert [one.stances for one in game.state.regimes] == [
        ["alliance", "peace"],
        ["peace", "alliance"],
    ]


def test_an_event_wakes_a_sleeper_through_another_that_it_fires():
    when = [{"type": "round", "at_least": 2}]
    script = [
        event("round", {"type": "fire", "event": "Wake"}, regime="East", conditions=when),
        event(None, {"type": "wake"}, name="Wake"),
    ]
    played = table(regimes=[WEST, EAST | {"asleep": True}], events=script)
    end_turn(played, "A")
    assert played.phase.actors == (0,)
    end_turn(played, "A")
    assert played.phase.actors == (1,)


def with_card(*effects, points=5, script=(), **card):
    return begun(
        **N,
        regimes=[WEST | {"points": points}, EAST],
        units=[unit("Foot", "0302"), unit("Foe", "1502", "East")],
        events=[event(None, *effects), *script],
        cards=[{"name": "Card", "cost": 2, "event": "Event", **card}],
    )


def hand(played):
    return [card.name for card in played.view("A").hand]


def next_round(played):
    end_turn(played, "A")
    end_turn(played, "B")
    played.begin("A")


@pytest.mark.parametrize(("once", "again"), [(False, ["Card"]), (True, [])])
def test_a_card_costs_points_fires_its_event_and_is_dealt_again_next_turn(once, again):
    played = with_card(COUNT, once=once)
    played.play({"A": "play Card"})
    assert (played.view("A").points, played.state.variables, hand(played)) == (3, {"n": 1}, [])
    next_round(played)
    assert hand(played) == again


def test_deck_cards_deals_only_when_the_conditions_hold_and_to_the_regimes_named():
    played = with_card(COUNT, conditions=[{"type": "round", "at_least": 2}])
    assert hand(played) == hand(with_card(COUNT, regimes=["East"])) == []
    next_round(played)
    assert hand(played) == ["Card"]


def test_a_given_card_stays_until_it_is_played():
    gift = event("early_turn", {"type": "card", "card": "Card"}, name="Gift")
    played = with_card(COUNT, deck=False, script=[gift])
    next_round(played)
    played.play({"A": "play Card"})
    next_round(played)
    assert hand(played) == []


@pytest.mark.parametrize(("points", "count"), [(2, 1), (1, 0)])
def test_auto_events_plays_an_automatic_card_that_can_be_paid_for(points, count):
    played = with_card(COUNT, {"type": "card", "card": "Card"}, automatic=True, points=points)
    assert (played.state.variables["n"], hand(played)) == (count, [])


def test_a_card_acts_on_the_chosen_hex_or_unit():
    spies = with_card({"type": "scout"}, target="hex")
    spies.play({"A": "play Card on 1402"})
    assert [one.name for one in spies.view("A").contacts] == ["Foe"]
    drill = with_card({"type": "bolster", "experience": 50}, target="unit")
    drill.play({"A": "play Card on Foot"})
    assert army(drill)["Foot"].experience == 64


@pytest.mark.parametrize(
    ("card", "orders", "code"),
    [
        ({"cost": 6}, "play Card", "too_few_points"),
        ({}, "play Card\nplay Card", "unknown_card"),
        ({}, "play Card on 0302", "bad_target"),
        ({"target": "unit"}, "play Card", "bad_target"),
        ({"target": "own_hex"}, "play Card on 1202", "bad_target"),
    ],
)
def test_a_card_that_cannot_be_played_is_refused(card, orders, code):
    assert [one.code for one in with_card(COUNT, **card).problems("A", orders)] == [code]


def test_a_scripted_victory_ends_the_game_at_once():
    played = with_card({"type": "victory"})
    played.play({"A": "play Card\nmove Foot -> 0202"})
    assert (played.phase.winners, army(played)["Foot"].at) == ((0,), at("0302"))
