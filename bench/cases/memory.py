"""Whether a process grows over 100,000 commits."""

import math
from statistics import median

from bench.rig.figures import Figure
from bench.rig.league import megabytes, open_league
from bench.rig.stage import Stage

SEATS = 8
MAX_GROWTH = 1.02


async def measure(stage: Stage) -> list[Figure]:
    games, readings = stage.size(128, 8), stage.size(20, 4)
    turns = math.ceil(stage.size(100_000, 200) / readings / games / SEATS)
    async with open_league(stage, "memory") as league:
        matches = await league.start_games(games, seats=SEATS)
        # Caches and pools fill first.
        await league.play(matches, turns)
        held = []
        for _ in range(readings):
            await league.play(matches, turns)
            held.append(megabytes(league.process, "VmRSS"))
        await league.verify(matches)
    first, last = median(held[:3]), median(held[-3:])
    name = f"memory after / before {readings * turns * games * SEATS:,} commits"
    return [Figure(name, last / first, f"{last:.1f} against {first:.1f} MB", at_most=MAX_GROWTH)]
