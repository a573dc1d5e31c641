"""A ladder of 1,000 players is paired, and what that does to other games.

The admin starts the ladder. 1v1 games play with four requests in flight until its 500 games have
started, and alone. No mail is written.
"""

import asyncio
import time
from functools import partial

from bench.rig.figures import Figure, interleave, p99, ratio
from bench.rig.league import League, open_league
from bench.rig.load import Failed, Run
from bench.rig.side import Match
from bench.rig.stage import Stage

OTHERS_IN_FLIGHT = 4
MOST_SECONDS = 300

_GAME = {"rules": "conquest", "clock": {"limit": "P3D", "on_timeout": "boot"}}
_PROGRESS = """
    SELECT count(*), count(*) FILTER (WHERE games.status = 'playing')
    FROM matches LEFT JOIN games ON games.id = game_id WHERE matches.competition_id = $1
"""
# The others' turn mail would otherwise take most of the machine, on both sides of the ratio.
_NO_MAIL = "UPDATE players SET unsubscribed = true"


async def measure(stage: Stage) -> list[Figure]:
    size, shares, seconds = stage.size(1000, 30), list[float](), list[float]()
    async with open_league(stage, None, worker=True) as league:
        others = await league.start_games(stage.size(32, 8))
        entrants = [await _member(league, number) for number in range(size)]
        await league.sql.execute(_NO_MAIL)

        async def meanwhile() -> Run:
            run, paired, took = await _start_a_ladder(league, entrants, others)
            shares.append(2 * paired / size)
            seconds.append(took)
            return run

        alone = partial(league.play, others, stage.size(6, 1), OTHERS_IN_FLIGHT)
        beside = await interleave(stage.size(3, 1), meanwhile, alone)
        await league.verify(others)
    tails = [(1000 * p99(a.latencies), 1000 * p99(b.latencies)) for a, b in beside]
    worst = [(1000 * max(a.latencies), 1000 * max(b.latencies)) for a, b in beside]
    return [
        Figure("share of the players paired by the first pass", min(shares), at_least=1),
        Figure("seconds until all their games have started", max(seconds)),
        ratio("other games' p99, meanwhile / alone", tails, "ms", at_most=2),
        ratio("other games' slowest answer, meanwhile / alone", worst, "ms"),
    ]


async def _member(league: League, number: int) -> str:
    new = {"name": f"Climber {number}", "email": f"climber{number}@bench.test"}
    return str((await league.call("POST", "/admin/players", new))["id"])


async def _start_a_ladder(
    league: League, entrants: list[str], others: list[Match]
) -> tuple[Run, int, float]:
    """The others' commits meanwhile, how many matches were first seen stored, and the seconds."""
    new = {"name": "Ladder", "format": "ladder", "entrants": entrants, "game": _GAME}
    id = (await league.call("POST", "/competitions", new))["id"]
    started, run, first_seen, playing = time.perf_counter(), Run(), 0, 0
    starting = asyncio.create_task(league.call("POST", f"/competitions/{id}/start"))
    try:
        while playing < len(entrants) // 2:
            if time.perf_counter() - started > MOST_SECONDS:
                raise Failed(f"only {playing} games had started after {MOST_SECONDS} s")
            run += await league.play(others, 1, OTHERS_IN_FLIGHT)
            stored, playing = await league.sql.fetchrow(_PROGRESS, id)
            first_seen = first_seen or stored
        seconds = time.perf_counter() - started
        await starting
    finally:
        starting.cancel()
    return run, first_seen, seconds
