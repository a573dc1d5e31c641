"""Everybody does anything at once, while the worker and the mail run."""

import asyncio
import json
import random

import pytest

from tests.harness.club import TRIO, Postbag
from turnpost.engine.record import read_record
from turnpost.engine.verify import verify
from turnpost.service.outbox import send_mail

CLOCKS = [
    {"limit": "P1D", "on_timeout": "skip"},
    {"limit": "P1D", "on_timeout": "bot"},
    {"limit": "P1D"},
    {"schedule": {"at": "20:00", "time_zone": "UTC"}, "on_timeout": "skip", "misses": 3},
    None,
]
FOUR = (*TRIO, "Dan")


def any_request(dice, club, game, step):
    player, seat = dice.choice(list(club.players.values())), {"seat": dice.choice(FOUR)}
    orders = {"orders": [{"type": "bid", "coins": 1}], "commit": dice.random() < 0.8}
    by_players = [
        *[("PUT", f"steps/{step}/orders", orders)] * 8,
        *[("POST", name, None) for name in ("begin", "begin", "join", "substitute")],
        ("DELETE", f"steps/{step}/commit", None),
        ("POST", "messages", {"text": "Hello"}),
        ("POST", "proposals", {"act": "force", "step": step}),
        ("GET", f"steps/{step}/save", None),
    ]
    by_the_admin = [
        *[("pause", None), ("resume", None), ("resume", None), ("bot", seat), ("human", seat)],
        ("force", {"step": step}),
        ("extend", {"step": step, "by": "PT1H"}),
        ("rewind", {"to_step": dice.randint(1, step)}),
        ("replace", {**seat, "email": player.email}),
        ("clock", {"clock": dice.choice(CLOCKS)}),
        ("boot", {"seat": dice.choice(FOUR[2:])}),
    ]
    if dice.random() < 0.7:
        method, path, body = dice.choice(by_players)
        return player, method, f"{game}/{path}", body
    act, body = dice.choice(by_the_admin)
    return club.admin, "POST", f"/admin{game}/{act}", body


async def send(caller, method, path, body):
    token = {"Authorization": f"Bearer {caller.token}"}
    answer = await caller.http.request(method, f"/api/v1{path}", json=body, headers=token)
    assert answer.status_code < 500, (path, answer.text)


async def deliver(club):
    while await send_mail.send_next(club.server, Postbag()):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("shape", [{"steps_a_turn": 2}, {"gated": True}], ids=["spans", "gates"])
async def test_no_request_fails_no_game_sticks_and_the_record_verifies(club, toy, shape):
    dice = random.Random(1)
    game = await toy(FOUR, CLOCKS[0], turns=12, **shape)
    await club.player("Eve")
    for _ in range(10):
        step = await club.step(game)
        requests = [send(*any_request(dice, club, game, step)) for _ in range(8)]
        await asyncio.gather(*requests, club.wait(hours=dice.choice([0, 9, 25])), deliver(club))
        await club.wait(seconds=30)
        now = await club.admin.get(f"/admin{game}")
        scheduled = now["clock"] and now["clock"]["schedule"]
        assert now["status"] != "playing" or now["waiting_for"] or scheduled
        assert not now["failures"]
    await send(club.admin, "POST", f"/admin{game}/end", None)
    await deliver(club)
    assert (await club.admin.get("/admin/outbox?state=queued"))["items"] == []
    record = read_record(json.dumps(await club.admin.get(f"{game}/record")).encode())
    assert verify(record, []).last_step > 1
