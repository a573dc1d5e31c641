"""What came of one run of a judge: an outside program that works out a game's turns.

A ruling is part of the input that it answers. So the chain covers it, and a record replays without
the judge.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class FileRef:
    """The server keeps the bytes."""

    name: str
    size: int
    digest: str
    """SHA-256, in hexadecimal."""


@dataclass(frozen=True)
class Ruling:
    """The chain hashes all of it, so a new field takes a new format of records."""

    title: str = ""
    orders: Literal["text", "file"] = "text"
    state: FileRef | None = None
    """A list of the judge's own files with their digests. Even their names are secret."""
    reports: tuple[tuple[FileRef, ...], ...] = ()
    """For each seat."""
    phase: str | None = None
    waiting_for: tuple[int, ...] | None = None
    """None is all who aren't out."""
    out: tuple[int, ...] = ()
    winners: tuple[int, ...] | None = None
    """None while the game goes on."""

    def reports_for(self, seat: int) -> tuple[FileRef, ...]:
        return self.reports[seat] if seat < len(self.reports) else ()
