"""Knockout and double knockout.

The bracket is drawn anew from the results each time. So after a correction, a stored match that the
bracket no longer holds is one that has to be taken back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from math import inf
from typing import Literal

from turnpost.club import standings
from turnpost.club.matches import History, Match, Outcome, Seating
from turnpost.club.standings import Standing


class Empty(Enum):
    NOBODY = "nobody"
    UNDECIDED = "undecided"


Slot = str | Empty
Side = Literal["winners", "losers", "final"]


@dataclass
class Tie:
    """A box of the bracket: two players, and their game with its replay."""

    side: Side
    round: int
    slots: tuple[Slot, Slot]
    is_last_chance: bool
    """Its loser is out."""
    matches: list[Match] = field(default_factory=list)
    winner: Slot = Empty.UNDECIDED
    loser: Slot = Empty.UNDECIDED


def rounds_for(entrants: int) -> int:
    """On the winners' side."""
    return max(1, (entrants - 1).bit_length())


def seed_order(size: int) -> list[int]:
    """From 0, down the first round of a bracket whose size is a power of two."""
    if size == 1:
        return [0]
    return [seed for high in seed_order(size // 2) for seed in (high, size - 1 - high)]


class Bracket:
    def __init__(self, history: History, *, double: bool) -> None:
        self.ties: list[Tie] = []
        self._history, self._seating = history, Seating(history.matches)
        self._stored = {match.key: match for match in history.matches}
        self._seeds = {player: seed for seed, player in enumerate(history.entrants)}
        winners = self._winners_side(double)
        if double:
            self._finals(winners[-1][0], self._losers_side(winners))

    @property
    def matches(self) -> list[Match]:
        """All that follow from the results, stored or not."""
        return [match for tie in self.ties for match in tie.matches]

    def standings(self) -> list[Standing]:
        """Those who went out in the same round share a place. Only a winner ends up first."""
        history, scores = self._history, standings.points(self._history)
        reached = dict.fromkeys(history.entrants, inf)
        for tie in self.ties:
            if tie.is_last_chance and tie.winner is not Empty.UNDECIDED:
                out = [one for one in tie.slots if isinstance(one, str) and one != tie.winner]
                reached |= dict.fromkeys(out, tie.round)
        # One who has withdrawn is out, though their next opponent may not be known yet.
        beyond = self.ties[-1].round + 1
        reached |= {one: min(reached[one], beyond) for one in history.withdrawn}
        best_first = sorted(reached.values(), reverse=True)

        def place(player: str) -> int:
            return 1 if reached[player] == inf else max(2, 1 + best_first.index(reached[player]))

        ranked = sorted(history.entrants, key=lambda player: -reached[player])
        return [Standing(player, place(player), scores[player]) for player in ranked]

    def _winners_side(self, double: bool) -> list[list[Tie]]:
        seeds = self._history.entrants
        size = 1 << rounds_for(len(seeds))
        slots: list[Slot] = [seeds[n] if n < len(seeds) else Empty.NOBODY for n in seed_order(size)]
        rounds: list[list[Tie]] = []
        while len(slots) > 1:
            pairs = _neighbours(slots)
            rounds.append(self._round("winners", len(rounds) + 1, pairs, last_chance=not double))
            slots = [tie.winner for tie in rounds[-1]]
        return rounds

    def _losers_side(self, winners: list[list[Tie]]) -> Slot:
        """Its players meet each other, and then the next who drop from the winners' side."""
        slots = [tie.loser for tie in winners[0]]
        for number, ties in enumerate(winners[1:], 1):
            slots = [tie.winner for tie in self._round("losers", 2 * number, _neighbours(slots))]
            # They drop in at the far end in every other round, which puts off a second meeting.
            dropping = [tie.loser for tie in ties][:: -1 if number % 2 else 1]
            pairs = list(zip(dropping, slots, strict=True))
            slots = [tie.winner for tie in self._round("losers", 2 * number + 1, pairs)]
        return slots[0]

    def _finals(self, unbeaten: Tie, challenger: Slot) -> None:
        pair = unbeaten.winner, challenger
        (final,) = self._round("final", 2 * unbeaten.round, [pair])
        if final.winner is Empty.NOBODY:
            final.winner = unbeaten.winner  # Both lost, but this one for the first time.
        elif isinstance(challenger, str) and final.winner == challenger:
            final.is_last_chance = False
            self._round("final", final.round + 1, [pair])

    def _round(
        self, side: Side, round: int, pairs: list[tuple[Slot, Slot]], last_chance: bool = True
    ) -> list[Tie]:
        ties = [Tie(side, round, pair, last_chance) for pair in pairs]
        for number, tie in enumerate(ties, 1):
            one, other = tie.slots
            if isinstance(one, str) and isinstance(other, str):
                high, low = sorted((one, other), key=self._seeds.__getitem__)
                self._play(tie, f"{side} {round}.{number}", high, low)
            elif Empty.NOBODY in tie.slots:
                tie.winner, tie.loser = other if one is Empty.NOBODY else one, Empty.NOBODY
        self.ties += ties
        return ties

    def _play(self, tie: Tie, key: str, high: str, low: str) -> None:
        match = self._match(tie, key, high, low)
        if match.outcome in {Outcome.DRAW, Outcome.VOID}:
            match = self._match(tie, f"{key} replay", high, low)
        if match.outcome is Outcome.BOTH_LOST and tie.is_last_chance:
            tie.winner = tie.loser = Empty.NOBODY
        elif match.outcome:
            tie.winner, tie.loser = (low, high) if match.points_of(low) == 1 else (high, low)

    def _match(self, tie: Tie, key: str, high: str, low: str) -> Match:
        match = self._stored.get(key)
        if match is None or set(match.players) != {high, low}:
            seats = tie.matches[0].players[::-1] if tie.matches else self._seating.seat(high, low)
            match = self._history.pair(key, tie.round, *seats)
        tie.matches.append(match)
        return match


def _neighbours(slots: Sequence[Slot]) -> list[tuple[Slot, Slot]]:
    return list(zip(slots[::2], slots[1::2], strict=True))
