"""What a judge left in its folder. None of it is trusted, and no link is ever followed."""

import hashlib
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import StrictInt, ValidationError

from turnpost.engine import Model, Name, Refusal
from turnpost.engine.problems import problems_of
from turnpost.engine.text import shorten
from turnpost.judges.folder import EMPTY_FOLDER

MAX_REPORTS = 100
"""For one seat in one turn."""
MAX_DEPTH = 20
MAX_RESULT_BYTES = 64 * 1024


class Unfit(Exception):
    """The message goes on from "the judge"."""


class Result(Model):
    """`result.json`. Seats go by number."""

    phase: Name | None = None
    waiting_for: list[StrictInt] | None = None
    """None is all who aren't out."""
    out: list[StrictInt] = []  # noqa: RUF012 - pydantic copies it
    winners: list[StrictInt] | None = None
    """Any list ends the game, even an empty one."""


@dataclass(frozen=True)
class File:
    path: Path
    size: int
    digest: str
    """SHA-256, in hexadecimal."""


@dataclass(frozen=True)
class Leavings:
    state: dict[str, File]
    """By path within `state/`."""
    reports: list[dict[str, File]]
    """For each seat, by name: its own, and then those for all."""
    result: Result
    output: str


def collect(root: Path, seats: int, output: str) -> Leavings:
    if root.is_symlink():
        raise Unfit("left a link in place of its folder")
    state: dict[str, File] = {}
    reports: dict[str, dict[str, File]] = {str(reader): {} for reader in (*range(seats), "all")}
    for path in _files(root, root):
        match path.relative_to(root).parts:
            case ("state", *parts) if parts:
                state["/".join(parts)] = _file(path)
            case ("reports", *_, name) if name == EMPTY_FOLDER:
                pass
            case ("reports", reader, name) if reader in reports:
                reports[reader][name] = _file(path)
            case ("reports" | "state", *_):
                raise Unfit(f"left {_shown(path, root)}, which is no place for a file")
    for_all = reports.pop("all")
    for seat, own in reports.items():
        if twice := own.keys() & for_all.keys():
            raise Unfit(f"left {min(twice)} both in reports/{seat} and in reports/all")
        if len(own) + len(for_all) > MAX_REPORTS:
            raise Unfit(f"left more than {MAX_REPORTS} reports for seat {seat}")
    state.pop(EMPTY_FOLDER, None)
    result = _result(root / "result.json", seats)
    return Leavings(state, [own | for_all for own in reports.values()], result, output)


def _files(folder: Path, root: Path) -> Iterator[Path]:
    if len(folder.relative_to(root).parts) > MAX_DEPTH:
        raise Unfit(f"left folders more than {MAX_DEPTH} deep")
    if not any(folder.iterdir()):
        (folder / EMPTY_FOLDER).touch()
    for path in sorted(folder.iterdir()):
        facts = path.lstat()
        if not path.name.isprintable() or "\\" in path.name:
            raise Unfit(f"left {_shown(path, root)}, whose name isn't plain UTF-8 text")
        if stat.S_ISDIR(facts.st_mode):
            yield from _files(path, root)
        elif stat.S_ISREG(facts.st_mode) and facts.st_nlink == 1:
            yield path
        else:
            raise Unfit(f"left {_shown(path, root)}, which is a link or a device")


def _file(path: Path) -> File:
    with path.open("rb") as stream:
        return File(path, path.stat().st_size, hashlib.file_digest(stream, "sha256").hexdigest())


def _result(path: Path, seats: int) -> Result:
    if not path.exists():
        return Result()
    if path.stat().st_size > MAX_RESULT_BYTES:
        raise Unfit(f"left a result.json of more than {MAX_RESULT_BYTES // 1024} KB")
    try:
        result = Result.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise Unfit(f"left a wrong result.json: {Refusal(*problems_of(error)[:5])}") from None
    for seat in (*(result.waiting_for or ()), *result.out, *(result.winners or ())):
        if not 0 <= seat < seats:
            raise Unfit(f"named seat {seat} in result.json, but they go from 0 to {seats - 1}")
    return result


def _shown(path: Path, root: Path) -> str:
    return repr(shorten(str(path.relative_to(root))))
