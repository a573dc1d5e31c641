"""Where a rule set's code runs: in a thread or in the pool, and never under a game's lock.

An outside program runs in `judging/runs.py`.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import inf
from typing import Any, TypeVar

from turnpost.service.common import Server
from turnpost.service.games import jobs, materials, pool, positions
from turnpost.store.game import Game

T = TypeVar("T")

PATIENCE = 0.002
"""Seconds for which the event loop stands still. Passing the GIL to and fro costs a quick step
more than the step itself, and a slow one holds the others up for no longer than this."""

_THREADS = ThreadPoolExecutor(32, "rules")


async def run(
    server: Server, game: Game, work: Callable[..., T], *arguments: Any, size: float = inf
) -> T:
    """One of `jobs`, with the game's rules: in place if `size` is small, else in the pool."""
    rule_set, stored = positions.rule_set_of(game), await materials.of_game(server, game)
    material = stored.text if stored else ""
    if size + len(material) < rule_set.quick_below:
        rules = await positions.rules_of(server, game)
        return await in_place(server, work, rules, *arguments)
    data = jobs.RulesData(rule_set, game.options, game.seat_infos, material)
    result: T = await pool.run(server, jobs.with_rules, data, work, *arguments)
    return result


async def in_place(server: Server, work: Callable[..., T], *arguments: Any) -> T:
    """In a thread: for quick jobs, and for what only looks, such as a view or a list's check."""
    running = _THREADS.submit(work, *arguments)
    with suppress(TimeoutError):
        running.exception(PATIENCE)
    if running.done():
        return running.result()
    return await asyncio.wait_for(asyncio.wrap_future(running), server.settings.rules_seconds)
