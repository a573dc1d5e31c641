"""A real WarLight ladder game, turn by turn."""

import json
from functools import cache

import pytest

from tests.rules.conquest.tables import alter, board_of, set_move_order
from tests.shared import DATA, needs_shared_data
from turnpost.engine import Dice, Submission, codec
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.maps import Maps
from turnpost.testing.table import Table

pytestmark = needs_shared_data


@cache
def ladder():
    game = json.loads((DATA / "ladder-game.json").read_bytes())
    return game, Maps().read((DATA / game["map"]).read_bytes())


class ScriptedDice(Dice):
    def __init__(self, script):
        super().__init__("unused")
        self.script = script

    def chance(self, odds):
        return self.script.pop(0)


def roundings(turn):
    """For each fraction of a kill in the record, whether it was rounded up."""
    armies = {place["territory"]: place["armies"] for place in turn["position"]}
    for event in turn["executed"]:
        if event["kind"] == "deploy":
            armies[event["territory"]] += event["armies"]
        elif event["kind"] == "transfer":
            armies[event["from"]] -= event["armies"]
            armies[event["to"]] += event["armies"]
        elif event["kind"] == "attack":
            sent, lost, killed = event["armies"], event["attackers_lost"], event["defenders_lost"]
            for tenths, recorded in ((sent * 6, killed), (armies[event["to"]] * 7, lost)):
                if tenths % 10:
                    yield recorded > tenths // 10
            armies[event["from"]] -= sent if event["captured"] else lost
            armies[event["to"]] = sent - lost if event["captured"] else armies[event["to"]] - killed


def as_board(position):
    return {place["territory"]: (place["owner"], place["armies"]) for place in position}


@pytest.mark.parametrize("number", range(16))
def test_a_turn_replays_in_its_own_sequence_to_its_exact_board(number):
    game, earth = ladder()
    turn = game["turns"][number]
    options = {"cards": game["cards"], "rounding": "weighted", "pieces_per_turn": 0}
    options |= {"position": turn["position"], "hands": turn["hands"]}
    table = Table(Conquest, options=options, material=earth)
    set_move_order(table, turn["move_order"])
    lists = {}
    for name, orders in turn["orders"].items():
        assert table.problems(name, orders) == []
        lists[table.seat(name)] = Submission(codec.load_orders(table.rules, orders))

    dice = ScriptedDice(list(roundings(turn)))
    outcome = table.rules.resolve(table.state, lists, dice)

    seen = [event.seen_by(None, table.rules.names) for event in outcome.events]
    played = [{"seat": one.seat, "kind": one.kind, **one.data} for one in seen]
    for ours, theirs in zip(played, turn["executed"], strict=True):
        assert {key: ours[key] for key in theirs} == theirs
    alter(table, owners=outcome.state.owners, armies=outcome.state.armies)
    after = [*(one["position"] for one in game["turns"]), game["final_position"]][number + 1]
    assert board_of(table) == as_board(after)
    assert dice.script == []


def test_the_picks_give_the_first_position():
    game, earth = ladder()
    table = Table(Conquest, options={"distribution": "manual"}, material=earth)
    ids = [territory.id for territory in earth.territories]
    alter(table, pickable=[ids.index(one) for one in game["pickable"]])
    set_move_order(table, game["pick_order"])

    picks = game["picks"].items()
    table.play({name: [{"type": "pick", "territory": t} for t in ids] for name, ids in picks})

    def starts(board):
        return {id: land for id, land in board.items() if land[0] != "neutral"}

    assert starts(board_of(table)) == starts(as_board(game["turns"][0]["position"]))
