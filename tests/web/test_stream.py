import asyncio
import json
import signal
import socket
from contextlib import asynccontextmanager

import httpx
import pytest
import uvicorn

from tests.harness.club import FACE_OFF, HOLD
from tests.harness.processes import Process
from turnpost.service.games import change_feed


@pytest.fixture
async def listen(club, monkeypatch):
    """Opens a stream over a real socket, since the in-process client waits for a whole answer."""
    monkeypatch.setattr(change_feed, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(change_feed, "HEARTBEAT_SECONDS", 0.2)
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
