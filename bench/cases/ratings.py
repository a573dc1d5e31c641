"""The ratings page with 100,000 results against 10,000.

Two databases have the same 1,000 players, and results between random pairs. Those are stored in
SQL, without their games, and rated by the worker's own function. It times the table's first page,
and the admin's ending of a new rated game.
"""

import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from statistics import median

from pydantic import SecretStr

from bench.rig.figures import Figure, interleave, ratio
from bench.rig.league import League, open_league
from bench.rig.load import Failed
from bench.rig.stage import Stage
from turnpost.http import cookies
from turnpost.service.common.server import Server
from turnpost.service.ratings import counting
from turnpost.settings import Settings
from turnpost.store import players

POOL = "relay"

_COLUMNS = "pool", "number", "seat", "game_id", "player_id", "finished_at", "side", "place"


@dataclass
class Stocked:
    """Each method gives a median in milliseconds."""

    league: League
    stage: Stage
    members: list[players.Player]
    token: str

    async def page(self) -> float:
        url, times = f"{self.league.process.url}/ratings?pool={POOL}", []
        for _ in range(self.stage.size(100, 5)):
            started = time.perf_counter()
            page = await self.league.http.get(
                url, headers={"Cookie": f"turnpost-{cookies.ACCOUNT}={self.token}"}
            )
            times.append(time.perf_counter() - started)
            if page.text.count('<th scope="row">') != 50:
                raise Failed(f"the ratings page gave {page.status_code}, without its 50 players")
        return 1000 * median(times)

    async def end_of_a_game(self) -> float:
        times = []
        for _ in range(self.stage.size(20, 2)):
            seats = [
                {"name": one.name, "email": one.email} for one in random.sample(self.members, 2)
            ]
            new = {"name": "Game", "rules": POOL, "seats": seats, "seated": True, "rated": True}
            game = await self.league.call("POST", "/games", new)
            started = time.perf_counter()
            await self.league.call("POST", f"/admin/games/{game['id']}/end", {"winners": []})
            times.append(time.perf_counter() - started)
        await _require_all_rated(self.league)
        return 1000 * median(times)


async def _require_all_rated(league: League) -> None:
    played = await league.sql.fetchval("SELECT 2 * games_finished FROM server")
    if (rated := await league.sql.fetchval("SELECT sum(games) FROM ratings")) != played:
        raise Failed(f"the ratings count {rated} seats, not {played}")


@asynccontextmanager
async def _stocked(stage: Stage, results: int) -> AsyncIterator[Stocked]:
    """The results are stored in SQL, and rated by the worker's own function."""
    async with open_league(stage, None) as league:
        now, dice, sql = datetime.now(UTC), random.Random(results), league.sql
        members = [
            players.new(f"member{n}@bench.test", f"Member {n}", now)
            for n in range(stage.size(1000, 60))
        ]
        rows = (
            (POOL, number, seat, str(number), member.id, now, seat, seat + 1)
            for number in range(1, results + 1)
            for seat, member in enumerate(dice.sample(members, 2))
        )
        # Not validated, since that would read the environment, which may name a real mailbox.
        url = SecretStr(league.url)
        server = Server(Settings.model_construct(database_url=url, data_dir=stage.folder))
        try:
            async with server.db.write() as connection:
                await players.add_all(connection, members)
            await sql.execute("INSERT INTO pools VALUES ($1, $1, 1)", POOL)
            await sql.copy_records_to_table("rated_seats", records=rows, columns=_COLUMNS)
            await sql.execute("UPDATE server SET games_finished = $1", results)
            await sql.execute("ANALYZE")
            while await counting.catch_up(server):
                pass
        finally:
            await server.close()
        await _require_all_rated(league)
        await sql.execute("VACUUM ANALYZE")
        new = {"name": "Reader", "email": "reader@bench.test"}
        reader = await league.call("POST", "/admin/players", new)
        yield Stocked(league, stage, members, reader["token"])


async def measure(stage: Stage) -> list[Figure]:
    results, figures = stage.size(100_000, 3000), []
    costs = {"the ratings page": Stocked.page, "a rated game's end": Stocked.end_of_a_game}
    async with _stocked(stage, results) as many, _stocked(stage, results // 10) as few:
        for name, cost in costs.items():
            pairs = await interleave(stage.rounds, partial(cost, many), partial(cost, few))
            title = f"{name}, {results:,} / {results // 10:,} results"
            figures.append(ratio(title, pairs, "ms", at_most=1.2))
    return figures
