"""A scratch game that needs no server, with which an admin tries a judge."""

import secrets
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from turnpost.judges import running
from turnpost.judges.definition import Judge, Setting
from turnpost.judges.folder import Folder, Game, Seat, fresh_folder
from turnpost.judges.leavings import Leavings
from turnpost.judges.running import Verdict

Sent = tuple[str, bytes]
"""A file of orders: its name and its contents."""


@dataclass
class Rehearsal:
    judge: Judge
    names: list[str]
    settings: dict[str, Setting]
    keep: Path
    """Gets a folder for each turn, with the `state/` and each seat's `reports/N/`."""
    hidden: list[Path] = field(default_factory=list)
    turn: int = 0
    out: set[int] = field(default_factory=set)

    async def play(self, orders: Mapping[int, Sent]) -> Leavings:
        """The first call makes the game. The files are then in `folder_of` that turn."""
        async with fresh_folder() as folder:
            self._fill(folder, orders)
            left = await running.play(self.judge, folder, self._game(), hidden=self.hidden)
            places = {f"reports/{seat}": files for seat, files in enumerate(left.reports)}
            for place, files in {"state": left.state, **places}.items():
                kept = self.folder_of(self.turn) / place
                kept.mkdir(parents=True)
                for name, file in files.items():
                    (kept / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file.path, kept / name)
        self.turn += 1
        self.out.update(left.result.out)
        return left

    async def check(self, seat: int, sent: Sent) -> Verdict:
        async with fresh_folder() as folder:
            self._fill(folder, {seat: sent})
            return await running.check(self.judge, folder, self._game(), hidden=self.hidden)

    def folder_of(self, turn: int) -> Path:
        return self.keep / str(turn)

    def _fill(self, folder: Folder, orders: Mapping[int, Sent]) -> None:
        if self.turn:
            shutil.copytree(self.folder_of(self.turn - 1) / "state", folder.path / "state")
        for seat, (name, data) in orders.items():
            folder.orders_file(seat, name).write_bytes(data)

    def _game(self) -> Game:
        seats = [Seat(name=name, out=seat in self.out) for seat, name in enumerate(self.names)]
        return Game(turn=self.turn, seed=secrets.token_hex(32), settings=self.settings, seats=seats)
