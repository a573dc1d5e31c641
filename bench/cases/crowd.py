"""A 40-seat turn on 3,000 territories, and what it does to other games.

A turn is all 40 commits, one after another, and the resolution, with 100 orders a seat against 10.
The last commit, which resolves it, is also shown alone. Then 1v1 games play with four requests in
flight, beside the large turn and alone.
"""

import asyncio
from functools import partial

from bench.rig.figures import Figure, interleave, p99, ratio
from bench.rig.league import League, open_league
from bench.rig.load import Run
from bench.rig.side import Match
from bench.rig.stage import Stage

SEATS, TERRITORIES, ORDERS = 40, 3000, 100
OTHERS_IN_FLIGHT = 4


async def measure(stage: Stage) -> list[Figure]:
    async with open_league(stage, None) as league:
        large, small = [
            await league.start_games(
                1, seats=SEATS, territories=TERRITORIES // part, orders=ORDERS // part
            )
            for part in (1, 10)
        ]
        others = await league.start_games(stage.size(32, 8))

        async def alone() -> Run:
            return await league.play(others, stage.size(6, 1), OTHERS_IN_FLIGHT)

        turns = await interleave(
            stage.rounds, partial(league.play, large), partial(league.play, small)
        )
        beside = await interleave(stage.rounds, partial(_meanwhile, league, large, others), alone)
        await league.verify(large + small + others)
    costs = [(1000 * a.seconds, 1000 * b.seconds) for a, b in turns]
    # The 39 earlier commits are much alike at either size, and would hide a slow resolution.
    lasts = [(1000 * a.latencies[-1], 1000 * b.latencies[-1]) for a, b in turns]
    tails = [(1000 * p99(a.latencies), 1000 * p99(b.latencies)) for a, b in beside]
    worst = [(1000 * max(a.latencies), 1000 * max(b.latencies)) for a, b in beside]
    return [
        ratio("a 40-seat turn, 3,000 / 300 territories", costs, "ms", at_most=12),
        ratio("its last commit, which resolves it", lasts, "ms"),
        ratio("other games' p99, meanwhile / alone", tails, "ms", at_most=1.5),
        ratio("other games' slowest answer, meanwhile / alone", worst, "ms"),
    ]


async def _meanwhile(league: League, large: list[Match], others: list[Match]) -> Run:
    """The other games' commits, for as long as the large turn takes."""
    turn, run = asyncio.create_task(league.play(large)), Run()
    try:
        while not turn.done():
            run += await league.play(others, 1, OTHERS_IN_FLIGHT)
        await turn
    finally:
        turn.cancel()
    return run
