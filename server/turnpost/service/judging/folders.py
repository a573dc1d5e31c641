"""What a judge is given of a game, for a turn and for a check alike."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import IO, Any

from turnpost import judges
from turnpost.engine import FileOrder, JudgedRules, TextOrder
from turnpost.service.common import Server
from turnpost.service.common.scratch import needing_room
from turnpost.service.games import files, positions
from turnpost.service.judging import storage
from turnpost.store import game_files
from turnpost.store.game import Game

MAX_OUTPUT = 8000
"""Characters from the end of a judge's output, for the admin."""

FAULTS = judges.Failed, judges.BadJudge


@asynccontextmanager
async def fresh() -> AsyncIterator[judges.Folder]:
    with needing_room():
        async with judges.fresh_folder() as folder:
            yield folder


async def judge_of(server: Server, rules: JudgedRules[Any, Any]) -> judges.Judge:
    return await asyncio.to_thread(judges.find, server.settings.judges_folder, rules.options.judge)


def facts(game: Game, rules: JudgedRules[Any, Any], seed: str | None = None) -> judges.Game:
    return judges.Game(
        turn=game.phase.turn if game.phase else 0,
        seed=seed,
        settings=rules.options.settings,
        seats=[judges.Seat(name=seat.name, out=seat.out) for seat in game.seats],
    )


async def add_state(
    server: Server, game: Game, rules: JudgedRules[Any, Any], folder: judges.Folder
) -> None:
    ruling = rules.ruling((await positions.latest(server, game)).state)
    await storage.unpack_state(server, game, ruling, folder)


async def add_orders(
    server: Server,
    game: Game,
    folder: judges.Folder,
    seat: int,
    order: TextOrder | FileOrder,
    upload: IO[bytes] | None = None,
) -> None:
    """`upload` has the bytes of a file that isn't stored yet."""
    if isinstance(order, TextOrder):
        await asyncio.to_thread(folder.orders_file(seat).write_bytes, order.text.encode())
    elif upload:
        upload.seek(0)
        with folder.orders_file(seat, order.name).open("wb") as target:
            await asyncio.to_thread(shutil.copyfileobj, upload, target)
    elif file_id := await game_files.id_of(server.db, game.id, order.digest):
        source = files.chunks(server, file_id, order.size)
        await storage.write(source, folder.orders_file(seat, order.name))
    else:
        raise storage.FileLost


def output_of(error: Exception) -> str:
    """To end an alert with."""
    output = error.output if isinstance(error, judges.Failed) else ""
    return f"\n\nIts output:\n{printable(output[-MAX_OUTPUT:])}" if output else ""


def printable(output: str) -> str:
    """A judge may echo what a player sent, which must not steer a terminal."""
    text = "\n".join(output.splitlines())
    return "".join(c if c.isprintable() or c in "\n\t" else " " for c in text)
