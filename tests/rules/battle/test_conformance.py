from pathlib import Path

from turnpost.rules.battle import Battle
from turnpost.testing import Conformance


class TestBattle(Conformance):
    rule_set = Battle
    seats = ("GM", "Watcher", "Guest")
    golden = Path(__file__).with_name("golden.txt")

    def player(self, rules, view, dice):
        if view.phase == "rolling":
            die = f"set {dice.choice(['left', 'right'])} {dice.roll(20)}"
            return dice.choice(["fight", die, f"{die}\nfight", "fight\nnext\nfight"])
        if view.phase == "fought":
            return dice.choice(["next", "next\nfight", "stop"])
        if view.battle > 4:
            return "finish"
        left, right, third = dice.shuffled(faction.name for faction in view.factions)
        side = dice.choice(["left", "right", "pool"])
        return f"place {left} left\nplace {right} right\nplace {third} {side}\nstart"
