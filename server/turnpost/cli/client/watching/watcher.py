"""The loop: ask the server which moves are open, and look in their folders for the saves."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from turnpost.cli.client import marks
from turnpost.cli.client.game import Game
from turnpost.cli.client.new_saves import Lookout, Stamp
from turnpost.cli.client.remote import Away, Remote
from turnpost.cli.client.terminal import Failure, failure_of, say
from turnpost.cli.client.watching.fetching import fetch
from turnpost.cli.client.watching.followed import Followed
from turnpost.cli.client.watching.move import Move
from turnpost.cli.client.watching.news import News
from turnpost.cli.client.watching.roster import Roster

GLANCE = 0.25
"""Seconds between looks at a folder."""


class Watcher:
    def __init__(self, remote: Remote, named: str | None, settle: float, poll: float) -> None:
        self._remote, self._settle, self._poll = remote, settle, poll
        self._roster, self._news = Roster(remote, named), News()
        self._moves: dict[str, Move] = {}
        self._resting: set[str] = set()
        """Games that are left alone until the server is next asked."""

    def run(self, *, once: bool) -> None:
        next_poll = 0.0
        while self._moves or not self._roster.named_game_is_over:
            if time.monotonic() >= next_poll:
                self._ask_the_server()
                next_poll = time.monotonic() + self._poll
            for move in [m for m in self._moves.values() if m.game.id not in self._resting]:
                with self._on_its_own(move.game):
                    if sent := move.look():
                        self._account_for(*sent)
                        if not move.game.has_judge:
                            self._close(move)
                        if once:
                            return
                        next_poll = 0
            time.sleep(GLANCE)

    def _ask_the_server(self) -> None:
        try:
            self._roster.refresh()
        except Away as failure:
            # A watcher runs for days, and outlasts a server's restart or a laptop's sleep.
            self._news.tell("server", f"Will keep trying: {failure}", "yellow")
            return
        self._news.forget("server")
        self._resting.clear()
        for move in list(self._moves.values()):
            with self._on_its_own(move.game):
                self._review(move)
        for followed in self._roster.played():
            with self._on_its_own(followed.game):
                if followed.has_move and followed.game.id not in self._moves:
                    self._open(followed)
                self._announce(followed.game)

    @contextmanager
    def _on_its_own(self, game: Game) -> Iterator[None]:
        """One game's trouble doesn't stop the others."""
        try:
            yield
        except (Failure, OSError) as error:
            if self._roster.named and not isinstance(error, Away):
                raise
            self._resting.add(game.id)
            lead = "will keep trying" if isinstance(error, Away) else game.standing
            text = f"{game.name}: {lead}, but {failure_of(error)}"
            self._news.tell((game.id, game.step), text, "yellow")

    def _review(self, move: Move) -> None:
        game, now = move.game, self._roster.games.get(move.game.id)
        if move.unanswered:
            return
        if now is None or now.game.step != game.step or not now.has_move or now.game.is_over:
            self._close(move)
            if move.lookout and move.game.waits_for_me and not move.has_sent:
                say(f"That move is over in {game.name}, so a save made for it won't be sent.")
        elif now.given != move.followed.given:
            del self._moves[game.id]
            if now.folder() != move.folder:
                marks.clear(move.folder, game.id)

    def _close(self, move: Move) -> None:
        del self._moves[move.game.id]
        marks.clear(move.folder, move.game.id)
        self._news.forget(move.game.id)

    def _open(self, followed: Followed) -> None:
        if folder := followed.folder():
            move = Move(self._remote, self._roster, self._news, followed, folder)
            self._fetch(move)
            self._await_the_save(move)
        elif followed.is_named:
            raise Failure(f"no folder is known for {followed.game.name}; give one after its name")

    def _fetch(self, move: Move) -> None:
        # Only a lost answer is a reason to fetch again, since every seat sees each download.
        # After any other failure the move stays open with no lookout.
        self._moves[move.game.id] = move
        playing = self._roster.marks_in(move.folder)
        try:
            fetched = fetch(self._remote, move.followed, move.folder, playing)
        except Away:
            del self._moves[move.game.id]
            raise
        move.has_fetched = True
        for path in fetched:
            self._account_for(path, Stamp.of(path))

    def _account_for(self, path: Path, stamp: Stamp) -> None:
        """What one game has fetched or sent is no other's save."""
        for lookout in self._lookouts(path.parent):
            lookout.dismiss(path, stamp)

    def _await_the_save(self, move: Move) -> None:
        game, folder = move.game, move.folder
        claim = move.followed.claim(marks.in_folder(folder).get(game.id))
        if game.is_over:
            self._close(move)
        elif claim.pattern:
            move.lookout = Lookout(
                folder, claim.pattern, claim.own_name, self._settle, self._ignore
            )
        elif move.followed.is_named and not game.has_judge:
            raise Failure(
                "no file shows yet what this game's saves look like; add --pattern '*.sav'"
            )

    def _announce(self, game: Game) -> None:
        if not game.waits_for_me:
            self._news.tell(game.id, f"{game.name}: {game.standing}.")
            return
        move = self._moves.get(game.id)
        how = move.advice if move else f"Give its folder once: `turnpost watch {game.id} FOLDER`"
        text = f"Your move in {game.title_of(game.step)}. {how}"
        self._news.tell(game.id, text, "bold", ring=True)

    def _ignore(self, path: Path, reason: str) -> None:
        """A name that one game passes over may be another's."""
        if not any(lookout.wants(path.name) for lookout in self._lookouts(path.parent)):
            way_out = "If it is your move, send it with `turnpost upload`"
            self._news.tell(path, f"Ignoring {path.name}: {reason}. {way_out}.")

    def _lookouts(self, folder: Path) -> list[Lookout]:
        return [m.lookout for m in self._moves.values() if m.lookout and m.folder == folder]
