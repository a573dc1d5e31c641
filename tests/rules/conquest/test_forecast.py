import pytest

from tests.rules.conquest.random_play import attempts, legal_list
from tests.rules.conquest.tables import WOODS, seats_of, woods
from turnpost.engine import Dice, Submission, order_parsing
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.fields import CARDS
from turnpost.rules.conquest.orders import Move
from turnpost.testing import Table


def read(table, name, text):
    return order_parsing.read_text(table.rules, table.view(name), text).orders


def forecast(table, text, **theirs):
    lists = {table.seat(name): Submission(read(table, name, one)) for name, one in theirs.items()}
    return table.rules.forecast(table.view("A"), read(table, "A", text), lists)


@pytest.mark.parametrize("fog", ["none", "normal", "heavy"])
def test_whatever_is_foretold_happens_if_nobody_else_moves(fog):
    cards, fights = {card: {"pieces": 1, "initial": 2} for card in CARDS}, 0
    for seed in map(str, range(40)):
        options = {"fog": fog, "cards": cards, "multi_attack": True, "starts": 2, "start_armies": 9}
        table, dice = (
            Table(Conquest, seats_of("A B"), options, material=WOODS, seed=seed),
            Dice(seed),
        )
        view = table.view("A")
        table.rules.forecast(view, attempts(table.rules, view, dice), {})
        orders = legal_list(table.rules, view, dice)
        told = table.rules.forecast(view, orders, {}).moves
        table.play({"A": orders})
        played = [one["data"] for one in table.report() if "from" in one["data"]]
        # Whether a later move goes at all may hang on an attack into the fog.
        in_doubt = set()
        for outlook, data in zip(told, played, strict=True):
            assert (outlook.source, outlook.target) == (data["from"], data["to"])
            if (outlook.kind == "idle") != ("reason" in data or "failed" in data) and (
                outlook.target in in_doubt or outlook.source in in_doubt
            ):
                break
            if outlook.kind == "attack" and outlook.captured is None:
                in_doubt.add(outlook.target)
            if outlook.captured is not None:
                fight = data["attackers_lost"], data["defenders_lost"], data["captured"]
                assert (outlook.lost, outlook.killed, outlook.captured) == fight
                fights += 1
            if outlook.armies or outlook.reason == "no_armies":
                assert outlook.armies == data.get("armies", 0) * ("failed" not in data)
    assert fights or fog == "heavy"


def test_a_chain_through_the_fog_is_left_open_and_tells_nothing_of_it():
    chain = "move 20 Ash to Birch\nmove 20 Birch to Cedar\nmove 20 Cedar to Gum"
    weak, strong = (
        forecast(woods(f"Ash A 21, Cedar B {armies}", multi_attack=True), chain)
        for armies in (1, 99)
    )
    assert weak == strong
    assert [(one.kind, one.armies, one.captured) for one in weak.moves] == [
        ("attack", 20, True),
        ("attack", 18, None),
        ("attack", None, None),
    ]


def test_a_failed_attack_says_what_it_takes_and_stops_its_chain():
    table = woods("Ash A 9, Birch B 10", multi_attack=True, luck=0.5)
    told = forecast(table, "move 5 Ash to Birch\nmove 5 Birch to Cedar")
    assert (told.moves[0].needed, told.moves[1].reason) == (16, "not_held")
    assert (told.free[0], told.chancy) == (3, True)


def test_a_teammates_attack_is_an_attack():
    table = woods("Ash A 5, Birch C 9, Dell B 5", "A/x B/y C/x")
    [(seat, moves)] = forecast(
        table, "pass", C="move 3 Birch to Fir\nmove 2 Birch to Ash"
    ).teammates
    assert (seat, [one.kind for one in moves]) == (2, ["attack", "transfer"])


def test_orders_that_come_after_too_many_problems_are_left_out():
    table, nowhere = woods(), Move(source="Nowhere", to="Ash", armies=1)
    assert table.rules.forecast(table.view("A"), [nowhere] * 5000, {}).moves == []
