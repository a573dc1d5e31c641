"""Ratings: what one result does to those who played."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import sqrt
from statistics import fmean

from openskill.models import BradleyTerryFull

SCALE = 60
"""So that a newcomer has the familiar 1500."""
ESTABLISHED_AFTER = 10
"""Games."""

_MODEL = BradleyTerryFull()


@dataclass(frozen=True)
class Rating:
    """A newcomer's, by default."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0

    @property
    def rating(self) -> int:
        return round(SCALE * self.mu)

    @property
    def provisional(self) -> bool:
        return self.games < ESTABLISHED_AFTER


@dataclass(frozen=True)
class Side:
    players: Sequence[str]
    place: int
    """Lower is better, and equal is a draw."""


def rate(sides: Sequence[Side], before: Mapping[str, Rating]) -> dict[str, Rating]:
    """Everyone's rating after a game. Whoever isn't in `before` is a newcomer.

    Each pair of sides is rated as a game of its own, and the outcomes are averaged. One call for
    all sides would add their effects up, and with 17 of them leave no uncertainty at all.
    """
    old = {player: before.get(player, Rating()) for side in sides for player in side.players}
    outcomes = defaultdict(list)
    for pair in combinations(sides, 2):
        teams = [[_MODEL.rating(old[p].mu, old[p].sigma) for p in side.players] for side in pair]
        rated = _MODEL.rate(teams, ranks=[side.place for side in pair])
        for side, team in zip(pair, rated, strict=True):
            for player, outcome in zip(side.players, team, strict=True):
                outcomes[player].append(outcome)
    return {
        player: Rating(
            mu=fmean(one.mu for one in found),
            sigma=sqrt(fmean(one.sigma**2 for one in found)),
            games=old[player].games + 1,
        )
        for player, found in outcomes.items()
    }
