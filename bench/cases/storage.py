"""The bytes that a 1v1 turn adds to the database, its sent mail included.

32 games play 8 turns with all their mail sent. Every table and index counts, after a plain VACUUM.
"""

from bench.rig.figures import Figure
from bench.rig.league import League, open_league
from bench.rig.side import Match
from bench.rig.stage import Stage

_SIZES = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"


async def measure(stage: Stage) -> list[Figure]:
    games, turns = stage.size(32, 4), stage.size(8, 2)
    async with open_league(stage, "storage", worker=True) as league:
        matches = await league.start_games(games)
        before = await _sizes_after(league, matches, stage.size(2, 1))
        after = await _sizes_after(league, matches, turns)
        await league.verify(matches)
    grown = {table: (size - before[table]) / (games * turns) for table, size in after.items()}
    largest = sorted(filter(grown.__getitem__, grown), key=grown.__getitem__, reverse=True)
    detail = "bytes: " + ", ".join(f"{table} {grown[table]:,.0f}" for table in largest)
    return [Figure("KB stored for a 1v1 turn", sum(grown.values()) / 1000, detail, at_most=10)]


async def _sizes_after(league: League, matches: list[Match], turns: int) -> dict[str, int]:
    for _ in range(turns):
        # A mail that the next turn overtakes is dropped, and would store less.
        await league.mail_sent()
        await league.play(matches)
    await league.mail_sent()
    await league.sql.execute("VACUUM")
    return dict(await league.sql.fetch(_SIZES))
