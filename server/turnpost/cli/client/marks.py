"""What was fetched into a folder. It is kept outside, where the game won't trip over it."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs
from pydantic import BaseModel

from turnpost.cli.client.logins import write_private


class Mark(BaseModel):
    """A move that has been fetched, and not yet sent on."""

    game: str
    title: str
    step: int
    name: str | None = None
    digest: str | None = None


def in_folder(folder: Path) -> dict[str, Mark]:
    marks = []
    for path in _shelf(folder).glob("*.json"):
        # Another game's watcher may clear its own this instant.
        with suppress(FileNotFoundError):
            marks.append(Mark.model_validate_json(path.read_bytes()))
    return {mark.game: mark for mark in marks}


def put(folder: Path, mark: Mark) -> None:
    write_private(_place(folder, mark.game), mark.model_dump_json())


def clear(folder: Path, game: str) -> None:
    _place(folder, game).unlink(missing_ok=True)


def note_report(folder: Path, digest: str) -> None:
    """For good, since a report of any turn could be mistaken for orders."""
    write_private(_report_place(folder, digest), "")


def is_report(folder: Path, digest: str) -> bool:
    return _report_place(folder, digest).exists()


def _report_place(folder: Path, digest: str) -> Path:
    return _shelf(folder) / "reports" / _key(digest)


def _place(folder: Path, game: str) -> Path:
    return _shelf(folder) / f"{_key(game)}.json"


def _shelf(folder: Path) -> Path:
    return platformdirs.user_state_path("turnpost") / "folders" / _key(folder.resolve())


def _key(value: str | Path) -> str:
    return hashlib.sha256(os.fsencode(value)).hexdigest()[:16]
