"""Event streams whose polls and heartbeats are made by hand."""

import asyncio
import json
from contextlib import ExitStack, contextmanager

import pytest
from sqlalchemy import Engine, delete, event, update

from tests.harness.club import FACE_OFF, HOLD, TRIO
from turnpost.api import updates
from turnpost.service.common import access
from turnpost.service.games import change_feed
from turnpost.store import tables

COMMENT = ":\n\n"
END = "end"
CLOCK = {"limit": "P1D", "on_timeout": "skip"}


class Stream:
    def __init__(self, server, watcher, watch):
        self._chunks, self._is_idle = [], asyncio.Event()
        wait = watch.wait

        async def waiting():
            if not watch._woken.is_set():
                self._is_idle.set()
            causes = await wait()
            self._is_idle.clear()
            return causes

        watch.wait = waiting
        self.task = asyncio.create_task(self._read(updates._events(server, watcher, watch)))

    async def _read(self, chunks):
        async for chunk in chunks:
            self._chunks.append(chunk)
        self._chunks.append(END)
        self._is_idle.set()

    async def sent(self):
        """All since the last call, once the stream has nothing left to do."""
        await asyncio.sleep(0)
        await self._is_idle.wait()
        chunks, self._chunks = self._chunks, []
        return chunks

    async def game(self):
        return json.loads((await self.sent())[-1].partition("data: ")[2].partition("\n")[0])


@pytest.fixture
def watcher(club, monkeypatch):
    monkeypatch.setattr(change_feed.Watcher, "_run", lambda self: asyncio.sleep(0))
    return club.app.state.watcher


@pytest.fixture
async def listen(club, watcher):
    streams = []

    async def opened(player, game):
        caller = await access.authenticate(club.server, player.token)
        watch = stack.enter_context(watcher.watch(caller, game.rpartition("/")[2]))
        streams.append(Stream(club.server, watcher, watch))
        assert await streams[-1].game() == await player.get(game)
        return streams[-1]

    with ExitStack() as stack:
        yield opened
        watcher.close()
        await asyncio.gather(*(stream.task for stream in streams))


@contextmanager
def counting_queries():
    queries = []

    def note(connection, cursor, statement, *rest):
        queries.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        yield queries
    finally:
        event.remove(Engine, "before_cursor_execute", note)


async def after_a_beat(watcher, stream):
    await watcher.beat()
    assert await stream.sent() == [COMMENT]
    await watcher.poll()
    return await stream.game()


async def test_more_idle_streams_take_no_more_queries(club, ann, bob, watcher, listen):
    await bob.post("/me/vacation", {"days": 2})
    streams, counts = [], []
    for games in (1, 4):
        for _ in range(games):
            game = await club.game(clock=CLOCK)
            streams += [await listen(ann, game), await listen(bob, game)]
        with counting_queries() as queries:
            await watcher.beat()
            await watcher.poll()
            assert [await stream.sent() for stream in streams] == [[COMMENT]] * len(streams)
        counts.append(len(queries))
    assert counts == [5, 5]


async def test_a_vacation_and_an_outage_move_the_deadline(club, ann, bob, watcher, listen):
    game = await club.game(clock=CLOCK)
    stream, before = await listen(ann, game), await ann.get(game)
    await bob.post("/me/vacation", {"days": 2})
    away = await after_a_beat(watcher, stream)
    assert (away["version"], away["seats"][1]["put_off_by"]) == (before["version"], ["vacation"])
    await club.server.db.execute(update(tables.server).values(seconds_lost=3600))
    later = await after_a_beat(watcher, stream)
    assert later == await ann.get(game) and later["deadline"] > before["deadline"]


async def test_late_mail_moves_only_its_own_seats_deadline(club, ann, bob, watcher, listen):
    club.everyone_is_told = False
    game = await club.game(clock=CLOCK, options=FACE_OFF)
    await ann.send(game, 1, HOLD["Ann"])
    await bob.send(game, 1, HOLD["Bob"])
    anns, bobs = await listen(ann, game), await listen(bob, game)
    await club.pass_time(hours=2)
    await ann.get(f"{game}/view")
    assert (await after_a_beat(watcher, anns))["seats"][0]["put_off_by"] == ["late_mail"]
    assert await bobs.sent() == [COMMENT]


async def test_a_stream_ends_when_its_token_expires(club, ann, watcher, listen):
    stream = await listen(ann, await club.game())
    await club.server.db.execute(update(tables.tokens).values(expires_at=club.now))
    await watcher.beat()
    assert await stream.sent() == [END]


async def test_a_revoked_token_hears_of_no_more_changes(club, ann, bob, watcher, listen):
    game = await club.game(options=FACE_OFF)
    stream = await listen(ann, game)
    await club.admin.post(f"/admin/players/{ann.id}/token")
    await bob.send(game, 1, HOLD["Bob"])
    await watcher.poll()
    assert await stream.sent() == [END]


@pytest.mark.parametrize("secret", ["begin", "message"])
async def test_a_secret_change_brings_nothing_forward(club, ann, bob, watcher, listen, secret):
    if secret == "begin":
        game = await club.game(clock=CLOCK, options={**FACE_OFF, "move_order": "no_luck_cycle"})
        act = f"{game}/begin", None
    else:
        game = await club.game(TRIO, clock=CLOCK)
        act = f"{game}/messages", {"text": "Flank", "to": ["Cat"]}
    stream = await listen(bob, game)
    await bob.post("/me/vacation", {"days": 2})
    await club.server.db.execute(delete(tables.tokens).filter_by(player_id=bob.id))
    await ann.post(*act)
    await watcher.poll()
    assert await stream.sent() == []
    await watcher.beat()
    assert await stream.sent() == [END]


async def test_polls_take_turns_but_this_processs_change_goes_first(
    club, ann, bob, watcher, listen, monkeypatch
):
    monkeypatch.setattr(change_feed, "BATCH", 1)
    games = [await club.game(options=FACE_OFF) for _ in range(3)]
    streams = [await listen(ann, game) for game in games]
    await bob.send(games[2], 1, HOLD["Bob"])
    await watcher.poll()
    assert (await streams[2].game())["waiting_for"] == ["Ann"]
    club.server.on_change = lambda game_id: None
    await bob.send(games[1], 1, HOLD["Bob"])
    await watcher.poll()
    await watcher.poll()
    assert (await streams[1].game())["waiting_for"] == ["Ann"]
