"""The bot's reading of a position, with guesses where there is fog."""

from turnpost.engine import Dice
from turnpost.rules.conquest.atlas import Region
from turnpost.rules.conquest.fields import NEUTRAL
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.view import View


class Survey:
    def __init__(self, game: Game, view: View, dice: Dice) -> None:
        self.game, self.view, self.dice = game, view, dice
        self.atlas, self.options = game.atlas, game.options
        self.ids = game.atlas.territories.ids
        self.owners = [land.owner for land in view.territories]
        self.mine = [n for n, owner in enumerate(self.owners) if owner == view.seat]
        self.friendly = [game.allied(view.seat, owner) for owner in self.owners]
        self.at_peace = {
            seat
            for effect in view.effects
            if effect.card == "diplomacy" and view.seat in effect.seats
            for seat in effect.seats
        }
        self.hostile = [
            owner not in (None, NEUTRAL) and not friendly
            for owner, friendly in zip(self.owners, self.friendly, strict=True)
        ]
        self.armies = [
            self.options.neutral_armies if land.armies is None else land.armies
            for land in view.territories
        ]
        self.worth = [dice.below(100) / 2000 + 0.05 for _ in self.owners]
        """What taking a territory, or keeping it, is worth. A little noise varies the play."""
        for region in self.atlas.regions:
            self._appraise(region)

    def can_attack(self, territory: int) -> bool:
        return not self.friendly[territory] and self.owners[territory] not in self.at_peace

    def force_to_take(self, defenders: int) -> int:
        """Attackers that kill so many and leave one standing, unless the dice are unkind."""
        options = self.options
        sure = options.rounding == "straight" and not options.luck
        to_kill = defenders * 100 - (50 if sure else 0) + int(options.luck * 60 * defenders**0.5)
        losses = (defenders * options.defence_kill_rate + (50 if sure else 99)) // 100
        return max(-(-to_kill // options.attack_kill_rate), losses + 1)

    def threat(self, territory: int) -> int:
        """The enemy armies that stand ready to attack a territory."""
        return sum(
            max(1, self.armies[neighbour] - self.options.guard)
            for neighbour in self.atlas.entrances[territory]
            if self.hostile[neighbour] and self.owners[neighbour] not in self.at_peace
        )

    def promise(self, region: Region) -> float:
        """A bonus's income for each army that it would cost me to complete."""
        missing = [n for n in region.territories if self.owners[n] != self.view.seat]
        cost = sum(
            self.force_to_take(self.armies[n]) + 6 * self.hostile[n] + 20 * self.friendly[n]
            for n in missing
        )
        return region.value / (cost + len(missing) + 2)

    def _appraise(self, region: Region) -> None:
        members, seat = region.territories, self.view.seat
        if region.value <= 0:
            if region.value and sum(self.owners[n] != seat for n in members) == 1:
                for member in members:
                    self.worth[member] /= 10
            return
        owners = {self.owners[member] for member in members}
        foes = {self.owners[member] for member in members if self.hostile[member]}
        if owners == {seat}:
            worth = float(region.value)
        elif len(foes) == 1 and owners <= {None, *foes}:
            # An enemy holds all of it that I can see: taking any one territory breaks it.
            worth = region.value * (0.9 if None in owners else 1.2)
        else:
            worth = 6 * self.promise(region) * (1 if seat in owners else 0.6)
        for member in members:
            self.worth[member] += worth
