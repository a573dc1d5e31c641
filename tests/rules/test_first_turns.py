"""The turn that opens a rules page goes as the page says."""

import re

from turnpost.rules.battle import Battle
from turnpost.rules.conquest import Conquest
from turnpost.rules.regimes import Regimes
from turnpost.testing import Table


def first_list(rule_set):
    page = (rule_set.help_folder / "rules.md").read_text(encoding="utf-8")
    return re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]


def test_the_wardens_win_the_round():
    events = Table(Battle).play({"A": first_list(Battle)}).events
    [fight] = [event.data for event in events if event.kind == "fight"]
    assert (fight["left"]["strength"], fight["right"]["strength"]) == (18, 20)


def test_three_armies_take_yukon_and_lose_one():
    held = {"Alaska": "A", "Peru": "B"}
    position = [{"territory": name, "owner": seat, "armies": 4} for name, seat in held.items()]
    table = Table(Conquest, options={"position": position})
    events = table.play({"A": first_list(Conquest)}).events
    yukon = [event.data for event in events if event.kind == "attack"][-1]
    assert (yukon["armies"], yukon["attackers_lost"], yukon["captured"]) == (3, 1, True)


def test_aldmark_takes_millford():
    table, orders = Table(Regimes), first_list(Regimes).removeprefix("begin\n")
    table.begin("A")
    table.play({"A": orders})
    assert table.view("A").victory_points == 5
