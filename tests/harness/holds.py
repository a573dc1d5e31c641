"""Forcing an order on a race: hold one piece of work at a chosen point while others go by."""

import asyncio
from contextvars import ContextVar, copy_context
from enum import Enum, auto

import pytest
from sqlalchemy import text

from tests.harness.club import Caller, Club
from tests.harness.processes import until
from turnpost.service.turns import advance, resolve
from turnpost.store.game_writer import GameWriter


class At(Enum):
    WRITE = auto()
    """It has read all that it reads without the game's lock, and is about to lock or save."""
    LOCKED = auto()
    """It has the game's lock, and is about to save."""
    RESULT = auto()
    """Its input is recorded and the rules have played it, but the result isn't stored."""


class Held:
    """Work that stops the first time that it, or a task that it starts, comes to `point`."""

    _current = ContextVar("held", default=None)

    def __init__(self, work, point):
        self.point = point
        self.arrived, self.released = asyncio.Future(), asyncio.Event()
        context = copy_context()
        context.run(self._current.set, self)
        self.task = asyncio.create_task(work, context=context)

    @classmethod
    async def stop_if_held(cls, point):
        held = cls._current.get()
        if held and held.point is point and not held.arrived.done():
            held.arrived.set_result(None)
            await held.released.wait()

    async def finish(self):
        """Let it go on, and give what it gives."""
        self.released.set()
        return await self.task


@pytest.fixture
async def hold(club, elsewhere, monkeypatch):
    """`await hold(work, At.WRITE)` starts the work, and gives it once it has stopped there."""

    def stop_before(owner, name, point_of):
        original = getattr(owner, name)

        async def stopping(tx, *arguments):
            if point := point_of(tx, *arguments):
                await Held.stop_if_held(point)
            return await original(tx, *arguments)

        monkeypatch.setattr(owner, name, stopping)

    stop_before(GameWriter, "open", lambda tx, game: isinstance(game, str) and At.WRITE)
    stop_before(GameWriter, "connection", lambda tx: not tx._connection and At.WRITE)
    stop_before(GameWriter, "save", lambda tx: At.LOCKED if tx._connection else At.WRITE)
    stop_before(advance, "store_result", lambda *_: At.RESULT)
    # However long it is held, a commit answers only once the step that it closed is stored.
    monkeypatch.setattr(resolve, "ANSWER_WITHIN", None)
    started = []

    async def start(work, point):
        started.append(held := Held(work, point))
        await asyncio.wait([held.arrived, held.task], return_when=asyncio.FIRST_COMPLETED)
        assert held.arrived.done(), f"it never came to {point}, and gave {held.task.result()}"
        return held

    yield start
    await asyncio.gather(*(held.finish() for held in started), return_exceptions=True)


@pytest.fixture
def queue_behind(club, hold):
    """Runs `second` up against the lock that `first` has. Then gives what both give."""

    async def run(first, second):
        async def it_has_met_the_lock():
            # SQLite doesn't show who waits, but there the next step is to ask for its one lock.
            db, waiting = club.server.db, text("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return db.path or behind.task.done() or await db.value(waiting)

        ahead = await hold(first, At.LOCKED)
        behind = await hold(second, At.WRITE)
        behind.released.set()
        await until(it_has_met_the_lock)
        return await ahead.finish(), await behind.finish()

    return run


class Elsewhere:
    """A second server on the club's database and clock. It stands for another process.

    Requests in one process share the playing of an input, so none could overtake a held one.
    """

    def __init__(self, club):
        other = Club(club.server.settings)
        self.server, self._http = other.server, other.http
        self.server.now = club.server.now

    def __call__(self, caller):
        """The same caller, on this server."""
        return Caller(self._http, caller.token)


@pytest.fixture
async def elsewhere(club):
    other = Elsewhere(club)
    yield other
    await other.server.close()
