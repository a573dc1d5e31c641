"""Which game a new file is for. A file that has gone may have been read, so this never guesses."""

from collections.abc import Sequence
from dataclasses import dataclass

from turnpost.cli.client.new_saves import matches
from turnpost.saves import CutShort, Reading, Save

FIRST_TURN = 1


@dataclass(frozen=True)
class Claim:
    """What one game expects of its next save."""

    game: str
    title: str
    latest: Save | None = None
    """Its last file, if a reader knows that."""
    pattern: str | None = None
    own_name: str | None = None
    """That of its last file as it lies in the folder, or of this turn's orders to a judge."""
    is_new: bool = False
    """It waits for its first file."""

    def fits(self, name: str, save: Save | None) -> bool:
        if self.pattern and not matches(name, self.pattern):
            return False
        if self.latest:
            return bool(save and (save.game, save.sides) == (self.latest.game, self.latest.sides))
        # A game that is yet to begin may have any sides, even those of another game.
        return bool(self.pattern or (self.is_new and save and save.turn <= FIRST_TURN))

    def is_own_name(self, name: str) -> bool:
        return self.own_name is not None and self.own_name.lower() == name.lower()


def owner(claims: Sequence[Claim], name: str, reading: Reading | None) -> Claim | str:
    """The game whose save this is, or else why there is none."""
    save = reading if isinstance(reading, Save) else None
    fitting = [claim for claim in claims if claim.fits(name, save)]
    if not fitting:
        return "it is cut short" if isinstance(reading, CutShort) else "it fits none of your games"
    named = [claim for claim in fitting if claim.is_own_name(name)]
    if len(named or fitting) > 1:
        titles = " or ".join(sorted(claim.title for claim in fitting))
        return f"it could be for {titles}, so save over the fetched file, or use `turnpost upload`"
    claim = (named or fitting)[0]
    if not (claim.latest or claim.pattern):
        return f"if it is the first save of {claim.title}, send it with `turnpost upload`"
    if not named and save and claim.latest and save.turn > claim.latest.turn + 1:
        return (
            f"it is from turn {save.turn}, and {claim.title} is at turn {claim.latest.turn}; "
            "if it is right, send it with `turnpost upload`"
        )
    return claim


def has_no_move(claim: Claim, reading: Reading | None) -> bool:
    """The server lets this pass if the seat has no side yet, or the save marks several."""
    if not (claim.latest and isinstance(reading, Save) and reading.to_move):
        return False
    return (reading.turn, reading.to_move) == (claim.latest.turn, claim.latest.to_move)
