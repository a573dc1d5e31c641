"""Turn 300 of a game against turn 10.

A game is copied 60 times when young and 60 times when old. Turns 8 to 12 and 298 to 302 are timed,
one request at a time.
"""

from functools import partial

from bench.rig.cloning import clone
from bench.rig.figures import Figure, interleave, ratio
from bench.rig.league import open_league
from bench.rig.side import Match
from bench.rig.stage import Stage


async def measure(stage: Stage) -> list[Figure]:
    early, late, games = 10, stage.size(300, 30), stage.size(60, 4)
    # So that the middle round plays the very turn.
    before = 2 + stage.rounds // 2
    async with open_league(stage, "age") as league:
        [game] = await league.start_games(1)
        await league.play([game], early - before)
        young = await clone(league, [game], games)
        await league.play([game], late - early)
        old = await clone(league, [game], games, first=1000)

        async def turn(matches: list[Match]) -> float:
            return 1000 * (await league.play(matches, in_flight=1)).seconds / games

        costs = await interleave(stage.rounds, partial(turn, old), partial(turn, young))
        await league.verify(old + young)
    return [ratio(f"turn {late} / turn {early}", costs, "ms", at_most=1.2)]
