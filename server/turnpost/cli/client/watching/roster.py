"""The player's games that pass files, as the server last told of them."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from turnpost.cli.client import marks
from turnpost.cli.client.game import Game
from turnpost.cli.client.marks import Mark
from turnpost.cli.client.remote import Refused, Remote
from turnpost.cli.client.terminal import Failure
from turnpost.cli.client.watching import remembered
from turnpost.cli.client.watching.followed import Followed, View
from turnpost.cli.client.watching.sorting import Claim


class _RuleSet(BaseModel):
    name: str
    passes_files: bool


class Roster:
    """It holds them all even when one is named, since that one must not get another's save."""

    def __init__(self, remote: Remote, named: str | None) -> None:
        self._remote, self.named = remote, named
        self.games: dict[str, Followed] = {}
        self._listed: dict[str, Game] = {}
        self._passes_files: dict[str, bool] = {}

    def refresh(self) -> None:
        listed = {game.id: game for game in self._remote.items(Game, "/games")}
        if self.named and self.named not in listed:
            raise Failure("that game is no longer one of yours")
        self.games = {
            game.id: Followed(game, self._view(game), remembered.load(game.id), is_named)
            for game in listed.values()
            if (is_named := game.id == self.named) or self._is_followed(game)
        }
        self._listed = listed

    def played(self) -> list[Followed]:
        return [one for one in self.games.values() if self.named in (None, one.game.id)]

    @property
    def named_game_is_over(self) -> bool:
        return any(one.is_named and one.game.is_over for one in self.games.values())

    def marks_in(self, folder: Path) -> dict[str, Mark]:
        """A move that was made elsewhere has left its mark behind, which is cleared here."""
        for mark in marks.in_folder(folder).values():
            if (game := self._listed.get(mark.game)) and (game.is_over or game.step > mark.step):
                marks.clear(folder, game.id)
        return marks.in_folder(folder)

    def claims(self, folder: Path) -> list[Claim]:
        """Of each game whose save could appear in that folder."""
        playing = self.marks_in(folder)
        return [
            one.claim(playing.get(id))
            for id, one in self.games.items()
            if id in playing or self._could_save_in(folder, one)
        ]

    def _could_save_in(self, folder: Path, one: Followed) -> bool:
        if one.game.is_over or one.given.folder not in (None, folder):
            return False
        # To name a game is to give it the files that no reader knows, unless another's move is due.
        return bool(not self.named or one.is_named or one.latest or one.game.waits_for_me)

    def _is_followed(self, game: Game) -> bool:
        """A game that ends is kept for one last look."""
        before = self.games.get(game.id)
        if not game.you or (game.is_over and (before is None or before.game.is_over)):
            return False
        if game.rules not in self._passes_files:
            offered = self._remote.items(_RuleSet, "/rules")
            self._passes_files |= {game.rules: False} | {r.name: r.passes_files for r in offered}
        return self._passes_files[game.rules]

    def _view(self, game: Game) -> View:
        before = self.games.get(game.id)
        if before and before.game.step == game.step and not before.game.must_begin:
            return before.view
        if game.step and game.you:
            # One that hides its position, or whose rules are missing, must not stop the others.
            with suppress(Refused):
                return self._remote.ask(View, "GET", f"{game.path}/view")
        return View()
