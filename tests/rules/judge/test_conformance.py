from pathlib import Path

from turnpost.rules.judge import Judge
from turnpost.testing import Conformance


class TestJudge(Conformance):
    """With no server there is no judge, so this plays turns of which nothing comes."""

    rule_set = Judge
    seats = ("A", "B", "C")
    golden = Path(__file__).with_name("golden.txt")
    golden_steps = 3

    def player(self, rules, view, dice):
        return f"march  {dice.roll(6)}; # and rest"
