"""A ladder's pairing: each player who wants a game gets one against someone near in rating."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from turnpost.club.matches import Match, Seating, by_player

RECENT = 3
"""How many of a player's last opponents are recent."""
NEAR = 10
"""How many free players on each side of a rating are considered."""


@dataclass(frozen=True)
class Climber:
    player: str
    rating: float
    games_at_once: int
    is_patient: bool = False
    """They would still rather wait for somebody else than meet their last opponent again."""


def pair(climbers: Sequence[Climber], matches: Sequence[Match]) -> list[tuple[str, str]]:
    """New games, in seat order. The first climbers choose first, and `matches` are oldest first."""
    return _Pass(climbers, matches).pairs()


class _Pass:
    def __init__(self, climbers: Sequence[Climber], matches: Sequence[Match]) -> None:
        self.climbers, self.seating, theirs = climbers, Seating(matches), by_player(matches)
        self.everyone = {climber.player for climber in climbers}
        self.playing: dict[str, set[str | None]] = {}
        self.recent: dict[str, list[str | None]] = {}
        for player in self.everyone:
            self.playing[player] = {m.opponent_of(player) for m in theirs[player] if not m.outcome}
            over = [match.opponent_of(player) for match in theirs[player] if match.outcome]
            self.recent[player] = over[-RECENT:]
        self.free = sorted(filter(self._wants_more, climbers), key=_by_rating)

    def pairs(self) -> list[tuple[str, str]]:
        """One game for each player at a time, so that nobody takes all the opponents."""
        pairs, choosing = [], list(self.climbers)
        while choosing:
            served: set[str] = set()
            for one in choosing:
                if one.player not in served and (other := self._opponent(one)):
                    pairs.append(self._match(one, other))
                    served |= {one.player, other.player}
            choosing = [one for one in choosing if one.player in served]
        return pairs

    def _opponent(self, one: Climber) -> Climber | None:
        if not self._wants_more(one):
            return None
        at, reach = self._place(one), NEAR + len(self.playing[one.player])
        near = self.free[max(0, at - reach) : at + reach + 1]
        return min(
            (other for other in near if self._may_meet(one, other)),
            key=lambda other: (self._recency(one, other), abs(one.rating - other.rating)),
            default=None,
        )

    def _may_meet(self, one: Climber, other: Climber) -> bool:
        if other is one or other.player in self.playing[one.player]:
            return False
        # Two who have just finished are often the only free ones, and would meet for ever.
        return not (self._waits_to_avoid(one, other) or self._waits_to_avoid(other, one))

    def _waits_to_avoid(self, one: Climber, other: Climber) -> bool:
        is_rematch = self.recent[one.player][-1:] == [other.player]
        has_choice = len(self.everyone) - len(self.playing[one.player] & self.everyone) > 2
        return one.is_patient and is_rematch and has_choice

    def _recency(self, one: Climber, other: Climber) -> int:
        """0 for one who isn't a recent opponent, and highest for the last."""
        recent = enumerate(self.recent[one.player], 1)
        return max((number for number, player in recent if player == other.player), default=0)

    def _match(self, one: Climber, other: Climber) -> tuple[str, str]:
        for climber, opponent in ((one, other), (other, one)):
            self.playing[climber.player].add(opponent.player)
            if not self._wants_more(climber):
                del self.free[self._place(climber)]
        return self.seating.seat(one.player, other.player)

    def _wants_more(self, climber: Climber) -> bool:
        return len(self.playing[climber.player]) < climber.games_at_once

    def _place(self, climber: Climber) -> int:
        return bisect_left(self.free, _by_rating(climber), key=_by_rating)


def _by_rating(climber: Climber) -> tuple[float, str]:
    return climber.rating, climber.player
