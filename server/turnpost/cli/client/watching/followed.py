"""One of the player's games, with all that is known of its saves."""

import glob
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from turnpost.cli.client.folder import require_folder, safe_name
from turnpost.cli.client.game import Game
from turnpost.cli.client.marks import Mark
from turnpost.cli.client.watching import hot_seats
from turnpost.cli.client.watching.remembered import Given
from turnpost.cli.client.watching.sorting import Claim
from turnpost.saves import Save, SaveReader, readers


class _File(BaseModel):
    name: str


class _Saves(BaseModel):
    game: str
    last: Save | None = None


class View(BaseModel):
    """The part of a view that tells of a file which goes round, or of a judge's orders."""

    file: _File | None = None
    saves: _Saves | None = None
    orders: Any = None


@dataclass(frozen=True)
class Followed:
    game: Game
    view: View
    given: Given
    is_named: bool
    """The command names this game, and follows no other."""

    @property
    def reader(self) -> SaveReader | None:
        return readers().get(self.view.saves.game) if self.view.saves else None

    @property
    def latest(self) -> Save | None:
        return self.view.saves.last if self.view.saves and self.reader else None

    @property
    def is_new(self) -> bool:
        """Its saves will be read, and none has come yet."""
        return self.view.saves is not None and self.view.file is None

    @property
    def has_move(self) -> bool:
        """A judge reports to seats that it doesn't wait for, and takes orders again and again."""
        return self.game.step > 0 if self.game.has_judge else self.game.waits_for_me

    def folder(self) -> Path | None:
        if self.given.folder:
            require_folder(self.given.folder)
            return self.given.folder
        return hot_seats.find(self.reader.hot_seat) if self.reader else None

    def claim(self, mark: Mark | None) -> Claim:
        game, name = self.game, self._own_name(mark)
        return Claim(game.id, game.name, self.latest, self._pattern(name), name, self.is_new)

    def _own_name(self, mark: Mark | None) -> str | None:
        if self.game.has_judge and self.view.orders == "text":
            # Only its name can tell this turn's orders from a late change to the last turn's.
            return safe_name(f"{self.game.name} turn {self.game.turn}.txt")
        return mark.name if mark else None

    def _pattern(self, own_name: str | None) -> str | None:
        """Other files in the folder may be private, so what counts as a save is never a guess."""
        if self.given.pattern:
            return self.given.pattern
        if self.latest:
            return "*"
        name = own_name or (self.view.file.name if self.view.file else None)
        return name and glob.escape(name)
