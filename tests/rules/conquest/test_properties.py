"""What holds in every game, tried with random orders and every card."""

from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.conquest.random_play import attempts, legal_list
from tests.rules.conquest.tables import board_of, grid, seats_of
from turnpost.engine import Dice, Phase
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.fields import CARDS, NEUTRAL
from turnpost.rules.conquest.options import Fog
from turnpost.rules.conquest.orders import Move
from turnpost.rules.conquest.sight import Sight
from turnpost.rules.conquest.state import Effect
from turnpost.testing.table import Table

FIELD = grid([f"T{n}" for n in range(24)], 6, [("N", 2, [10, 20]), ("S", 3, [220, 230, 240])])

GAMES = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 10**6).map(str),
        "seats": st.sampled_from(["A B", "A B C", "A/x B/x C/y D/y"]),
        "move_order": st.sampled_from(["random", "cycle", "no_luck_cycle"]),
        "luck": st.sampled_from([0, 0.16, 1]),
        "rounding": st.sampled_from(["straight", "weighted"]),
        "guard": st.booleans(),
        "multi_attack": st.booleans(),
    }
)


def turns(seed, seats, **options):
    """For each of a few turns: the table after it, the board before it, and the lists."""
    options["cards"] = {card: {"pieces": 1, "initial": 2} for card in CARDS}
    table = Table(Conquest, seats_of(seats), options, material=FIELD, seed=seed)
    dice = Dice(seed, "players")
    while isinstance(table.phase, Phase) and table.phase.turn <= 4:
        names = [table.rules.names[seat] for seat in table.phase.actors]
        lists = {name: legal_list(table.rules, table.view(name), dice) for name in names}
        before = board_of(table)
        table.play(lists)
        yield table, before, lists


@given(GAMES)
def test_armies_change_only_as_the_events_report(game):
    for table, before, _ in turns(**game):
        armies = {id: count for id, (_, count) in before.items()}
        for event in table.report():
            account_for(armies, event["data"].get("card", event["kind"]), event)
            assert min(armies.values()) >= 0
        assert armies == {id: count for id, (_, count) in board_of(table).items()}


def account_for(armies, what, event):
    data = event["data"]
    if "failed" in data or event["kind"] in {"discard", "card_gone"}:
        return
    if what == "deploy":
        armies[data["territory"]] += data["armies"]
    elif what == "bomb":
        armies[data["territory"]] -= data["killed"]
    elif what in {"blockade", "emergency_blockade"}:
        armies[data["territory"]] = data["armies"]
    elif what in {"attack", "transfer", "airlift"}:
        lost = data.get("attackers_lost", 0)
        arrived = data["armies"] - lost if data.get("captured", True) else 0
        armies[data["from"]] -= lost + arrived
        armies[data["to"]] += arrived - data.get("defenders_lost", 0)


@given(GAMES)
def test_each_seats_moves_run_in_its_own_sequence(game):
    for table, _, lists in turns(**game):
        moves = [e for e in table.report() if e["kind"] in {"attack", "transfer", "skipped"}]
        for name, orders in lists.items():
            executed = [(e["data"]["from"], e["data"]["to"]) for e in moves if e["seat"] == name]
            assert executed == [(one.source, one.to) for one in orders if isinstance(one, Move)]


@pytest.mark.parametrize("fog", get_args(Fog))
@settings(max_examples=12)
@given(GAMES)
def test_changing_what_a_seat_cannot_see_changes_neither_its_view_nor_its_answers(fog, game):
    dice = Dice(game["seed"], "secrets")
    for table, _, _ in turns(**game, fog=fog):
        if not isinstance(table.phase, Phase):
            break
        rules, view = table.rules, table.view("A")
        other = rules.view(with_other_secrets(table, view, dice), 0)
        orders = attempts(rules, view, dice)
        assert other == view
        assert rules.check(other, orders) == rules.check(view, orders)


@pytest.mark.parametrize("fog", get_args(Fog))
@settings(max_examples=4)
@given(GAMES)
def test_a_view_shows_the_same_land_as_the_events_do(fog, game):
    for table, _, _ in turns(**game, fog=fog):
        rules, state = table.rules, table.state
        sight = Sight(rules.game, state, "none" if state.over else fog)
        for seat in range(len(rules.names)):
            for number, land in enumerate(rules.view(state, seat).territories):
                assert (land.owner is not None) == sight.of(number).owner >> seat & 1
                assert (land.armies is not None) == sight.of(number).armies >> seat & 1


def with_other_secrets(table, view, dice):
    state, game = table.state, table.rules.game
    enemies = [seat for seat in game.playing(state) if not game.allied(0, seat)]
    spied = {seat for effect in view.effects if effect.card == "spy" for seat in effect.seats}
    for number, land in enumerate(view.territories):
        if land.armies is None:
            state.armies[number] = dice.roll(9999)
        if land.owner is None:
            state.owners[number] = dice.choice([NEUTRAL, *sorted(set(enemies) - spied)])
    for enemy in enemies:
        state.pieces[game.team_of[enemy]] = {dice.choice(CARDS): dice.roll(9)}
        state.effects.append(Effect("spy", enemy, [0], state.turn))
    public = table.rules.options.move_order == "no_luck_cycle"
    return state if public else replace(state, cycle=dice.shuffled(state.cycle))


@pytest.mark.parametrize("fog", ["normal", "heavy", "complete"])
def test_a_report_holds_nothing_of_a_war_beyond_the_seats_sight(fog):
    position = [
        {"territory": id, "owner": owner, "armies": 30}
        for id, owner in [(10, "A"), (60, "B"), (120, "C"), (180, "B"), (240, "C")]
    ]
    options = {"fog": fog, "position": position, "preset": "all_cards"}
    table = Table(Conquest, "ABC", options, material=FIELD)
    for _ in range(2):
        bots = {name: table.rules.bot(table.view(name), Dice("s")) for name in "BC"}
        table.play({"A": "deploy 5 #10", **bots})
        assert {event["seat"] for event in table.report()} == {"A", "B", "C"}
        assert [event["seat"] for event in table.report("A")] == ["A"]
