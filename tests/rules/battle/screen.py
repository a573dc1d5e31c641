"""A battle screen whose dice a test can choose."""

from turnpost.engine import Dice, Submission, codec, order_parsing
from turnpost.rules.battle import Battle
from turnpost.testing import Table

PLACED = "place Reavers left\nplace Wardens right"
STARTED = f"{PLACED}\nstart"
FOUGHT = f"{STARTED}\nfight"


def after(text="", **options):
    table = Table(Battle, ("GM", "Watcher"), options)
    if text:
        table.play({"GM": text})
    return table


class Loaded(Dice):
    def __init__(self, rolls):
        self.rolls = list(rolls)

    def roll(self, sides):
        assert sides == 20
        return self.rolls.pop(0)


def rolled(text, rolls, **options):
    """The GM's view after a list that uses up exactly these rolls."""
    table, dice = after(**options), Loaded(rolls)
    assert table.problems("GM", text) == []
    orders = order_parsing.read_text(table.rules, table.view("GM"), text).orders
    state = table.rules.resolve(table.state, {0: Submission(orders)}, dice).state
    assert dice.rolls == []
    return codec.show_view(table.rules, table.rules.view(state, 0))


def units(view, key):
    return [[unit[key] for unit in faction["units"]] for faction in view["factions"]]
