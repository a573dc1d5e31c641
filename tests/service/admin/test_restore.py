from datetime import datetime, timedelta
from unittest.mock import AsyncMock

import pytest

from tests.harness.club import FACE_OFF, HOLD
from tests.service.admin.backups import back_up, end_and_verify, release, restored
from turnpost.rules.conquest import Conquest
from turnpost.service.admin import reopen_after_restore
from turnpost.service.turns import resolve
from turnpost.store.database import Unavailable

DAY = {"limit": "P1D", "on_timeout": "boot"}
THREE = {
    "position": [*FACE_OFF["position"], {"territory": "Greenland", "owner": "Cy", "armies": 10}]
}


@pytest.fixture
def database_url(tmp_path):
    """Where the backup comes from doesn't matter here."""
    return f"sqlite:///{tmp_path / 'turnpost.db'}"


@pytest.fixture(params=["sqlite", "postgres"])
def other_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'other.db'}"
    return request.getfixturevalue("postgres_url")


async def time_left(club, game):
    return datetime.fromisoformat((await club.admin.get(game))["deadline"]) - club.now


async def log(club, game):
    return [line["text"] for line in (await club.admin.get(f"{game}/log"))["items"]]


async def test_a_restored_server_holds_its_mail_and_clocks_until_it_is_released(
    club, ann, other_url
):
    game = await club.game(options=FACE_OFF, clock=DAY)
    await ann.send(game, 1, HOLD["Ann"])
    await club.wait(hours=4)
    async with restored(club, other_url, days=3) as new:
        assert await new.mail() == []
        new.now += timedelta(days=2)
        assert await new.mail() == []
        status = await new.admin.get("/admin/status")
        assert status["held"] and "backup of 2030-03-04 16:00 UTC" in status["alerts"][0]["text"]
        await new.admin.json("DELETE", "/admin/alerts/restored", status=409)
        await new.admin.post("/admin/release", {}, 422)

        new.now += timedelta(hours=1)
        assert await release(new, play_lost=False) == {"reopened": 0, "failed": []}
        status, now = await new.admin.get("/admin/status"), await new.admin.get(game)
        assert (status["held"], status["alerts"]) == (False, [])
        assert (now["step"], now["waiting_for"]) == (1, ["Bob"])
        assert await time_left(new, game) == timedelta(hours=20)
        assert "[Test] Your move: turn 1 (orders)" in [m.subject for m in await new.mail("Bob")]
        await new.admin.post("/admin/release", {"play_lost": True}, 409)
        await new.wait(hours=21)
        assert (await new.admin.get(game))["winners"] == ["Ann"]


async def test_after_lost_play_the_step_reopens_under_a_number_that_was_never_used(
    club, ann, bob, other_url
):
    game = await club.game(options=FACE_OFF, clock=DAY)
    await ann.send(game, 1, HOLD["Ann"])
    sent = (await ann.get(f"{game}/steps/1/orders"))["orders"]
    await club.wait(hours=20)
    async with restored(club, other_url, hours=2) as new:
        ann, bob = new.players["Ann"], new.players["Bob"]
        assert (await release(new, play_lost=True))["reopened"] == 1
        now = await ann.get(game)
        step = now["step"]
        assert (step, now["turn"], now["waiting_for"]) == (1122, 1, ["Ann", "Bob"])
        assert await time_left(new, game) == timedelta(days=1)
        assert await log(new, game) == ["The server reopened turn 1 after a restore from a backup."]
        draft = await ann.get(f"{game}/steps/{step}/orders")
        assert (draft["orders"], draft["committed"]) == (sent, False)
        for lost in (1, 2, 3):
            await bob.send(game, lost, HOLD["Bob"], 409)
        (mail,) = await new.mail("Ann")
        assert f'"step":{step}' in mail.files[f"Test-Ann-turn-1-step-{step}.json"].decode()

        await bob.send(game, step, HOLD["Bob"])
        await new.wait(hours=25)
        now = await ann.get(game)
        assert (now["turn"], now["seats"][0]["status"]) == (2, "joined"), "her draft counted"
        assert (await end_and_verify(new, game)).chain_only == ()


async def test_a_seat_that_left_during_the_step_stays_out(club, other_url):
    game = await club.game(["Ann", "Bob", "Cy"], options=THREE)
    await club.players["Cy"].post(f"{game}/surrender")
    async with restored(club, other_url) as new:
        await release(new, play_lost=True)
        now = await new.admin.get(game)
        assert [seat["status"] for seat in now["seats"]] == ["joined", "joined", "surrendered"]
        assert (now["step"], now["waiting_for"]) == (1002, ["Ann", "Bob"])
        assert not [mail for mail in await new.mail("Cy") if "Your move" in mail.subject]
        assert (await end_and_verify(new, game)).chain_only == ()


async def test_closed_steps_and_paused_games_reopen_too_but_lobbies_and_results_stay(
    club, ann, bob, other_url, monkeypatch
):
    closed, paused, over = [await club.game(options=FACE_OFF, clock=DAY) for _ in range(3)]
    lobby = await club.lobby()
    await ann.post(f"{paused}/extend", {"step": 1, "by": "P2D"})
    await ann.post(f"{paused}/pause")
    await bob.post(f"{over}/surrender")
    with monkeypatch.context() as crash:
        crash.setattr(resolve, "catch_up_briefly", AsyncMock())
        for player in (ann, bob):
            await player.send(closed, 1, HOLD[player.name])
        await club.server.drain()
    async with restored(club, other_url, minutes=10) as new:
        assert (await release(new, play_lost=True))["reopened"] == 2
        await new.wait(hours=1)
        found = [await new.admin.get(game) for game in (closed, paused, over, lobby)]
        assert [(game["status"], game["step"], game["waiting_for"]) for game in found] == [
            ("playing", 1012, ["Ann", "Bob"]),
            ("paused", 1012, ["Ann", "Bob"]),
            ("finished", 2, []),
            ("lobby", 0, []),
        ]
        assert (await new.players["Bob"].get(f"{closed}/steps/1012/orders"))["orders"]
        await new.admin.post(f"/admin{paused}/resume")
        assert await time_left(new, paused) == timedelta(days=3), "the extension holds"
        subjects = [mail.subject for mail in await new.mail("Bob")]
        assert "[Test] Game over: Ann won" in subjects
        assert "[Test] Invitation to play Conquest" in subjects


async def test_mail_about_the_step_that_is_gone_does_not_go(club, ann, other_url):
    game = await club.game(options=FACE_OFF, clock=DAY)
    await club.mail()
    await ann.post(f"{game}/extend", {"step": 1, "by": "PT1H"})
    async with restored(club, other_url) as new:
        await release(new, play_lost=True)
        assert [m.subject for m in await new.mail("Bob")] == ["[Test] Your move: turn 1 (orders)"]


async def test_a_file_that_had_not_been_passed_on_can_be_sent_again(club, ann, other_url):
    game = await club.game(rules="relay")
    await ann.post(f"{game}/pause")
    await ann.request("PUT", f"{game}/steps/1/save?filename=a.sav", content=b"my turn")
    async with restored(club, other_url) as new:
        await release(new, play_lost=True)
        step = (await new.admin.post(f"/admin{game}/resume"))["step"]
        upload = f"{game}/steps/{step}/save?filename=a.sav"
        await new.players["Ann"].request("PUT", upload, content=b"my turn")
        await new.work()
        passed = await new.players["Bob"].request("GET", f"{game}/steps/{step + 1}/save")
        assert passed.content == b"my turn"


async def test_a_release_that_was_cut_short_is_finished_by_the_next(club, other_url, monkeypatch):
    games = [await club.game(options=FACE_OFF) for _ in range(3)]
    real, calls = reopen_after_restore.reopen_once, []

    async def dies_at_the_second(held, restored_at):
        calls.append(await real(held, restored_at))
        if len(calls) == 2:
            raise Unavailable("the power went")
        return calls[-1]

    monkeypatch.setattr(reopen_after_restore, "reopen_once", dies_at_the_second)
    async with restored(club, other_url) as new:
        await new.admin.post("/admin/release", {"play_lost": True}, 503)
        assert (await new.admin.get("/admin/status"))["held"]
        assert (await release(new, play_lost=True))["reopened"] == 2
        assert [len(await log(new, game)) for game in games] == [1, 1, 1]


async def test_a_game_whose_rules_raise_keeps_no_other_held(club, other_url, monkeypatch):
    broken, sound = await club.game(options=FACE_OFF), await club.game(rules="relay")
    async with restored(club, other_url) as new:
        monkeypatch.setattr(Conquest, "phase", lambda *_: 1 / 0)
        broken_id = broken.removeprefix("/games/")
        assert await release(new, play_lost=True) == {"reopened": 1, "failed": [broken_id]}
        status = await new.admin.get("/admin/status")
        assert not status["held"] and broken_id in status["alerts"][0]["text"]
        assert (await new.admin.get(sound))["step"] == 1002


async def test_a_second_restore_of_the_same_file_reuses_no_step(club, other_url, tmp_path):
    game = await club.game(options=FACE_OFF)
    path, steps = await back_up(club), []
    for hours, url in enumerate([other_url, f"sqlite:///{tmp_path / 'again.db'}"], 1):
        async with restored(club, url, path, hours=hours) as new:
            await release(new, play_lost=True)
            steps.append((await new.admin.get(game))["step"])
    assert steps == [1062, 1122]


async def test_a_league_that_saw_lost_results_misses_none_of_the_new(club, other_url):
    games = [await club.game(options=FACE_OFF) for _ in range(2)]
    path = await back_up(club)
    for game in games:
        await club.admin.post(f"/admin{game}/end")
    cursor = (await club.admin.get("/admin/results"))["items"][-1]["cursor"]
    async with restored(club, other_url, path) as new:
        await new.admin.post(f"/admin{games[0]}/end")
        assert len((await new.admin.get("/admin/results", cursor=cursor))["items"]) == 1
