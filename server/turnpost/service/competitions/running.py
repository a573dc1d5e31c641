"""Running a competition: storing the matches that follow from its results.

They are worked out with no lock held, and stored only if the competition hasn't changed meanwhile.
Whatever changes it also makes it due again.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, TypeVar

from turnpost.club import formats, ladder
from turnpost.club.formats import Plan
from turnpost.club.matches import Match
from turnpost.service.common import Server
from turnpost.service.competitions import climbers, hold_ups, new_games
from turnpost.service.games import competing, pool, runner
from turnpost.store import competitions, matches, outbox
from turnpost.store.competitions import Competition, Entrant, Status
from turnpost.store.outbox import Channel, Notice

T = TypeVar("T")

LOOP = "competitions"
CLAIM = timedelta(seconds=10)
LOOK_AGAIN = timedelta(hours=1)
"""A pause, a failing judge or a vacation may run its course with no change to the competition."""
ANSWER_WITHIN = 5.0
"""Seconds that an answer waits for the games that it brought about."""
QUICK_BELOW = 24
"""More entrants are paired in another process, since that takes long enough to delay commits."""


async def advance_next(server: Server) -> bool:
    """For the worker. False if no competition is due."""
    now = server.now()
    if id := await competitions.claim(server.db, now, now + CLAIM):
        await advance(server, id)
    return id is not None


async def catch_up_briefly(server: Server, id: str) -> None:
    """The worker does what takes longer, and makes up for whatever goes wrong here."""

    async def catch_up() -> None:
        await advance(server, id)
        while time.monotonic() < until and await matches.any_about_to_start(server.db, id):
            if not await new_games.make_next(server, id):
                await asyncio.sleep(0.05)  # The worker has made it, and is setting it up.

    until = time.monotonic() + ANSWER_WITHIN
    await asyncio.wait([server.spawn(catch_up())], timeout=ANSWER_WITHIN)


async def advance(server: Server, id: str) -> None:
    await hold_ups.clear(server, id)
    async with server.db.read() as connection:
        competition = await competitions.get(connection, id)
        if competition is None or competition.due_at is None:
            return
        entrants = await competitions.entrants(connection, id)
    pair = _pair_ladder if competition.is_ladder else _pair
    plan = await pair(server, competition, entrants)
    # Somebody may have withdrawn since the hold-ups were cleared.
    is_pressing = bool(await hold_ups.forfeits(server, id))
    await _store(server, competition, entrants, plan, is_pressing)


async def _pair(server: Server, competition: Competition, entrants: Sequence[Entrant]) -> Plan:
    async with server.db.read() as connection:
        history = competing.history(
            competition, entrants, await matches.every(connection, competition.id)
        )
    is_heavy = competition.format == "swiss" and not history.is_waiting
    return await _run(server, len(entrants) * is_heavy, formats.plan, competition.format, history)


async def _pair_ladder(
    server: Server, competition: Competition, entrants: Sequence[Entrant]
) -> Plan:
    async with server.db.read() as connection:
        available, met = await climbers.available(connection, competition, entrants, server.now())
        earlier = await matches.count(connection, competition.id)
    pairs = await _run(server, len(available), ladder.pair, available, met)
    new = [Match(f"game {number}", 1, pair) for number, pair in enumerate(pairs, earlier + 1)]
    return Plan(new, taken_back=[], is_over=False)


async def _run(server: Server, size: int, work: Callable[..., T], *arguments: Any) -> T:
    return await (runner.in_place if size < QUICK_BELOW else pool.run)(server, work, *arguments)


async def _store(
    server: Server,
    competition: Competition,
    entrants: Sequence[Entrant],
    plan: Plan,
    is_pressing: bool,
) -> None:
    now = server.now()
    wait = hold_ups.SOON if is_pressing else LOOK_AGAIN
    state: dict[str, Any] = {"status": Status.PLAYING, "due_at": now + wait}
    notices = [new_games.walkover_notice(competition.id, match) for match in plan.new]
    if plan.is_over:
        state = {"status": Status.FINISHED, "due_at": None}
        about = {"competition": competition.id, "again": competition.status == Status.FINISHED}
        notices = [Notice("final_table", one.player_id, data=about) for one in entrants]
    async with server.db.write() as connection:
        if await competitions.change_if_as_read(connection, competition, **state):
            await matches.add(connection, competition.id, plan.new, now)
            await outbox.enqueue(connection, list(filter(None, notices)), now)
    server.wake(new_games.LOOP)
    server.wake(Channel.MAIL)
