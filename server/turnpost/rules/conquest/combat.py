"""One attack, in exact arithmetic."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from turnpost.engine import Dice
from turnpost.rules.conquest.options import Options


class Fight(NamedTuple):
    attackers_lost: int
    defenders_lost: int
    captured: bool


class Combat:
    def __init__(self, options: Options, dice: Dice) -> None:
        self._options, self._dice = options, dice
        # By way of its digits, so that 0.1 is a tenth and not the nearest float.
        self._luck = Decimal(str(options.luck)).as_integer_ratio()

    def fight(self, attackers: int, defenders: int) -> Fight:
        """Both sides fire at once."""
        defenders_lost = min(defenders, self._kills(attackers, self._options.attack_kill_rate))
        attackers_lost = min(attackers, self._kills(defenders, self._options.defence_kill_rate))
        if defenders_lost == defenders and attackers_lost == attackers:
            defenders_lost -= 1
        return Fight(attackers_lost, defenders_lost, defenders_lost == defenders)

    def _kills(self, armies: int, rate: int) -> int:
        lucky, whole = self._luck
        hits = self._dice.binomial(armies, Fraction(rate, 100)) if lucky else 0
        unit = whole * 100
        kills, rest = divmod((whole - lucky) * armies * rate + lucky * hits * 100, unit)
        if rest and self._options.rounding == "weighted":
            return kills + self._dice.chance(Fraction(rest, unit))
        return kills + (2 * rest >= unit)
