"""A finished game's result as it stands: what was played, unless the admin has corrected it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from turnpost.engine import GameOver
from turnpost.store.game import Game, Seat

Kind = Literal["win", "draw", "abandoned", "stalled", "void", "cancelled"]
Outcome = Literal["won", "lost", "none"]

_UNPLAYED: dict[str, Kind] = {"abandoned": "abandoned", "stalled": "stalled"}


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    turn: int
    reason: str
    """The game's own, or else `corrected` or `void`."""
    winners: tuple[int, ...] = ()
    places: tuple[int, ...] = ()
    """Each seat's, from 1; ties share one. A game that is void or was cancelled has none."""
    left: tuple[int, ...] = ()
    """The seats that come last because they surrendered or were booted."""

    @property
    def counts(self) -> bool:
        """For ratings."""
        return self.kind in {"win", "draw"}

    def place(self, seat: Seat) -> int | None:
        return self.places[seat.number] if self.places else None

    def outcome(self, seat: Seat) -> Outcome:
        if seat.number in self.winners:
            return "won"
        is_behind = (self.place(seat) or 1) > 1
        return "lost" if is_behind or self.kind == "abandoned" else "none"


def of(game: Game) -> Verdict | None:
    """None until the game is over."""
    played, correction = game.result, game.correction
    if played is None:
        return None
    if game.entry is None:
        return Verdict("cancelled", played.turn, played.reason)
    quitters = {seat.number for seat in game.seats if seat.has_quit}
    if correction is None:
        # A team wins as a whole, but those who saw it through come first.
        first = set(played.winners) - quitters or set(played.winners)
        return _placed(game, played, played.reason, played.winners, first, quitters)
    if correction["void"]:
        return Verdict("void", played.turn, "void")
    winners = correction["winners"]
    first = set(winners or range(len(game.seats)))
    return _placed(game, played, "corrected", winners, first, quitters)


def _placed(
    game: Game,
    played: GameOver,
    reason: str,
    winners: Sequence[int],
    first: set[int],
    quitters: set[int],
) -> Verdict:
    """Those who left come last, unless they are among the `first`. The rules may rank the rest."""

    def rank(seat: Seat) -> tuple[int, int]:
        if seat.number in first:
            return 0, 0
        if seat.number in quitters:
            return 2, 0
        return 1, played.places[seat.number] if played.places else seat.out

    ranks = [rank(seat) for seat in game.seats]
    kind: Kind = _UNPLAYED.get(reason, "draw")
    if winners:
        kind = "draw" if 1 < len(first) == len(game.seats) else "win"
    return Verdict(
        kind,
        played.turn,
        reason,
        tuple(winners),
        places=tuple(1 + sum(other < own for other in ranks) for own in ranks),
        left=tuple(sorted(quitters - first)),
    )
