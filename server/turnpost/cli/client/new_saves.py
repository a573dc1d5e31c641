"""Telling a finished new save from everything else that appears in a game's folder."""

import glob
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import psutil

from turnpost.cli.client.terminal import Failure

_TEMPORARY = re.compile(
    r"^[.~#]|~$|\.(part|partial|crdownload|swp|bak|old|new|lock)$"
    r"|(^|[._-])te?mp(?![a-z])|^tmp\w{6,8}(\.|$)",
    re.IGNORECASE,
)
_MID_TURN = re.compile(r"(auto|quick)[ _-]?save", re.IGNORECASE)


class Unfinished(Failure):
    """A file is still being written."""


class Stamp(NamedTuple):
    """Differs after any write to a file, or its replacement."""

    size: int
    modified: int
    inode: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, status.st_ino)


def matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name.lower(), pattern.lower())


class Lookout:
    """Reports the saves that were written after it was made, once they have come to rest."""

    def __init__(
        self,
        folder: Path,
        pattern: str,
        own_name: str | None,
        settle: float,
        on_ignoring: Callable[[Path, str], None] = lambda path, reason: None,
    ) -> None:
        self._folder, self.pattern, self._own_name, self._settle = folder, pattern, own_name, settle
        self._on_ignoring, self._known = on_ignoring, self._stamps()
        self._since: dict[tuple[Path, Stamp], float] = {}

    @property
    def sought(self) -> str:
        """The pattern, as the player would write it."""
        own = self._own_name
        return own if own and self.pattern == glob.escape(own) else self.pattern

    def look(self, now: float) -> dict[Path, Stamp]:
        """Nothing while any new save is changing, since a game may write several at once."""
        new = {}
        for path, stamp in self._stamps().items():
            if self._known.get(path) == stamp or self._is_temporary(path.name):
                continue
            if reason := self._why_not(path.name):
                self._on_ignoring(path, reason)
                self._known[path] = stamp
            elif stamp.size:
                new[path] = stamp
        self._since = {save: self._since.get(save, now) for save in new.items()}
        at_rest = all(now - since >= self._settle for since in self._since.values())
        return new if at_rest else {}

    def wants(self, name: str) -> bool:
        return self._why_not(name) is None

    def dismiss(self, path: Path, stamp: Stamp) -> None:
        """Until it is written again."""
        self._known[path] = stamp

    def postpone(self) -> None:
        self._since = {}

    def _stamps(self) -> dict[Path, Stamp]:
        found = {}
        for path in self._folder.iterdir():
            with suppress(FileNotFoundError):
                if path.is_file() and not path.is_symlink():
                    found[path] = Stamp.of(path)
        return found

    def _is_temporary(self, name: str) -> bool:
        return name != self._own_name and bool(_TEMPORARY.search(name))

    def _why_not(self, name: str) -> str | None:
        if not matches(name, self.pattern):
            return f"it doesn't match {self.sought}"
        is_wanted = name == self._own_name or _MID_TURN.search(self.pattern)
        if _MID_TURN.search(name) and not is_wanted:
            return "it looks like a save from the middle of a turn"
        return None


@contextmanager
def whole_copy(path: Path, stamp: Stamp) -> Iterator[tuple[IO[bytes], str]]:
    """A private copy and its digest, so that saving again can't change an upload under way."""
    if _is_open_for_writing(path):
        raise Unfinished(f"{path.name} is still open in the program that writes it")
    with TemporaryFile() as copy:
        with path.open("rb") as file:
            shutil.copyfileobj(file, copy)
        if Stamp.of(path) != stamp:
            raise Unfinished(f"{path.name} is still being written")
        copy.seek(0)
        yield copy, hashlib.file_digest(copy, "sha256").hexdigest()


def _is_open_for_writing(path: Path) -> bool:
    """A program may pause for any time in the middle of a save. Only Linux tells the mode."""
    real = os.path.realpath(path)
    return any(
        file.path == real and getattr(file, "mode", "w") != "r"
        for process in psutil.process_iter(["open_files"])
        for file in process.info["open_files"] or ()
    )
