"""A million stored games against 100,000. It runs only when it is named.

It is `stored` with ten times as many games on each side.
"""

from bench.cases import stored
from bench.rig.figures import Figure
from bench.rig.stage import Stage


async def measure(stage: Stage) -> list[Figure]:
    return await stored.against_a_tenth(stage, 1_000_000, at_most=1.3)
