# mypy: allow-untyped-calls
"""One Turnpost process on a database of its own, with players and games made through its API."""

import asyncio
import json
import re
import sys
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from sqlalchemy.dialects.postgresql.base import PGDialect

from bench.rig.load import HOST, Failed
from bench.rig.script import Grid, Script
from bench.rig.side import Match, Side
from bench.rig.sink import Sink
from bench.rig.stage import Stage, until
from tests.harness.processes import ADMIN_TOKEN, Process
from turnpost.store.columns import Packed

PLAYERS = 48

_STORED = """
    SELECT step,
        (SELECT count(committed_at) FROM order_lists WHERE game_id = $1),
        (SELECT count(*) FROM outbox WHERE game_id = $1 AND kind = 'turn')
    FROM games WHERE id = $1
"""


class League(Side):
    def __init__(
        self, process: Process, http: httpx.AsyncClient, url: str, sql: Any, sink: Sink
    ) -> None:
        self.process, self.http, self.url, self.sql, self.sink = process, http, url, sql, sink
        self.port = process.port
        self._asking = asyncio.Lock()
        self._players: dict[int, Any] = {}

    async def call(self, method: str, path: str, body: Any = None, token: str = ADMIN_TOKEN) -> Any:
        headers = {"Authorization": f"Bearer {token}"}
        answer = await self.http.request(method, path, json=body, headers=headers)
        if not answer.is_success:
            raise Failed(f"{method} {path} gave {answer.status_code}: {answer.text[:300]}")
        return answer.json()

    async def start_games(
        self, count: int, *, seats: int = 2, territories: int = 130, orders: int = 10
    ) -> list[Match]:
        """As in a league, pairings differ, and there is a clock."""
        grid = Grid(territories)
        uploaded = await self.call("POST", "/maps", grid.as_warzone())
        options = {"map": uploaded["id"], **grid.options(seats)}
        matches = []
        for number in range(count):
            places = [number + seat + bool(seat) * (number // PLAYERS) for seat in range(seats)]
            players = [await self._player(place % PLAYERS) for place in places]
            new = {
                "name": f"Game {number}",
                "rules": "conquest",
                "seats": [{"name": one["name"], "email": one["email"]} for one in players],
                "options": options,
                "clock": {"limit": "P3D", "on_timeout": "skip"},
                "seated": True,
            }
            game_id = (await self.call("POST", "/games", new))["id"]
            script = Script(grid, await self._stored(game_id, "owners"), orders)
            matches.append(Match(game_id, [one["token"] for one in players], script))
        return matches

    async def _player(self, number: int) -> Any:
        if number not in self._players:
            new = {"name": f"Player {number}", "email": f"player{number}@bench.test"}
            self._players[number] = await self.call("POST", "/admin/players", new)
        return self._players[number]

    async def _stored(self, game_id: str, part: str) -> Any:
        """From the database, since the server's cache would prove nothing."""
        newest = "SELECT state FROM entries WHERE game_id = $1 ORDER BY step DESC, number DESC"
        packed = await self.sql.fetchval(f"{newest} LIMIT 1", game_id)
        return json.loads(Packed().process_result_value(packed, PGDialect()) or "")[part]

    def orders_path(self, match: Match, turn: int, seat: int) -> str:
        return f"/api/v1/games/{match.id}/steps/{turn}/orders"

    async def lag(self, matches: Sequence[Match]) -> float:
        query = "SELECT count(*) = 0 FROM games WHERE id = ANY($1) AND closed"
        resolved = partial(self._ask, query, [match.id for match in matches])
        started = time.perf_counter()
        if await resolved():
            return 0
        await until("closed steps to resolve", resolved, gap=0.005)
        return time.perf_counter() - started

    async def _ask(self, query: str, *arguments: Any) -> Any:
        """Games that are played side by side share the one connection."""
        async with self._asking:
            return await self.sql.fetchval(query, *arguments)

    async def verify(self, matches: Sequence[Match]) -> None:
        for match in matches:
            stored = await self.sql.fetchrow(_STORED, match.id)
            seats = match.script.seats
            due = match.played + 1, match.played * seats, (match.played + 1) * seats
            if tuple(stored) != due:
                raise Failed(f"a game's step, lists and mails are {tuple(stored)}, not {due}")
            if await self._stored(match.id, "armies") != match.script.armies_after(match.played):
                raise Failed("Turnpost's armies aren't those that the orders lead to")

    @contextmanager
    def worker(self) -> Iterator[Process]:
        """A second process that works for a while."""
        process = Process(self.process.folder, command="worker", **_settings(self.url, self.sink))
        process.launch()
        try:
            yield process
        finally:
            process.kill()

    async def mail_sent(self) -> None:
        query = "SELECT NOT EXISTS (SELECT FROM outbox WHERE due_at IS NOT NULL)"
        await until("the mail to go out", partial(self.sql.fetchval, query))


def megabytes(process: Process, field: str = "VmHWM") -> float:
    """`VmRSS` is what the process holds now, and `VmHWM` the most that it has held."""
    assert process.popen is not None
    status = Path(f"/proc/{process.popen.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024


def _settings(url: str, sink: Sink) -> dict[str, str]:
    addresses = dict.fromkeys(("mail_from", "reply_address"), "turns@bench.test")
    return {"database_url": url, "smtp_url": f"smtp://{HOST}:{sink.port}", **addresses}


@asynccontextmanager
async def open_league(
    stage: Stage, peak_of: str | None, *, worker: bool = False, python: Path = Path(sys.executable)
) -> AsyncIterator[League]:
    """With no worker, mail stays queued. With no `peak_of`, its memory isn't held to the target."""
    sink = Sink()
    with closing(await sink.start()):
        async with stage.database() as (url, sql):
            working = "--worker" if worker else "--no-worker"
            process = Process(stage.folder, working, python=str(python), **_settings(url, sink))
            try:
                process.start()
                api = f"{process.url}/api/v1"
                async with httpx.AsyncClient(base_url=api, timeout=60, trust_env=False) as http:
                    league = League(process, http, url, sql, sink)
                    yield league
                if peak_of:
                    stage.peaks.append((megabytes(process), peak_of))
            except Exception as error:
                error.add_note(f"The server's log ends:\n{process.output[-1500:]}")
                raise
            finally:
                process.kill()
