"""One open move: picking its save from what appears in the folder, and sending that."""

import time
from dataclasses import dataclass
from pathlib import Path

import typer

from turnpost import saves
from turnpost.cli.client import marks, positions, reports, transfers
from turnpost.cli.client.folder import digest_of
from turnpost.cli.client.game import Game
from turnpost.cli.client.new_saves import Lookout, Stamp, Unfinished, whole_copy
from turnpost.cli.client.remote import Away, Refused, Remote
from turnpost.cli.client.terminal import Failure, complain, say
from turnpost.cli.client.watching import sorting
from turnpost.cli.client.watching.followed import Followed
from turnpost.cli.client.watching.news import News
from turnpost.cli.client.watching.roster import Roster


@dataclass
class Move:
    remote: Remote
    roster: Roster
    news: News
    followed: Followed
    """As the move opened."""
    folder: Path
    lookout: Lookout | None = None
    """None if nothing would tell its save from other files."""
    unanswered: tuple[Path, Stamp] | None = None
    """An upload that may have arrived. The move stays open until the server says."""
    has_fetched: bool = False
    has_sent: bool = False

    @property
    def game(self) -> Game:
        return self.followed.game

    def look(self) -> tuple[Path, Stamp] | None:
        """The save, if one was sent."""
        if self.lookout is None:
            return None
        try:
            if save := self.unanswered or self._new_save(self.lookout):
                return save if self._send(self.lookout, *save) else None
        except (Unfinished, FileNotFoundError, PermissionError) as cause:
            # A game may rename its save once it is written, and on Windows locks it till then.
            self.news.tell((self.game.id, self.game.step), f"Waiting: {cause}.")
            self.lookout.postpone()
        return None

    @property
    def advice(self) -> str:
        """What the player is to do."""
        if not self.has_fetched:
            return "Its fetch failed; once you have put that right, start `turnpost watch` again"
        if self.lookout is None:
            return (
                f"Send it with `turnpost upload {self.game.id} FILE`, or say once which files to "
                f"send: `turnpost watch {self.game.id} --pattern PATTERN`"
            )
        name = "" if self.lookout.pattern == "*" else f" as {self.lookout.sought}"
        return f"Play it, and save it in {self.folder}{name}"

    def _new_save(self, lookout: Lookout) -> tuple[Path, Stamp] | None:
        found = lookout.look(time.monotonic())
        for path, stamp in list(found.items()):
            if (reason := self._why_not(path)) is not None:
                lookout.dismiss(path, found.pop(path))
            if reason:
                self.news.tell((path, stamp), f"Ignoring {path.name}: {reason}.")
        if len(found) > 1:
            names = ", ".join(sorted(path.name for path in found))
            say(f"Several saves are new ({names}). Save one again, or use `turnpost upload`.")
            for path in list(found):
                lookout.dismiss(path, found.pop(path))
        return found.popitem() if found else None

    def _why_not(self, path: Path) -> str | None:
        """Empty if another open move will see to it."""
        playing, digest = self.roster.marks_in(self.folder), digest_of(path) or ""
        if digest in {mark.digest for mark in playing.values()}:
            return "it is the file that was fetched, with no move in it"
        if marks.is_report(self.folder, digest):
            return "it is a report, just as the judge wrote it"
        with path.open("rb") as file:
            reading = saves.read(file)
        owner = sorting.owner(self.roster.claims(self.folder), path.name, reading)
        if isinstance(owner, str):
            return owner
        if owner.game != self.game.id:
            is_seen_to = owner.game in playing and not self.followed.is_named
            return "" if is_seen_to else f"it belongs to {owner.title}"
        if refusal := self._refusal(reading):
            return refusal
        is_unplayed = sorting.has_no_move(owner, reading)
        return "it waits for the same side as the fetched file" if is_unplayed else None

    def _refusal(self, reading: saves.Reading | None) -> str | None:
        """A reader that only the server has is left to the server."""
        if not (self.followed.view.saves and (self.followed.reader or reading)):
            return None
        # Imported late, so that the other commands start without loading any rules.
        from turnpost.rules.relay import models, refusal

        view = positions.on_server(self.remote, self.game, self.game.step)[0].view
        problem = refusal(view, reading) if isinstance(view, models.View) else None
        return problem.message if problem else None

    def _send(self, lookout: Lookout, path: Path, stamp: Stamp) -> bool:
        game, query = self.game, {"filename": typer.format_filename(path.name)}
        self.unanswered = None
        try:
            with whole_copy(path, stamp) as (copy, digest):
                receipt = transfers.upload(self.remote, game, game.step, copy, digest, query)
        except Away:
            self.unanswered = path, stamp
            raise
        except Refused as refusal:
            lookout.dismiss(path, stamp)
            if refusal.status not in {409, 413, 422}:
                raise
            complain(Failure(f"{path.name} was not sent: {refusal}", refusal.problems))
            return False
        say(game.sent(path.name, game.step), "green")
        reports.show_answer(receipt)
        self.has_sent = True
        return True
