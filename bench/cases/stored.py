"""100,000 stored games against 10,000.

Two databases are filled in SQL with copies of real two-turn games, their sent mail included. Six in
seven are finished, each player has 20, and none is rated or in a competition. Games and players are
picked at random, one request at a time. A commit is half of a whole turn. An idle pass calls each
of the worker's jobs once, except the hourly ones.
"""

import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from statistics import median

from pydantic import SecretStr

from bench.rig import load
from bench.rig.cloning import GAMES_EACH, clone
from bench.rig.figures import Figure, interleave, ratio
from bench.rig.league import League, open_league
from bench.rig.side import Match
from bench.rig.stage import Stage
from turnpost import worker
from turnpost.service.common.server import Server
from turnpost.settings import Settings

FINISHED_TO_ONE = 6
"""Finished games for each that is being played."""


@dataclass
class Stocked:
    """Each method gives a median in milliseconds."""

    league: League
    stage: Stage
    playing: list[Match]

    def _sample(self) -> list[Match]:
        return random.sample(self.playing, self.stage.size(100, 10))

    async def commit(self) -> float:
        """Half of a turn, so that the commit which resolves it counts too."""
        matches = self._sample()
        times = (await self.league.play(matches, in_flight=1)).latencies
        await self.league.verify(matches)
        return 1000 * median(map(sum, zip(times[::2], times[1::2], strict=True))) / 2

    async def my_games(self) -> float:
        tokens = [match.tokens[0] for match in self._sample()]
        listed = await self.league.call("GET", "/games", token=tokens[0])
        if len(listed["items"]) != GAMES_EACH:
            raise load.Failed(f"a player has {len(listed['items'])} games, not {GAMES_EACH}")
        lane = [load.request("GET", "/api/v1/games", token) for token in tokens]
        return 1000 * median((await load.drive(self.league.port, [lane])).latencies)

    async def idle_pass(self) -> float:
        """The worker's own jobs, called in this process. The hourly ones are no part of a pass."""
        # Not validated, since that would read the environment, which may name a real mailbox.
        url = SecretStr(self.league.url)
        server = Server(Settings.model_construct(database_url=url, data_dir=self.stage.folder))
        # The time since the last worker ran is no outage.
        await self.league.sql.execute("UPDATE server SET alive_at = now()")
        times = []
        jobs = [job for job in worker.loops(server) if job.idle_seconds < 60]
        try:
            for _ in range(self.stage.size(100, 10)):
                started = time.perf_counter()
                if any([await job.do_next() for job in jobs]):
                    raise load.Failed("the worker wasn't idle")
                times.append(time.perf_counter() - started)
        finally:
            await server.close()
        return 1000 * median(times)


@asynccontextmanager
async def _stocked(stage: Stage, games: int) -> AsyncIterator[Stocked]:
    async with open_league(stage, "stored") as league:
        playing, finished = await league.start_games(2)
        with league.worker():
            for _ in range(2):
                await league.mail_sent()
                await league.play([playing, finished])
            await league.mail_sent()
            await league.call("POST", f"/games/{finished.id}/surrender", token=finished.tokens[0])
            await league.mail_sent()
        copies = await clone(league, [playing, *[finished] * FINISHED_TO_ONE], games)
        yield Stocked(league, stage, copies[:: FINISHED_TO_ONE + 1])


async def measure(stage: Stage) -> list[Figure]:
    return await against_a_tenth(stage, 100_000, at_most=1.2)


async def against_a_tenth(stage: Stage, games: int, at_most: float) -> list[Figure]:
    games, figures = stage.size(games, 2500), []
    # The idle pass comes first, since commits queue mail.
    costs = {
        "an idle worker pass": Stocked.idle_pass,
        "my games": Stocked.my_games,
        "a commit": Stocked.commit,
    }
    async with _stocked(stage, games) as many, _stocked(stage, games // 10) as few:
        for name, cost in costs.items():
            pairs = await interleave(stage.rounds, partial(cost, many), partial(cost, few))
            title = f"{name}, {games:,} / {games // 10:,} games"
            figures.append(ratio(title, pairs, "ms", at_most=at_most))
    return figures
