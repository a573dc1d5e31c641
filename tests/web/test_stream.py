import asyncio
import json
import signal
import socket
from contextlib import ExitStack, asynccontextmanager

import httpx
import pytest
import uvicorn
from sqlalchemy import Engine, event

from tests.harness.club import FACE_OFF, HOLD
from tests.harness.processes import Process
from turnpost.api import updates
from turnpost.service.common import access
from turnpost.service.common.access import Caller
from turnpost.service.games import change_feed


@pytest.fixture
async def listen(club, monkeypatch):
    """Opens a stream over a real socket, since the in-process client waits for a whole answer."""
    monkeypatch.setattr(change_feed, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(updates, "HEARTBEAT_SECONDS", 0.2)
    # The socket listens already, so a request that comes before the server has started waits.
    listening = socket.create_server(("127.0.0.1", 0))
    port = listening.getsockname()[1]
    server = uvicorn.Server(uvicorn.Config(club.app, lifespan="off", log_config=None))
    serving = asyncio.create_task(server.serve([listening]))

    @asynccontextmanager
    async def opened(player, game, status=200):
        url = f"http://127.0.0.1:{port}/api/v1{game}/events"
        bearer = {"Authorization": f"Bearer {player.token}"}
        async with http.stream("GET", url, headers=bearer) as answer:
            assert answer.status_code == status
            yield events_of(answer)

    async with httpx.AsyncClient(timeout=60) as http:
        yield opened
    server.should_exit = True
    await serving


async def events_of(answer):
    async for line in answer.aiter_lines():
        if line.startswith("event: "):
            kind = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield kind, json.loads(line.removeprefix("data: "))


async def test_the_stream_gives_the_game_at_once_and_on_each_change(club, ann, bob, listen):
    game = await club.game(options=FACE_OFF)
    async with listen(ann, game) as events:
        assert await anext(events) == ("game", await ann.get(game))
        await bob.send(game, 1, HOLD["Bob"])
        assert (await anext(events))[1]["waiting_for"] == ["Ann"]
    async with listen(await club.player("Eve"), game, 404):
        pass


@pytest.mark.parametrize("to", ["team", ["Ann"]])
async def test_a_message_reaches_its_readers_and_stirs_nobody_else(club, ann, bob, listen, to):
    teams = {"Ann": "x", "Cy": "x", "Bob": "y"}
    game = await club.game([{"name": name, "team": team} for name, team in teams.items()])
    async with listen(ann, game) as anns, listen(bob, game) as bobs:
        await anext(anns), await anext(bobs)
        await club.players["Cy"].post(f"{game}/messages", {"text": "Flank", "to": to})
        assert (await anext(anns))[1]["text"] == "Flank"
        await ann.post(f"{game}/pause")
        assert (await anext(bobs))[1]["status"] == "paused"


async def test_the_stream_ends_with_the_seat_or_the_token(club, ann, bob, listen):
    game = await club.game()
    async with listen(ann, game) as anns, listen(bob, game) as bobs:
        await anext(anns), await anext(bobs)
        await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": "cy@club.test"})
        assert [news async for news in bobs] == []
        await club.admin.post(f"/admin/players/{ann.id}/token")
        assert {kind async for kind, _ in anns} <= {"game"}


async def test_streams_are_limited_for_each_player_and_freed(club, ann, bob, listen, monkeypatch):
    monkeypatch.setattr(change_feed, "MAX_PER_PLAYER", 1)
    game = await club.game()
    async with listen(ann, game), listen(ann, game, 429), listen(bob, game):
        pass
    await club.server.drain()
    async with listen(ann, game):
        pass


async def test_one_query_serves_all_the_watches(club):
    ids = [(await club.game()).rpartition("/")[2] for _ in range(3)]
    queries = []

    def note(connection, cursor, statement, *rest):
        queries.append(statement)

    with ExitStack() as stack:
        event.listen(Engine, "before_cursor_execute", note)
        stack.callback(event.remove, Engine, "before_cursor_execute", note)
        watcher = club.app.state.watcher
        for watch in [stack.enter_context(watcher.watch(Caller(id), id)) for id in ids]:
            await watch.stirred.wait()
    assert len([query for query in queries if "FROM games" in query]) == 1


def test_a_change_in_one_process_reaches_a_stream_of_another_which_then_stops(site):
    with Process(site.process.folder, "--no-worker") as second:
        ann, bob = site.player("Ann"), site.player("Bob")
        game = site.game("conquest", [ann, bob], options=FACE_OFF)
        url, bearer = f"{second.url}/api/v1{game}/events", {"Authorization": f"Bearer {ann.token}"}
        with httpx.stream("GET", url, headers=bearer, timeout=60) as answer:
            lines = answer.iter_lines()
            ann.send(game, HOLD["Ann"]), bob.send(game, HOLD["Bob"])
            assert any('"step":2' in line for line in lines)
            second.popen.send_signal(signal.SIGTERM)
            # A stream that was cut off, after the server's patience ran out, would raise here.
            list(lines)
        second.popen.wait(60)
        assert "Traceback" not in second.output


async def test_not_even_a_comment_tells_of_an_opponents_begin(club, ann, bob, monkeypatch):
    game = await club.game(options={**FACE_OFF, "move_order": "no_luck_cycle"})
    watcher = club.app.state.watcher
    caller = await access.authenticate(club.server, bob.token)
    with watcher.watch(caller, game.rpartition("/")[2]) as watch:
        monkeypatch.setattr(updates, "HEARTBEAT_SECONDS", 300)
        chunks = updates._events(club.server, watcher, caller, watch)
        await anext(chunks)
        changes = [f"{game}/begin", f"{game}/pause"]

        async def change_the_game(seconds):
            await ann.post(changes.pop(0))

        # Each time that the stream waits, the game changes once and the stream looks again.
        monkeypatch.setattr(watch, "wait", change_the_game)
        assert '"status":"paused"' in await anext(chunks)
        await chunks.aclose()
