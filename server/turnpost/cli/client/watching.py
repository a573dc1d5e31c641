"""`turnpost watch`: at each move, fetch the file, wait for the new save, and pass that on."""

import glob
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from turnpost.cli.client import marks, transfers
from turnpost.cli.client.files import fetch_save
from turnpost.cli.client.folder import digest_of, require_folder
from turnpost.cli.client.game import Game, GameName, find
from turnpost.cli.client.marks import Mark
from turnpost.cli.client.new_saves import Lookout, Stamp, Unfinished, whole_copy
from turnpost.cli.client.remote import Away, Refused, Remote
from turnpost.cli.client.terminal import Failure, complain, say
from turnpost.engine import registry

T = TypeVar("T")

GLANCE = 0.25
"""Seconds between looks at the folder."""


def watch(
    game: GameName,
    folder: Annotated[Path, typer.Argument(help="The folder where the game keeps its saves.")],
    pattern: Annotated[
        str | None,
        typer.Option(help="Which files are saves, as in '*.sav'. Else: the fetched file's kind."),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Stop after one move.")] = False,
    settle: Annotated[
        float, typer.Option(min=0.1, help="Seconds for which a save must not change.")
    ] = 5,
    poll: Annotated[float, typer.Option(min=0.1, help="Seconds between asking the server.")] = 15,
) -> None:
    """Play a relay game from its save folder: fetch each file, and upload each new save."""
    require_folder(folder)
    remote = Remote.signed_in()
    found = find(remote, game)
    if found.rules in registry.names() and not registry.rule_set(found.rules).passes_files:
        raise Failure(f"{found.name} takes orders, not files; use `turnpost send`")
    Watcher(remote, found, folder, pattern, settle, poll).run(once=once)


@dataclass
class Watcher:
    remote: Remote
    game: Game
    folder: Path
    pattern: str | None
    settle: float
    poll: float
    last_news: str = ""

    def run(self, *, once: bool) -> None:
        while not self.game.is_over:
            if not self.game.waits_for_me:
                self._tell(f"{self.game.name}: {self.game.standing}.")
                time.sleep(self.poll)
            elif self._move() and once:
                return
            self._refresh()
        marks.clear(self.folder, self.game.id)
        say(f"{self.game.name}: {self.game.standing}.")

    def _move(self) -> bool:
        """Whether a save was sent, which it isn't if the game moves on without one."""
        mark = self._patiently(self._fetch)
        pattern = self.pattern or _kind_of(mark.name)
        lookout = Lookout(self.folder, pattern, mark.name, self.settle)
        marks.put(self.folder, mark)
        self._tell(f"Your move. Play it, and save it in {self.folder} as {pattern}", "bold")
        asked, sent = time.monotonic(), False
        while not sent and self.game.step == mark.step and self.game.waits_for_me:
            time.sleep(GLANCE)
            try:
                if save := self._new_save(lookout):
                    sent = self._send(lookout, mark.step, *save)
            except (Unfinished, FileNotFoundError, PermissionError) as cause:
                # A game may rename its save once it is written, and on Windows locks it till then.
                self._tell(f"Waiting: {cause}.")
                lookout.postpone()
            if not sent and time.monotonic() - asked >= self.poll:
                self._refresh()
                asked = time.monotonic()
        marks.clear(self.folder, self.game.id)
        if not sent:
            self._tell("That move is over, so a save made for it won't be sent.", "bold")
        return sent

    def _fetch(self) -> Mark:
        game, mark = self.game, marks.in_folder(self.folder).get(self.game.id)
        if mark and mark.step == game.step and (self.folder / (mark.name or "")).exists():
            say("This move is under way. If you have saved it, send that with `turnpost upload`.")
            return mark
        try:
            return fetch_save(self.remote, game, game.step, self.folder)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            say(f"Nothing to fetch: {refusal}.")
            return Mark(game=game.id, title=game.name, step=game.step)

    def _new_save(self, lookout: Lookout) -> tuple[Path, Stamp] | None:
        playing = marks.in_folder(self.folder)
        others = [mark.title for mark in playing.values() if mark.game != self.game.id]
        if others and not self.pattern:
            raise Failure(
                f"{others[0]} is played in this folder too; tell their saves apart with --pattern"
            )
        fetched = {mark.digest for mark in playing.values() if mark.digest}
        saves = lookout.look(time.monotonic())
        for path in [path for path in saves if digest_of(path) in fetched]:
            say(f"Ignoring {path.name}: it is the file that was fetched, with no move in it.")
            lookout.dismiss(path, saves.pop(path))
        if len(saves) > 1:
            names = ", ".join(sorted(path.name for path in saves))
            say(f"Several saves are new ({names}). Save one again, or use `turnpost upload`.")
            for path in list(saves):
                lookout.dismiss(path, saves.pop(path))
        return saves.popitem() if saves else None

    def _send(self, lookout: Lookout, step: int, path: Path, stamp: Stamp) -> bool:
        query = {"filename": typer.format_filename(path.name)}
        try:
            with whole_copy(path, stamp) as (copy, digest):
                self._patiently(
                    lambda: transfers.upload(self.remote, self.game, step, copy, digest, query)
                )
        except Refused as refusal:
            if refusal.status not in {409, 413, 422}:
                raise
            complain(Failure(f"{path.name} was not sent: {refusal}", refusal.problems))
            lookout.dismiss(path, stamp)
            return False
        self._tell(f"Sent {path.name} for {self.game.title_of(step)}.", "green")
        return True

    def _refresh(self) -> None:
        self.game = self._patiently(lambda: self.remote.ask(Game, "GET", self.game.path))

    def _patiently(self, request: Callable[[], T]) -> T:
        """A watcher runs for days, and outlasts a server's restart or a laptop's sleep."""
        while True:
            try:
                return request()
            except Away as failure:
                self._tell(f"Will keep trying: {failure}", "yellow")
                time.sleep(self.poll)

    def _tell(self, news: str, style: str = "") -> None:
        if news != self.last_news:
            say(news, style)
        self.last_news = news


def _kind_of(fetched: str | None) -> str:
    """Any other file in the folder may be private, so what counts as a save is never a guess."""
    if fetched is None:
        raise Failure("no file shows yet what this game's saves look like; add --pattern '*.sav'")
    ending = Path(fetched).suffix
    return f"*{glob.escape(ending)}" if ending else glob.escape(fetched)
