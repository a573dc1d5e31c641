"""One hand between several seats."""

from tests.rules.conquest.tables import board_of, set_move_order, woods
from turnpost.engine import Dice
from turnpost.engine.inputs import OrderList, Orders
from turnpost.rules.conquest.orders import Deploy, Discard, Play

REINFORCE = Play(card="reinforcement")


def team(cards, **options):
    hands = {"A": {"reinforcement": cards}}
    return woods("Ash A 1, Elm B 1, Dell C 1", "A/red B/red C", hands=hands, **options)


def clashes(table, orders, committed):
    return table.rules.clashes(table.view("B"), orders, committed)


def test_a_card_that_a_teammate_has_committed_is_refused_naming_who_has_it():
    orders = [Deploy(territory="Elm", armies=5), REINFORCE]
    (problem,) = clashes(team(1), orders, {0: [Discard(card="reinforcement")]})
    assert (problem.index, problem.message) == (1, "the reinforcement card is reserved by A")
    assert clashes(team(2), orders, {0: [REINFORCE]}) == []


def test_a_teammate_that_has_left_reserves_nothing():
    table = team(1)
    table.leave("A")
    assert clashes(table, [REINFORCE], {0: [REINFORCE]}) == []


def test_the_last_seat_to_commit_answers_for_the_hand_limit():
    table = team(2, hand_limit=1)
    assert table.problems("B", "pass") == clashes(table, [], {}) == []
    assert [problem.code for problem in clashes(table, [], {0: []})] == ["over_hand_limit"]
    assert clashes(table, [], {0: [REINFORCE]}) == []


def test_a_draft_that_overdraws_the_hand_loses_the_card_and_its_armies():
    table = team(1, base_income=1)
    set_move_order(table, "ABC")

    def spending(seat, home, source):
        deploy = {"type": "deploy", "territory": home, "armies": 6}
        return OrderList(seat, [{"type": "card", "card": "reinforcement"}, deploy], source)

    table.apply(Orders((spending(0, 10, "draft"), spending(1, 50, "player"))))
    assert (board_of(table)[10], board_of(table)[50]) == (("A", 2), ("B", 7))
    assert table.report("A")[1]["text"] == "A couldn't use a reinforcement card: a teammate had it."


def test_a_bot_leaves_the_cards_to_its_teammate_while_it_has_one():
    table = team(1)
    assert REINFORCE not in table.rules.bot(table.view("B"), Dice("s"))
    table.leave("A")
    assert REINFORCE in table.rules.bot(table.view("B"), Dice("s"))


def test_cards_aimed_at_a_seat_that_then_leaves_fail():
    hands = {"A": {"gift": 1, "airlift": 1}}
    table = woods("Ash A 5, Elm B 1, Dell C 1", "A/red B/red C", hands=hands)
    gift = {"type": "card", "card": "gift", "territory": 10, "seat": 1}
    airlift = {"type": "card", "card": "airlift", "from": 10, "to": 50, "armies": 2}
    table.leave("B")
    table.apply(Orders((OrderList(0, [gift, airlift]), OrderList(2, []))))
    assert [event["data"]["failed"] for event in table.report()] == ["not_held", "seat_out"]
    assert board_of(table)[10] == ("A", 5)
