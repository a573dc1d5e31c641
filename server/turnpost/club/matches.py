"""What every format knows of a competition: who entered, who has left, and the matches so far."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    FIRST = "first"
    SECOND = "second"
    DRAW = "draw"
    BOTH_LOST = "both_lost"
    VOID = "void"

    @property
    def points(self) -> tuple[float, float]:
        """For each seat."""
        return _POINTS.get(self, (0.0, 0.0))


_POINTS = {Outcome.FIRST: (1.0, 0.0), Outcome.SECOND: (0.0, 1.0), Outcome.DRAW: (0.5, 0.5)}


@dataclass(frozen=True)
class Match:
    """One game, or a bye or walkover that takes the place of one."""

    key: str
    """Its place in the competition, which no other match has."""
    round: int
    players: tuple[str, ...]
    """In seat order. A bye has only one."""
    outcome: Outcome | None = None
    """None until its game is over."""
    walkover: bool = False
    """It was decided with no game."""

    @property
    def is_played(self) -> bool:
        return not self.walkover and self.outcome not in {None, Outcome.VOID}

    def points_of(self, player: str) -> float:
        return self.outcome.points[self.players.index(player)] if self.outcome else 0.0

    def opponent_of(self, player: str) -> str | None:
        return next((other for other in self.players if other != player), None)


@dataclass(frozen=True)
class History:
    entrants: Sequence[str]
    """Best seed first."""
    matches: Sequence[Match] = ()
    """Oldest first."""
    withdrawn: frozenset[str] = frozenset()
    rounds: int | None = None
    """How many a Swiss is to have."""

    @property
    def round(self) -> int:
        return max((match.round for match in self.matches), default=0)

    @property
    def is_waiting(self) -> bool:
        return any(match.outcome is None for match in self.matches)

    @property
    def remaining(self) -> list[str]:
        return [player for player in self.entrants if player not in self.withdrawn]

    def pair(self, key: str, round: int, first: str, second: str) -> Match:
        """A game to play or, if either has withdrawn, a walkover."""
        outcome = forfeit((first, second), self.withdrawn)
        return Match(key, round, (first, second), outcome, walkover=outcome is not None)


def forfeit(players: Sequence[str], withdrawn: Collection[str]) -> Outcome | None:
    """None if neither has withdrawn."""
    first, second = (player in withdrawn for player in players)
    if first:
        return Outcome.BOTH_LOST if second else Outcome.SECOND
    return Outcome.FIRST if second else None


def by_player(matches: Iterable[Match]) -> defaultdict[str, list[Match]]:
    found = defaultdict(list)
    for match in matches:
        for player in match.players:
            found[player].append(match)
    return found


class Seating:
    """Shares out the first seat, which in many games is an advantage."""

    def __init__(self, matches: Iterable[Match]) -> None:
        self._seats: defaultdict[str, list[int]] = defaultdict(list)
        for match in matches:
            if not match.walkover:
                self._note(*match.players)

    def lead(self, player: str) -> tuple[int, int]:
        """How much more often they have sat first than second, and 1 if they did so last time."""
        seats = self._seats[player]
        return sum(seats), seats[-1] if seats else 0

    def seat(self, one: str, other: str) -> tuple[str, str]:
        """With nothing to choose between them, `one` sits first."""
        first, second = sorted((one, other), key=self.lead)
        self._note(first, second)
        return first, second

    def _note(self, first: str, second: str) -> None:
        self._seats[first].append(1)
        self._seats[second].append(-1)
