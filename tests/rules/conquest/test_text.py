"""Orders as people type them, and positions as they read them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.conquest.tables import board_of, grid, woods
from turnpost.engine import Problem, codec, order_parsing
from turnpost.engine.drawing import Label
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.orders import Deploy, Move, Pick, Play
from turnpost.testing.table import Table

ODD = ["Road to Hell", "Road", "Hell", "Hell to Pay", "Pay", "12", "Île Verte", "Twin", "Twin"]
ODD += ["On Ice", "St. Kitts & Co.", "Area 51"]


def table_on(names, **options):
    return Table(Conquest, ("Ann", "Bo and Cy"), options, material=grid(names, 3))


def parsed(table, line):
    found = order_parsing.parse_line(table.rules, table.view("Ann"), order_parsing.tidy(line))
    if found is None or isinstance(found, Problem):
        return found
    return codec.show_orders(table.rules, [found])[0]


def move(source, to, armies, **more):
    return {"type": "move", "from": source, "to": to, "armies": armies, **more}


def card(name, **targets):
    return {"type": "card", "card": name, **targets}


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("pick ILE  verte", {"type": "pick", "territory": 70}),
        ("Deploy 5 12", {"type": "deploy", "territory": 60, "armies": 5}),
        ("deploy 1,200 armies on #90.", {"type": "deploy", "territory": 90, "armies": 1200}),
        ("deploy 5 On Ice", {"type": "deploy", "territory": 100, "armies": 5}),
        ("deploy 5 to St. Kitts & Co.", {"type": "deploy", "territory": 110, "armies": 5}),
        ("deploy 5 Twin (#80)", {"type": "deploy", "territory": 80, "armies": 5}),
        ("move 7 12 to Area 51", move(60, 120, 7)),
        ("move 7 from Road to Hell TO 12", move(10, 60, 7)),
        ("move 7 Road to Hell", move(20, 30, 7)),
        ("move 7 Road to Hell → Pay", move(10, 50, 7)),
        ("attack 50 % Road->Hell to Pay", move(20, 40, 50, mode="attack", percent=True)),
        ("transfer all Pay to 12!", move(50, 60, 100, mode="transfer", percent=True)),
        ("move 1 Pay to 12 including teammates", move(50, 60, 1, attack_teammates=True)),
        ("play Order-Priority", card("order_priority")),
        ("play a reinforcement card", card("reinforcement")),
        ("play emergency_blockade card on Pay", card("emergency_blockade", territory=50)),
        ("play gift Road to Hell to ann", card("gift", territory=10, seat="Ann")),
        ("play diplomacy Bo and Cy and Ann", card("diplomacy", seats=["Bo and Cy", "Ann"])),
        ("play diplomacy with Bo and Cy", card("diplomacy", seats=["Ann", "Bo and Cy"])),
        ("play reinforcement 5 armies", card("reinforcement", armies=5)),
        ("play airlift 3 Pay to 12", card("airlift", armies=3, to=60, **{"from": 50})),
        ("discard spy card", {"type": "discard", "card": "spy"}),
    ],
)
def test_a_line_reads_as_its_order(line, order):
    assert parsed(table_on(ODD), line) == order


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("move 7 Road to Hell to Pay", "`Road -> Hell to Pay` or `Road to Hell -> Pay`"),
        ("deploy 5 Twin", "could be Twin (#80), Twin (#90)"),
        ("deploy 5 Ile Vert", "did you mean Île Verte"),
        ("deploy 5 50", "an id is written #50"),
        ("deploy 5 #51", "there is no territory #51"),
        ("deploy Pay 5", "write `deploy ARMIES TERRITORY`"),
        ("deploy five Pay", "a whole number in digits"),
        ("deploy 2.5 Pay", "a whole number in digits"),
        ("deploy -2 Pay", "a whole number in digits"),
        ("deploy 0 Pay", "must be at least 1"),
        ("deploy 50% Pay", "not a share"),
        ("attack Pay from Île Verte", "write `attack ARMIES TERRITORY to TERRITORY`"),
        ("move 5 Pay", "write `move ARMIES TERRITORY to TERRITORY`"),
        ("move 5 Pay to Narnia", "no territory called 'Narnia'"),
        ("play blokade Pay", "did you mean blockade?"),
        ("play nuke Pay", "the cards are reinforcement, order priority"),
        ("move five Ile Vert to Pay", "a whole number in digits"),
        ("move all Ile Vert to Pai", "did you mean Île Verte"),
        ("play gift", "write `play gift TERRITORY to SEAT`"),
        ("play spy Zed", "no seat called 'Zed'"),
    ],
)
def test_a_wrong_order_is_refused_with_its_cause(line, cause):
    assert cause in parsed(table_on(ODD), line).message


@pytest.mark.parametrize(
    "line",
    [
        "Move on, nothing to see here",
        "attack at dawn!",
        "Attack!",
        "attack Pay and you will be sorry",
        "pick me up at the station",
        "play nice",
        "discard my last mail please",
        "transfer window closes soon",
    ],
)
def test_chat_is_no_order(line):
    assert parsed(table_on(ODD), line) is None


def test_in_json_a_number_is_an_id_and_a_string_a_name():
    table = table_on(["20", "10", "x"], distribution="manual")
    table.play({"Ann": [{"type": "pick", "territory": "20"}], "Bo and Cy": [Pick(territory=20)]})
    taken = {event["seat"]: event["data"]["territory"] for event in table.report()}
    assert taken == {"Ann": 10, "Bo and Cy": 20}


@pytest.mark.parametrize("seats", ["B", "A B", "A, B", "card with b"])
def test_diplomacy_takes_two_names_or_the_other_one_alone(seats):
    table = woods(hands={"A": {"diplomacy": 1}})
    table.play({"A": f"play diplomacy {seats}", "B": []})
    assert table.report()[0]["data"] == {"card": "diplomacy", "seats": ["A", "B"]}


@pytest.mark.parametrize("field", ["seat", "to"])
def test_a_gift_names_its_seat_either_way(field):
    table = woods("Ash A 5, Elm A 1, Dell B 5", hands={"A": {"gift": 1}})
    table.play({"A": [card("gift", territory="Ash", **{field: "B"})], "B": []})
    assert board_of(table)[10] == ("B", 5)


def test_a_gift_cannot_name_two_seats():
    table = woods(hands={"A": {"gift": 1}})
    (problem,) = table.problems("A", [card("gift", territory="Ash", seat="B", to="A")])
    assert problem.message == "card: the gift card takes `territory`, `seat`"


def test_a_reinforcement_may_state_its_armies_but_not_choose_them():
    table = woods(cards={"reinforcement": {"armies": 7}}, hands={"A": {"reinforcement": 1}})
    deploy = {"type": "deploy", "territory": "Ash", "armies": 7}
    (problem,) = table.problems("A", [card("reinforcement", armies=9), deploy])
    assert problem.message == "a reinforcement card adds 7 armies in this game"
    stated = Play(card="reinforcement", armies=7)
    table.play({"A": f"{table.rules.write(table.view('A'), stated)}\ndeploy 7 Ash", "B": []})
    assert board_of(table)[10] == ("A", 12)


def test_a_list_gets_every_problem_with_its_place():
    orders = [
        {"type": "deploy", "territory": True, "armies": 1},
        move(10, 20, 101, percent=True),
        card("spy", territory=10),
        move("Ashh", 20, 10**30),
        move("Ashh", 20, 1),
    ]
    problems = woods().problems("A", orders)
    assert [problem.index for problem in problems] == [0, 1, 2, 3, 4]
    assert problems[2].message == "card: the spy card takes `seat`"


def test_a_draft_may_deploy_too_little_but_not_too_much():
    table = woods(base_income=5)
    assert table.problems("A", "deploy 4 Ash", draft=True) == []
    assert [p.code for p in table.problems("A", "deploy 6 Ash", draft=True)] == ["armies_over"]


WORDS = ["to", "To", "12", "#10", "(#20)", "->", "→", "%", "all", "on", "card", "a", "é", "e", "."]
NAMES = st.lists(st.sampled_from([*WORDS, "including teammates"]), min_size=1, max_size=3)


@given(st.lists(NAMES.map(" ".join), min_size=6, max_size=6))
def test_written_orders_read_back_whatever_the_territories_are_called(names):
    table = table_on(names)
    for here in range(10, 70, 10):
        there = here % 60 + 10
        for order in (
            Pick(territory=here),
            Deploy(territory=here, armies=12),
            Move(source=here, to=there, armies=12),
            Play(card="bomb", territory=here),
            Play(card="gift", territory=here, seat=1),
        ):
            line = table.rules.write(table.view("Ann"), order)
            assert parsed(table, line) == codec.show_orders(table.rules, [order])[0], line


def test_the_examples_are_orders_on_the_built_in_map():
    table = Table(Conquest, ("Ann", "Bo"))
    assert all(isinstance(parsed(table, line), dict) for line in Conquest.examples)


def test_the_position_reads_as_text():
    hands = {"A": {"bomb": 1}}
    table = woods("Dell A 5, Cedar B 3, Ash B 9", fog="light", base_income=5, hands=hands)
    assert table.rules.describe(table.view("A")).splitlines() == [
        "Turn 1. You are A.",
        "You have 5 armies to deploy.",
        "",
        "Cards: 1 bomb.",
        "",
        "Your land, and where it leads:",
        "  Dell: 5 armies",
        "    to Cedar: B, 3",
        "    to Hazel: neutral, 2",
        "",
        "Also in sight:",
        "  Ash: B",
        "",
        "Bonuses:",
        "  Coast (+3): needs Hazel",
    ]


def test_the_picture_shows_no_more_than_the_view():
    table = woods("Ash A 1234, Birch B 25000000, Dell B 777")
    drawing = table.rules.draw(table.view("A"))
    labels = {shape.text for shape in drawing.shapes if isinstance(shape, Label)}
    assert {"1234", "25M"} <= labels and "777" not in labels
    assert [name for _, name in drawing.legend] == ["A", "B", "neutral", "fog"]
