"""Plays the rule cases in cases/*.txt on the map in tables.py.

== What the case shows
seats A/red B/blue             optional; they move in this order on the first turn
options {"luck": 0}            optional
hands {"A": {"bomb": 1}}       optional
position Ash A 5, Dell B 5     other land is neutral with 2 armies
A: move 4 Ash to Birch         an order; the turn is played at the next line that isn't one
> A captured ...               every event of that turn, in sequence
B> Someone ...                 the same, as B sees them; `B> nothing` for none
board Ash A 1                  how these territories stand
A sees Birch B ?, Dell ? ?     how they stand in A's view
A has {"income": 5}            other fields of A's view
A is refused: ...              in place of playing the turn
"""

import json
import re
from itertools import groupby
from pathlib import Path

import pytest

from tests.rules.conquest.tables import NAMES, board_of, set_move_order, woods
from turnpost.rules.conquest.fields import CARDS

CASES = dict(
    case.split("\n", 1)
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt"))
    for case in path.read_text(encoding="utf-8").split("== ")[1:]
)
LINE = re.compile(
    r"(?P<seat>[A-D])? ?(?P<verb>seats|options|hands|position|board|sees|has|is refused:|:|>) (.*)"
)


@pytest.mark.parametrize("title", CASES)
def test_the_rule_case_holds(title):
    lines = [LINE.fullmatch(line).groups() for line in CASES[title].splitlines() if line]
    given = {verb: text for _, verb, text in lines}
    options = json.loads(given.get("options", "{}"))
    if "hands" in given:
        options["hands"] = json.loads(given["hands"])
    table = woods(given["position"], given.get("seats", "A B"), **options)
    set_move_order(table, table.rules.names)
    lists, expectations = {}, 0
    for (seat, verb), group in groupby(lines, key=lambda line: line[:2]):
        texts = [text for *_, text in group]
        if verb == ":":
            lists[seat] = "\n".join(texts)
        elif verb == "is refused:":
            assert [p.message for p in table.problems(seat, lists.pop(seat))] == texts
            expectations += 1
        elif verb in {">", "board", "sees", "has"}:
            if lists:
                table.play(lists)
                lists = {}
            expect(table, seat, verb, texts)
            expectations += 1
    assert expectations and not lists


def expect(table, seat, verb, texts):
    if verb == ">":
        told = [event["text"] for event in table.report(seat) if event["kind"] != "timeout"]
        assert (told or ["nothing"]) == texts
    elif verb == "has":
        wanted = json.loads(*texts)
        assert {key: table.shown(seat)[key] for key in wanted} == wanted
    else:
        lands = list(board_of(table).values())
        if seat:
            lands = [(one["owner"], one["armies"]) for one in table.shown(seat)["territories"]]
        for name, *wanted in map(str.split, ",".join(texts).split(",")):
            found = ["?" if part is None else str(part) for part in lands[NAMES.index(name)]]
            assert (name, found) == (name, wanted)


@pytest.mark.parametrize("card", CARDS)
def test_every_card_has_a_case(card):
    assert any(f": play {card.replace('_', ' ')}" in case for case in CASES.values())
