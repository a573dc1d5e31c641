"""A run: play under faults, let the server settle unaided, then check everything."""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count

from sqlalchemy import func, select

from tests.harness.processes import until
from tests.soak import audit, cups, patches, players
from tests.soak.client import Client, GaveUp
from tests.soak.faults import CLIENTS, DATABASE, KILLS, MAIL, Faults
from tests.soak.ledger import Ledger
from tests.soak.stage import open_stage
from turnpost.service.common import alerts
from turnpost.service.inbox import imap_poller
from turnpost.store import tables
from turnpost.store.database import Database

MAX_SECONDS = 4 * 3600


@dataclass(frozen=True)
class Lane:
    faults: Sequence
    """Dealt like a pack of cards: all in a shuffled order, then all again."""
    receipts_between: int
    """Pacing by play, not by the clock, makes a run mean the same on a slow machine."""


@dataclass(frozen=True)
class Plan:
    lanes: Sequence[Lane]
    kills: int = 0
    """A run goes on until it has this many, and every lane has dealt all its faults."""
    seed: int = 1
    tables: int = 12
    cups: int = 2
    """Competitions at a time."""
    kinds: Sequence = tuple(players.KINDS)
    patches: Sequence = (patches.early_retry_after_bounce,)
    full_disk: bool = False
    longest_fault: float = 40
    patience: float = 330
    """Seconds with no progress before giving up. Mail may wait five minutes after an outage."""


LONG = Plan(
    [
        Lane([*KILLS * 25, Faults.kill_all], 3),
        Lane([*DATABASE * 2, *[Faults.cut_commits] * 6, Faults.hang_database], 15),
        Lane(CLIENTS, 5),
        Lane(MAIL, 50),
    ],
    kills=200,
)
SHORT = Plan(
    [
        Lane(KILLS, 4),
        Lane([*DATABASE, Faults.hang_database], 4),
        Lane(CLIENTS, 4),
        Lane(MAIL, 8),
    ],
    kills=6,
    tables=len(players.KINDS),
    cups=1,
    patches=[patches.short_waits, patches.early_retry_after_bounce],
    longest_fault=5,
    patience=120,
)
FULL_DISK = Plan(
    [Lane([Faults.fill_disk] * 3, 40), Lane([Faults.kill], 8), Lane(CLIENTS, 8), Lane(MAIL, 60)],
    kills=30,
    full_disk=True,
    longest_fault=5,
)


async def soak(plan, folder):
    """The ledger of a run. Only the processes' logs are left, in `folder`."""
    ledger = Ledger()
    async with (
        asyncio.timeout(MAX_SECONDS),
        open_stage(folder, ledger, plan.patches, full_disk=plan.full_disk) as stage,
        _closing(Client([line.port for line in stage.client_lines], ledger)) as client,
        _closing(Database(stage.database_url)) as database,
    ):
        await _Run(plan, stage, players.League(client, ledger, plan.seed), database).play()
        await audit.check(stage, client, database)
    return ledger


@asynccontextmanager
async def _closing(thing):
    try:
        yield thing
    finally:
        await thing.close()


class _Run:
    def __init__(self, plan, stage, league, database):
        self._plan, self._stage, self._league, self._database = plan, stage, league, database
        self._ledger = stage.ledger
        self._lanes_undealt = len(plan.lanes)
        self._calm = False
        self._playing = []
        self._cup_numbers = count()

    async def play(self):
        await self._league.enrol()
        async with asyncio.TaskGroup() as self._tasks:
            for _ in range(self._plan.tables):
                self._spawn(self._keep_a_table_busy(self._league.table(self._plan.kinds)))
            for _ in range(self._plan.cups):
                self._spawn(self._keep_a_cup_going())
            async with asyncio.TaskGroup() as lanes:
                for number, lane in enumerate(self._plan.lanes):
                    lanes.create_task(self._strike(number, lane))
            self._calm = True
            await self._settle()
            for task in self._playing:
                task.cancel()

    def _spawn(self, playing):
        async def watched():
            try:
                await playing
            except GaveUp as error:
                self._ledger.find("answers", str(error))

        self._playing.append(self._tasks.create_task(watched()))

    async def _keep_a_table_busy(self, table):
        while table:
            await table.start()
            await table.play()
            table = None if self._calm else self._league.table(self._plan.kinds)

    async def _keep_a_cup_going(self):
        while True:
            cup = cups.Cup(self._league, next(self._cup_numbers))
            await cup.start()
            await cup.play()
            if self._calm:
                return

    async def _start_a_clock(self, meanwhile=None):
        """So that a deadline falls within the outage to come."""
        table = self._league.table(players.SLEEPERS)
        await table.start()
        self._spawn(table.play())
        if meanwhile:
            self._spawn(meanwhile(table))

    async def _strike(self, number, lane):
        dice = random.Random(f"{self._plan.seed}/{number}")
        faults = Faults(
            self._stage, self._league.client, dice, self._start_a_clock, self._plan.longest_fault
        )
        for deal in count():
            for fault in dice.sample(lane.faults, len(lane.faults)):
                await self._let_play(lane.receipts_between)
                if self._has_had_enough():
                    return
                await fault(faults)
            self._lanes_undealt -= deal == 0

    async def _let_play(self, receipts):
        """For that many receipts, or a second for each if the games are held up."""
        wanted = self._ledger.count["receipts"] + receipts

        async def have_come():
            return self._ledger.count["receipts"] >= wanted or self._has_had_enough()

        with suppress(AssertionError):
            await until(have_come, receipts)

    def _has_had_enough(self):
        return not self._lanes_undealt and self._ledger.count["kills"] >= self._plan.kills

    async def _settle(self):
        """Until every game is over and the outbox is empty, or nothing moves any more."""
        queued = select(func.count()).where(tables.outbox.c.due_at.is_not(None))
        about_mail = tables.alerts.c.subject.in_([alerts.QUEUE, imap_poller.ALERT])
        last, changed_at = None, time.monotonic()
        while time.monotonic() - max(changed_at, self._league.moved_at) < self._plan.patience:
            over = all(task.done() for task in self._playing)
            async with self._database.read() as connection:
                waiting = await connection.scalar(queued)
                # These end with the first heartbeat or poll after the trouble.
                waiting += await connection.scalar(select(func.count()).where(about_mail))
            if over and not waiting:
                return
            if waiting != last:
                last, changed_at = waiting, time.monotonic()
            await asyncio.sleep(0.25)
