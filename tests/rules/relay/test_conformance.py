from pathlib import Path

from tests.saves.made import SIDES
from turnpost.engine import FileOrder
from turnpost.rules.relay import Relay
from turnpost.rules.relay.models import Anyway, Next, Side, Winners
from turnpost.saves import Save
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


class TestRelayOfSaves(TestRelay):
    golden = Path(__file__).with_name("golden-saves.txt")

    def player(self, rules, view, dice):
        """Sends saves at random, and overrules the reader where it must."""
        file, *given = super().player(rules, view, dice)
        orders = [order for order in given if order != Next(seat=view.to_move)]
        marked = sorted({dice.below(4) for _ in range(dice.choice([0, 1, 1, 1, 2]))})
        turn = view.turn + dice.choice([-1, 0, 1, 1]) * (view.turn > 0)
        save = Save(game="civ6", turn=turn, to_move=marked, sides=SIDES)
        orders.insert(0, file.model_copy(update={"found": save.model_dump()}))
        if view.sides and dice.roll(6) == 1:
            orders.append(Side(name=dice.choice(view.sides)))
        return [*orders, Anyway()] if rules.check(view, orders) else orders
