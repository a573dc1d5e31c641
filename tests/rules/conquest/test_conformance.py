from pathlib import Path

from tests.rules.conquest.random_play import legal_list
from tests.rules.conquest.tables import seats_of, woods
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.fields import CARDS
from turnpost.testing import Conformance


class TestConquest(Conformance):
    rule_set = Conquest
    seats = seats_of("Ann/red Bo/red Cy")
    options = {  # noqa: RUF012
        "distribution": "manual",
        "move_order": "no_luck_cycle",
        "luck": 0.16,
        "rounding": "weighted",
        "wastelands": 3,
        "cards": {card: {"pieces": 1, "initial": 1} for card in CARDS},
    }
    golden = Path(__file__).with_name("golden.txt")
    steps = 20
    golden_steps = 6

    def player(self, rules, view, dice):
        # Only one seat of the team plays at random, so that no two lists claim one card.
        return legal_list(rules, view, dice) if view.seat != 1 and dice.below(3) else None

    def plant(self, secret):
        hands = {"B": {"reinforcement": secret % 100, "blockade": 1}}
        table = woods(f"Ash A 5, Cedar B 1, Dell B {secret}", hands=hands)
        table.play({"A": "pass", "B": f"move {secret - 9} Dell to Cedar\nplay blockade Dell"})
        table.play({"A": "move 4 Ash to Elm", "B": "move all Cedar to Dell"})
        return table, "A"
