"""What is fixed for a whole game, and the sums that follow from it."""

from collections.abc import Sequence

from turnpost.engine import SeatInfo
from turnpost.rules.conquest.atlas import Atlas
from turnpost.rules.conquest.fields import CARDS, NEUTRAL, CardName
from turnpost.rules.conquest.options import Options
from turnpost.rules.conquest.state import State


class Game:
    def __init__(self, options: Options, seats: Sequence[SeatInfo], atlas: Atlas) -> None:
        self.options = options
        self.atlas = atlas
        self.names = [seat.name for seat in seats]
        teams: dict[str | int, list[int]] = {}
        for number, seat in enumerate(seats):
            teams.setdefault(number if seat.team is None else seat.team, []).append(number)
        self.teams = list(teams.values())
        """A seat that plays alone is a team of one."""
        self.team_of = {seat: n for n, team in enumerate(self.teams) for seat in team}

    def allied(self, seat: int, owner: int | None) -> bool:
        return owner is not None and self.team_of.get(owner) == self.team_of[seat]

    def playing(self, state: State) -> list[int]:
        return [seat for seat in range(len(self.names)) if seat not in state.out]

    def teams_playing(self, state: State) -> list[list[int]]:
        teams = ([seat for seat in team if seat not in state.out] for team in self.teams)
        return [team for team in teams if team]

    def hand(self, state: State, seat: int) -> dict[CardName, int]:
        """The whole cards of a seat's team."""
        pieces, settings = state.pieces[self.team_of[seat]], self.options.cards.settings
        whole = {card: pieces[card] // settings(card).pieces for card in CARDS if card in pieces}
        return {card: count for card, count in whole.items() if count}

    def over_limit(self, cards_held: int) -> int:
        limit = self.options.hand_limit
        return 0 if limit is None else max(0, cards_held - limit)

    def incomes(self, state: State) -> dict[int, int]:
        """For each seat still playing, before reinforcement cards."""
        incomes = dict.fromkeys(self.playing(state), self.options.base_income)
        for region in self.atlas.regions:
            holder = self.atlas.holder(region, state.owners)
            if holder is not None and holder != NEUTRAL:
                incomes[holder] += region.value
        incomes = {seat: max(0, income) for seat, income in incomes.items()}
        kept = 100 - self.options.cards.settings("sanctions").percent
        for effect in state.in_force("sanctions"):
            if (seat := effect.targets[0]) in incomes:
                incomes[seat] = percent_of(incomes[seat], kept)
        return incomes


def percent_of(armies: int, percent: int) -> int:
    """A half rounds up."""
    return (armies * percent + 50) // 100
