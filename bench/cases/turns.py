"""Whole turns over HTTP, against boardgame.io.

96 games, with 32 requests in flight. Turns 21 to 40 are timed, four to a round.
"""

from functools import partial

from bench.rig.figures import Figure, interleave, p99, ratio
from bench.rig.league import open_league
from bench.rig.peer import open_peer
from bench.rig.script import Grid
from bench.rig.stage import Stage


async def measure(stage: Stage) -> list[Figure]:
    turns = stage.size(4, 1)
    async with open_peer(stage, Grid(130)) as peer, open_league(stage, "turns") as league:
        ours = await league.start_games(stage.size(96, 32))
        theirs = [await peer.start_game(match.script) for match in ours]
        # With the round that warms up, every game is 20 turns old when the timing starts.
        for side, matches in ((league, ours), (peer, theirs)):
            await side.play(matches, stage.size(20 - turns, 1))
            await side.sql.execute("VACUUM ANALYZE")
        runs = await interleave(
            stage.rounds, partial(league.play, ours, turns), partial(peer.play, theirs, turns)
        )
        await league.verify(ours)
        await peer.verify(theirs)
    rates = [(a.rate, b.rate) for a, b in runs]
    tails = [(1000 * p99(a.latencies), 1000 * p99(b.latencies)) for a, b in runs]
    return [
        ratio("commits a second, Turnpost / boardgame.io", rates, "a second", at_least=2),
        ratio("p99, Turnpost / boardgame.io", tails, "ms", at_most=1),
    ]
