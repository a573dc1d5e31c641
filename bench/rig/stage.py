# mypy: allow-untyped-calls
"""What every benchmark is given: a Postgres cluster, a scratch folder and the size of the run."""

import asyncio
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import asyncpg
import platformdirs

from bench.rig.load import Failed
from tests.harness.postgres import Cluster, binaries

CACHE = platformdirs.user_cache_path("turnpost-bench")
"""What Turnpost is compared with is installed here, once."""


@dataclass
class Stage:
    cluster: Cluster
    folder: Path
    quick: bool
    peaks: list[tuple[float, str]] = field(default_factory=list)
    """The most megabytes that each Turnpost process held, and what it was doing."""

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    @property
    def rounds(self) -> int:
        return self.size(5, 1)

    @asynccontextmanager
    async def database(self) -> AsyncIterator[tuple[str, Any]]:
        """An empty one's URL, and a connection to it."""
        url = self.cluster.new_database()
        sql = await asyncpg.connect(url)
        try:
            yield url, sql
        finally:
            sql.terminate()
            self.cluster.drop(url)


@contextmanager
def open_stage(*, quick: bool) -> Iterator[Stage]:
    if binaries() is None:
        raise Failed("the benchmarks need Postgres installed, with initdb and pgbench")
    cluster = Cluster(durable=True)
    try:
        with tempfile.TemporaryDirectory(prefix="turnpost-bench-") as folder:
            yield Stage(cluster.start(), Path(folder), quick)
    finally:
        cluster.remove()


async def until(what: str, done: Callable[[], Awaitable[Any]], gap: float = 0.05) -> None:
    give_up = time.monotonic() + 120
    while not await done():
        if time.monotonic() > give_up:
            raise Failed(f"waited two minutes for {what}")
        await asyncio.sleep(gap)
