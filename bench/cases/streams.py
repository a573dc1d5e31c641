# mypy: allow-untyped-calls
"""A server on SQLite with 5,000 idle event streams, against one with none.

Each server has its worker, and the streams are on 1,250 games. CPU time is read over 30 seconds.
Then each server plays whole turns of one game, one request at a time.
"""

import asyncio
import resource
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from typing import Any

import httpx
import psutil

from bench.rig import load
from bench.rig.figures import Figure, interleave, ratio
from bench.rig.league import megabytes
from bench.rig.load import HOST, Failed
from bench.rig.stage import Stage, until
from tests.harness.club import FACE_OFF, HOLD, Caller
from tests.harness.processes import ADMIN_TOKEN, Process
from turnpost.service.games.change_feed import HEARTBEAT_SECONDS, MAX_PER_PLAYER

STREAMS_A_SEAT = 2
GAMES_A_PAIR = MAX_PER_PLAYER // STREAMS_A_SEAT
TURNS = 10


@dataclass
class Club:
    process: Process
    games: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each one's path, and its seats' tokens."""
    played: int = 0

    def sql(self, statement: str) -> Any:
        path = self.process.folder / "data" / "turnpost.db"
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()

    async def move(self) -> float:
        """Milliseconds for a commit, in whole turns of the first game."""
        (path, tokens), first = self.games[0], self.played + 1
        self.played += TURNS
        commits = [
            load.request("PUT", f"{path}/steps/{step}/orders", token, orders.encode(), "text/plain")
            for step in range(first, first + TURNS)
            for token, orders in zip(tokens, HOLD.values(), strict=True)
        ]
        run = await load.drive(self.process.port, [commits])
        queued = "SELECT id FROM outbox WHERE due_at IS NOT NULL"
        await until("the mail to go out", lambda: asyncio.to_thread(lambda: not self.sql(queued)))
        return 1000 / run.rate


async def measure(stage: Stage) -> list[Figure]:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    async with AsyncExitStack() as exits:
        watched = await exits.enter_async_context(_club(stage, "watched", stage.size(125, 1)))
        alone = await exits.enter_async_context(_club(stage, "alone", 1))
        before = megabytes(watched.process, "VmRSS")
        streams = [
            await _listen(exits, watched.process.port, path, token)
            for path, tokens in watched.games
            for token in tokens * STREAMS_A_SEAT
        ]
        each = (megabytes(watched.process, "VmRSS") - before) * 1024 / len(streams)
        seconds = stage.size(2, 1) * HEARTBEAT_SECONDS
        busy, idle = await asyncio.gather(*(_load(one, seconds) for one in (watched, alone)))
        moves = await interleave(stage.rounds, watched.move, alone.move)
        for stream in streams:
            await asyncio.wait_for(stream.readuntil(b"\r\n:\n\n"), HEARTBEAT_SECONDS)
    name = f"{len(streams):,} streams"
    return [
        Figure(f"% of a core, idle with {name}", busy, f"{idle:.1f} with none", at_most=5),
        ratio(f"a commit with {name} / with none", moves, "ms", at_most=2),
        Figure("KB of memory for a stream", each),
    ]


@asynccontextmanager
async def _club(stage: Stage, name: str, pairs: int) -> AsyncIterator[Club]:
    """Its games are made with no worker, and the mail that tells of them is dropped."""
    folder = stage.folder / name
    folder.mkdir()
    club = Club(Process(folder))
    with Process(folder, "--no-worker") as maker:
        async with httpx.AsyncClient(base_url=maker.url, timeout=60, trust_env=False) as http:
            for pair in range(pairs):
                club.games += await _games_of_pair(Caller(http, ADMIN_TOKEN), pair)
    club.sql("DELETE FROM outbox")
    with club.process:
        yield club


async def _games_of_pair(admin: Caller, pair: int) -> list[tuple[str, list[str]]]:
    seats = [{"name": name, "email": f"{name}{pair}@bench.test"} for name in HOLD]
    tokens = [(await admin.post("/admin/players", seat))["token"] for seat in seats]
    new = {"name": "Watched", "rules": "conquest", "seats": seats, "options": FACE_OFF}
    new |= {"clock": {"limit": "P3D", "on_timeout": "skip"}}
    made = [await admin.post("/games", {**new, "seated": True}) for _ in range(GAMES_A_PAIR)]
    return [(f"/api/v1/games/{game['id']}", tokens) for game in made]


async def _listen(exits: AsyncExitStack, port: int, path: str, token: str) -> asyncio.StreamReader:
    reader, writer = await asyncio.open_connection(HOST, port)
    exits.callback(writer.close)
    writer.write(load.request("GET", f"{path}/events", token))
    if b" 200 " not in (status := await reader.readline()):
        raise Failed(f"a stream gave {status!r}")
    await reader.readuntil(b"event: game")
    return reader


async def _load(club: Club, seconds: float) -> float:
    """In percent of a core."""
    assert club.process.popen is not None
    times = psutil.Process(club.process.popen.pid).cpu_times
    used, started = sum(times()[:2]), time.monotonic()
    await asyncio.sleep(seconds)
    return float(100 * (sum(times()[:2]) - used) / (time.monotonic() - started))
