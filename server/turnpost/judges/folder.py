"""The fresh folder of one run, and what Turnpost puts there."""

import asyncio
import re
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from turnpost.engine import Model
from turnpost.judges import warden
from turnpost.judges.definition import Setting

TEXT_ORDERS = "orders.txt"
EMPTY_FOLDER = ".turnpost-empty-folder"
"""Only files are stored, so one of this name stands for an empty folder. No judge sees it."""

_MAX_NAME = 120
"""In bytes."""


class Seat(Model):
    name: str
    out: bool = False


class Game(Model):
    """`game.json`."""

    turn: int
    """0 makes the game."""
    seed: str | None = None
    settings: dict[str, Setting]
    seats: list[Seat]


@dataclass(frozen=True)
class Folder:
    scratch: Path

    @property
    def path(self) -> Path:
        """Where the judge starts."""
        return self.scratch / "game"

    @property
    def temporary(self) -> Path:
        return self.scratch / "tmp"

    def state_file(self, name: str) -> Path:
        """Where to write the file that `Leavings.state` had under this name."""
        if {"", ".", ".."} & set(name.split("/")):
            raise ValueError(f"{name!r} is no name of a file in state/")
        return _with_its_folder(self.path / "state" / name)

    def orders_file(self, seat: int, name: str = TEXT_ORDERS) -> Path:
        """Where to write what a seat sent."""
        return _with_its_folder(self.path / "orders" / str(seat) / safe_name(name))

    def lay_out(self, game: Game, *, with_state: bool) -> None:
        if not with_state:
            shutil.rmtree(self.path / "state", ignore_errors=True)
        reports = [f"reports/{reader}" for reader in (*range(len(game.seats)), "all")]
        for name in ("orders", *reports, *["state"] * with_state):
            (self.path / name).mkdir(parents=True, exist_ok=True)
        for mark in list(self.path.glob(f"state/**/{EMPTY_FOLDER}")):
            mark.unlink()
        self.temporary.mkdir()
        (self.path / "game.json").write_text(game.model_dump_json(exclude_none=True), "utf-8")


@asynccontextmanager
async def fresh_folder() -> AsyncIterator[Folder]:
    """For one run. It is removed afterwards, with all that the judge left."""
    scratch = Path(tempfile.mkdtemp(prefix="turnpost-judge-"))
    try:
        yield Folder(scratch)
    finally:
        await asyncio.shield(asyncio.to_thread(warden.remove, scratch))


def safe_name(name: str) -> str:
    """A stranger's name for a file, which no careless script takes for a path or an option."""
    name = re.sub(r"[^\w.+-]", "_", re.split(r"[/\\]", name)[-1]).lstrip(".+-")
    if len(name.encode()) > _MAX_NAME:
        ending = name[-10:]
        name = name.encode()[: _MAX_NAME - len(ending.encode())].decode(errors="ignore") + ending
    return name or "orders"


def _with_its_folder(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
