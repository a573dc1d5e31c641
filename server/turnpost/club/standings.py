"""Points, tie-breaks and places."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from turnpost.club.matches import History, by_player


@dataclass(frozen=True)
class Standing:
    player: str
    place: int
    points: float
    tie_breaks: dict[str, float] = field(default_factory=dict)
    """In the order in which they count."""


def points(history: History) -> dict[str, float]:
    matches = by_player(history.matches)
    return {
        player: sum((match.points_of(player) for match in matches[player]), 0.0)
        for player in history.entrants
    }


def of_round_robin(history: History) -> list[Standing]:
    """Everyone has the same opponents, so a walkover counts like a game."""
    scores, matches = points(history), by_player(history.matches)

    def tie_breaks(player: str) -> dict[str, float]:
        met = [(scores[m.opponent_of(player) or ""], m.points_of(player)) for m in matches[player]]
        return {
            "among_tied": sum((won for theirs, won in met if theirs == scores[player]), 0.0),
            "sonneborn_berger": _sonneborn_berger(met),
        }

    return _table(history, scores, tie_breaks)


def of_swiss(history: History) -> list[Standing]:
    """Unplayed rounds count as in FIDE's tie-break rules of 2023."""
    scores, matches, rounds = points(history), by_player(history.matches), history.round

    def as_opponent(player: str) -> float:
        """The rounds after a withdrawal are draws."""
        return scores[player] + (rounds - max(match.round for match in matches[player])) / 2

    def tie_breaks(player: str) -> dict[str, float]:
        # An unplayed round is a game against a dummy with the player's own score.
        met = [(scores[player], 0.0)] * (rounds - len(matches[player]))
        for match in matches[player]:
            opponent = match.opponent_of(player)
            if match.outcome:
                theirs = as_opponent(opponent) if opponent and match.is_played else scores[player]
                met.append((theirs, match.points_of(player)))
        return {
            "buchholz": sum((theirs for theirs, _ in met), 0.0),
            "sonneborn_berger": _sonneborn_berger(met),
        }

    return _table(history, scores, tie_breaks)


def _sonneborn_berger(met: Iterable[tuple[float, float]]) -> float:
    return sum((theirs * won for theirs, won in met), 0.0)


def _table(
    history: History, scores: dict[str, float], tie_breaks: Callable[[str], dict[str, float]]
) -> list[Standing]:
    """A tie that is left goes to whoever stayed, and then to the higher seed."""
    ties = {player: tie_breaks(player) for player in history.entrants}

    def merit(player: str) -> tuple[Any, ...]:
        return scores[player], *ties[player].values(), player not in history.withdrawn

    ranked = sorted(history.entrants, key=merit, reverse=True)
    return [Standing(one, place, scores[one], ties[one]) for place, one in enumerate(ranked, 1)]
