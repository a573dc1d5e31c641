"""A turn while it is being played."""

from collections import Counter

from turnpost.engine import Dice
from turnpost.rules.conquest.combat import Combat
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.log import Log
from turnpost.rules.conquest.sight import Sight
from turnpost.rules.conquest.state import State


class Turn:
    def __init__(self, game: Game, state: State, move_order: list[int], dice: Dice) -> None:
        self.game, self.state, self.dice = game, state, dice
        self.options = game.options
        self.territories = game.atlas.territories
        self.move_order = move_order
        self.sight = Sight(game, state, game.options.fog)
        self.log = Log(self.sight)
        self.combat = Combat(game.options, dice)
        self.to_deploy = game.incomes(state)
        self.at_peace = {frozenset(effect.targets) for effect in state.in_force("diplomacy")}
        self.priority: Counter[int] = Counter()
        self.spent: Counter[int] = Counter()
        self.conquerors: set[int] = set()

    def movable(self, territory: int) -> int:
        return max(0, self.state.armies[territory] - self.spent[territory] - self.options.guard)

    def carry(self, source: int, target: int, armies: int) -> None:
        self.state.armies[source] -= armies
        self.state.armies[target] += armies
        self.spent[target] += armies
