"""Whether a server, with its pool, grows over 100,000 commits.

There are 128 games of eight seats, and a large one whose turns go to the pool. After a warm-up, the
resident memory of the server and its children is read 20 times. The median of the last three is set
against that of the first three.
"""

import math
from statistics import median

import psutil

from bench.rig.figures import Figure
from bench.rig.league import League, open_league
from bench.rig.stage import Stage

SEATS = 8
MAX_GROWTH = 1.02


async def measure(stage: Stage) -> list[Figure]:
    games, readings = stage.size(128, 8), stage.size(20, 4)
    turns = math.ceil(stage.size(100_000, 200) / readings / games / SEATS)
    async with open_league(stage, "memory") as league:
        matches = await league.start_games(games, seats=SEATS)
        # Its turns are too large for a thread, so they keep the pool at work.
        large = await league.start_games(1, seats=SEATS, territories=3000, orders=100)
        held = []
        # Caches and pools fill during the first round.
        for _ in range(1 + readings):
            await league.play(matches, turns)
            await league.play(large, stage.size(5, 1))
            held.append(_megabytes(league))
        await league.verify(matches + large)
    first, last = (median(map(sum, some)) for some in (held[1:4], held[-3:]))
    name = f"memory after / before {readings * turns * games * SEATS:,} commits"
    own, *children = (f"{size:.0f}" for size in held[-1])
    return [
        Figure(name, last / first, f"{last:.1f} against {first:.1f} MB", at_most=MAX_GROWTH),
        Figure("MB with the pool", sum(held[-1]), f"{own}, and children of {', '.join(children)}"),
    ]


def _megabytes(league: League) -> list[float]:
    """Resident in the server's process, and in each child."""
    assert league.process.popen is not None
    server = psutil.Process(league.process.popen.pid)
    return [one.memory_info().rss / 2**20 for one in (server, *server.children())]
