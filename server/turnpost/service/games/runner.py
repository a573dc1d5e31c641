"""Running rules, which are mostly quick but may be slow, off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 0.002
"""Seconds for which the event loop stands still. Passing the GIL to and fro costs a quick step
more than the step itself, and a slow one holds the others up for no longer than this."""

_THREADS = ThreadPoolExecutor(32, "rules")


async def run(work: Callable[[], T]) -> T:
    running = _THREADS.submit(work)
    if wait([running], PATIENCE).done:
        return running.result()
    return await asyncio.wrap_future(running)
