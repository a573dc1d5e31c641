from pathlib import Path

from turnpost.engine import FileOrder
from turnpost.rules.relay import Relay
from turnpost.rules.relay.models import Next, Winners
from turnpost.testing import Conformance


class TestRelay(Conformance):
    rule_set = Relay
    seats = ("A", "B", "C", "D")
    golden = Path(__file__).with_name("golden.txt")

    def player(self, rules, view, dice):
        file = FileOrder(
            digest=f"{dice.bits(256):064x}",
            name=f"turn-{view.turn}.sav",
            size=dice.roll(10**7),
            note=dice.choice(["", "Your move."]),
        )
        if view.turn > 8:
            return [file, Winners(seats=view.playing[: dice.below(3)])]
        return [file, Next(seat=dice.choice(view.playing))] if dice.roll(4) == 1 else [file]

    def plant(self, secret):
        table = self.table()
        table.play({"A": [FileOrder(digest=str(secret), name="one.sav", size=9)]})
        table.play({"B": [FileOrder(digest="other", name="two.sav", size=9)]})
        return table, "C"
