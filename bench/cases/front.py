"""The end of a `front` turn in a large campaign, against one a tenth of its size.

It is the CPU time of the rules alone, in 15 rounds, as in `python -m bench.front_scale`.
"""

from bench import front_scale
from bench.rig.figures import Figure
from bench.rig.stage import Stage


async def measure(stage: Stage) -> list[Figure]:
    units = stage.size(front_scale.UNITS, 400)
    value = front_scale.ratio(units, stage.size(15, 3))
    name = f"the end of a turn, {units:,} / {units // 10:,} units"
    return [Figure(name, value, at_most=front_scale.MAX_RATIO)]
