# mypy: allow-untyped-calls
"""boardgame.io with bgio-postgres, installed outside the source tree."""

import hashlib
import json
import os
import shutil
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx

from bench.rig.load import HOST, Failed
from bench.rig.script import BASE_INCOME, BONUS_VALUE, GARRISON, Grid, Script
from bench.rig.side import Match, Side
from bench.rig.stage import CACHE, Stage, until
from tests.harness.processes import free_port

SOURCE = Path(__file__).parent.parent / "peer"


class Peer(Side):
    def __init__(self, port: int, http: httpx.AsyncClient, sql: Any) -> None:
        self.port, self.http, self.sql = port, http, sql

    async def start_game(self, script: Script) -> Match:
        start = {"owners": script.owners, "armies": [GARRISON] * script.grid.size}
        made = await self._lobby("create", numPlayers=2, setupData=start)
        joins = [
            await self._lobby(f"{made['matchID']}/join", playerID=seat, playerName=f"Seat {seat}")
            for seat in "01"
        ]
        return Match(made["matchID"], [join["playerCredentials"] for join in joins], script)

    async def _lobby(self, path: str, **body: Any) -> Any:
        return (await self.http.post(f"/games/duel/{path}", json=body)).raise_for_status().json()

    def orders_path(self, match: Match, turn: int, seat: int) -> str:
        return f"/commit/{match.id}/{seat}/{turn}"

    async def verify(self, matches: Sequence[Match]) -> None:
        query = """SELECT state -> 'G', json_array_length(log) FROM "Games" WHERE id = $1"""
        for match in matches:
            state, moves = await self.sql.fetchrow(query, match.id)
            if moves != 2 * match.played:
                raise Failed(f"the peer stored {moves} of a game's {2 * match.played} commits")
            if json.loads(state)["armies"] != match.script.armies_after(match.played):
                raise Failed("the peer's armies aren't those that the orders lead to")


def install() -> Path:
    """Gives `node_modules`. Each change of package.json gets a folder of its own."""
    if not (shutil.which("node") and shutil.which("npm")):
        raise Failed("the peer needs node and npm")
    package = (SOURCE / "package.json").read_bytes()
    folder = CACHE / hashlib.sha256(package).hexdigest()[:12]
    if not (folder / "installed").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_bytes(package)
        command = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(command, cwd=folder, check=True, timeout=600)
        (folder / "installed").touch()
    return folder / "node_modules"


@asynccontextmanager
async def open_peer(stage: Stage, grid: Grid) -> AsyncIterator[Peer]:
    environment = os.environ | {"NODE_PATH": str(install()), "NODE_ENV": "production"}
    bonuses = [{"territories": members, "value": BONUS_VALUE} for members in grid.bonuses]
    board = {"neighbours": grid.neighbours, "bonuses": bonuses, "base_income": BASE_INCOME}
    map_file, port = stage.folder / "peer-map.json", free_port()
    map_file.write_text(json.dumps(board))
    http = httpx.AsyncClient(base_url=f"http://{HOST}:{port}", timeout=60, trust_env=False)

    async def listening() -> bool:
        if node.poll() is not None:
            raise Failed("the peer stopped as it started")
        try:
            return (await http.get("/games")).is_success
        except httpx.TransportError:
            return False

    async with http, stage.database() as (url, sql):
        command = ["node", str(SOURCE / "server.js"), str(port), url, str(map_file)]
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as node:
            try:
                await until("the peer to start", listening)
                yield Peer(port, http, sql)
            finally:
                node.kill()
