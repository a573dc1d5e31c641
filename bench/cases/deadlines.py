"""10,000 deadlines that fall at once.

In each game one seat has committed and the other is skipped. A `serve` and a `worker` process
resolve the turns and send both seats their mail, while the first answers up to ten requests a
second. Mails are counted at the sink by Message-ID. The map has 42 territories. It runs once, and
stops after 15 minutes with the share that it reached.
"""

import asyncio
import time
from dataclasses import dataclass, field

from bench.rig import load
from bench.rig.cloning import clone
from bench.rig.figures import Figure, p99
from bench.rig.league import League, megabytes, open_league
from bench.rig.side import Match
from bench.rig.stage import Stage

TERRITORIES = 42
"""As on the classic map. Most of a mail's time goes to its picture."""
ASK_EVERY = 0.1
SLOWEST_ANSWER = 2

_FALL = """
    WITH told AS (UPDATE seats SET notice_step = NULL WHERE game_id = ANY($1))
    UPDATE games SET deadline = now(), timeout_at = now(), due_at = now(), remind_at = NULL,
        seconds_lost = (SELECT seconds_lost FROM server), version = version + 1
    WHERE id = ANY($1)
"""


@dataclass
class Progress:
    due: int
    done: int = 0
    seconds: float = 0

    def note(self, done: int, seconds: float) -> None:
        if not self.finished:
            self.done, self.seconds = done, seconds

    @property
    def finished(self) -> bool:
        return self.done >= self.due

    def figures(self, what: str, verb: str) -> list[Figure]:
        detail = f"{self.done:,} of {self.due:,} in {self.seconds:.1f} s"
        return [
            Figure(f"share of {what} {verb}", self.done / self.due, detail, at_least=1),
            Figure(f"{what} a second", self.done / self.seconds),
        ]


@dataclass
class Probe:
    latencies: list[float] = field(default_factory=list)
    failures: int = 0

    async def ask_for_a_second(self, league: League, match: Match) -> None:
        lane = [load.request("GET", f"/api/v1/games/{match.id}", match.tokens[0])]
        for _ in range(round(1 / ASK_EVERY)):
            started = time.perf_counter()
            try:
                await load.drive(league.port, [lane])
            except load.Failed:
                self.failures += 1
            self.latencies.append(time.perf_counter() - started)
            await asyncio.sleep(ASK_EVERY)

    def figures(self) -> list[Figure]:
        detail = f"p99 {1000 * p99(self.latencies):.0f} ms, of {len(self.latencies):,} requests"
        slowest = max(self.latencies)
        return [
            Figure("requests that failed meanwhile", self.failures, at_most=0),
            Figure("slowest answer meanwhile, seconds", slowest, detail, at_most=SLOWEST_ANSWER),
        ]


async def measure(stage: Stage) -> list[Figure]:
    games, most_seconds = stage.size(10_000, 40), stage.size(900, 60)
    async with open_league(stage, "deadlines", worker=True) as league:
        [game] = await league.start_games(1, territories=TERRITORIES)
        await league.mail_sent()
        await league.play([game])
        await league.mail_sent()
        # One seat has committed, and the other is late.
        await league.play([game], seats=slice(0, 1))
        with league.worker() as second:
            copies = await clone(league, [game], games)
            league.sink.message_ids.clear()
            await league.sql.execute(_FALL, [match.id for match in copies])
            figures = await _watch(league, game, games, most_seconds)
            stage.peaks.append((megabytes(second), "deadlines' worker"))
    return figures


async def _watch(league: League, game: Match, games: int, most_seconds: int) -> list[Figure]:
    turns, mails, probe = Progress(games), Progress(2 * games), Probe()
    started, seconds = time.perf_counter(), 0.0
    while not (turns.finished and mails.finished) and seconds < most_seconds:
        await probe.ask_for_a_second(league, game)
        seconds = time.perf_counter() - started
        if not turns.finished:
            moved_on = "SELECT count(*) FROM games WHERE step = $1"
            turns.note(await league.sql.fetchval(moved_on, game.played + 2), seconds)
        mails.note(len(league.sink.message_ids), seconds)
    return [*turns.figures("turns", "resolved"), *mails.figures("mails", "sent"), *probe.figures()]
