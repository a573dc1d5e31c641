"""Commits that don't close a step, against pgbench running the bare transaction.

384 games, with 32 requests in flight. The first seat's commits are timed, and the second's close
the steps in between. pgbench has 32 clients and prepared statements, on the same tables: it locks a
game, inserts a list of the same size, and updates the game and a seat. Turnpost sends those as one
statement, after another that reads the token and the game.
"""

import asyncio
import re
import subprocess
from itertools import count

from bench.rig.cloning import FIRST_ID, clone
from bench.rig.figures import Figure, interleave, ratio
from bench.rig.league import League, open_league
from bench.rig.load import Failed, Run
from bench.rig.side import IN_FLIGHT
from bench.rig.stage import Stage

# Like the load generator's lanes, each client keeps to games of its own.
TRANSACTION = """\
\\set game {first_id} + :client_id + {clients} * random(0, {games_each} - 1)
\\set step :step + 1
BEGIN;
SELECT version FROM games WHERE id = :game FOR NO KEY UPDATE;
INSERT INTO order_lists (game_id, step, seat, orders, digest, committed_at)
    VALUES (:game, :step, 0, :orders, :digest, now())
    ON CONFLICT (game_id, step, seat) DO UPDATE SET orders = excluded.orders;
UPDATE games SET version = version + 1 WHERE id = :game;
UPDATE seats SET waiting = NOT waiting WHERE game_id = :game AND number = 0;
COMMIT;
"""


async def measure(stage: Stage) -> list[Figure]:
    games, first_steps = IN_FLIGHT * stage.size(12, 1), count(10**6, 10**6)
    script = stage.folder / "commit.sql"
    script.write_text(
        TRANSACTION.format(first_id=FIRST_ID, clients=IN_FLIGHT, games_each=games // IN_FLIGHT)
    )
    async with open_league(stage, "commits") as league:
        matches = await league.start_games(games)
        await league.play(matches)
        await clone(league, matches, games)

        async def turnpost() -> float:
            run = Run()
            for _ in range(stage.size(3, 1)):
                run += await league.play(matches, seats=slice(0, 1))
                await league.play(matches, seats=slice(1, None))
            return run.rate

        async def pgbench() -> float:
            return await _pgbench(stage, league, str(script), next(first_steps))

        rates = await interleave(stage.rounds, turnpost, pgbench)
        await league.verify(matches)
    return [ratio("commits a second, Turnpost / pgbench", rates, "a second", at_least=0.25)]


async def _pgbench(stage: Stage, league: League, script: str, step: int) -> float:
    real = await league.sql.fetchrow("SELECT orders, digest FROM order_lists LIMIT 1")
    command = [
        f"{stage.cluster.bin}/pgbench",
        *("--no-vacuum", "--protocol=prepared", f"--client={IN_FLIGHT}", f"--file={script}"),
        f"--time={stage.size(2, 1)}",
        *(f"--define={name}={value}" for name, value in {**real, "step": step}.items()),
        league.url,
    ]
    done = await asyncio.to_thread(
        subprocess.run, command, capture_output=True, text=True, timeout=60
    )
    if done.returncode:
        raise Failed(f"pgbench failed: {done.stderr[-500:]}")
    counted = int(re.findall(r"actually processed: (\d+)", done.stdout)[0])
    stored = await league.sql.fetchval("SELECT count(*) FROM order_lists WHERE step > $1", step)
    if stored != counted:
        raise Failed(f"pgbench counted {counted} commits, and stored {stored}")
    return float(re.findall(r"tps = ([\d.]+)", done.stdout)[0])
