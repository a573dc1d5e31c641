from datetime import timedelta

import pytest

from tests.harness.club import FACE_OFF
from tests.harness.plugins import uninstall
from tests.harness.post import alerts
from tests.web.surfer import Surfer
from turnpost.service.turns import missing_rules

DAY = {"limit": "P1D", "on_timeout": "boot"}


async def start_worker(club):
    await missing_rules.pause_or_resume(club.server)


async def test_a_game_waits_for_its_rule_set_with_its_clock_stopped(
    club, ann, bob, toy, monkeypatch
):
    game, other = await toy(clock=DAY, hoard=7777), await club.game(options=FACE_OFF)
    await ann.send(game, 1, "bid 1")
    await club.wait(hours=4)
    with monkeypatch.context() as without:
        uninstall(without, "toy")
        await start_worker(club)
        for caller, path in ((ann, "/games"), (club.admin, "/admin/games")):
            listed = {f"/games/{one['id']}": one for one in (await caller.get(path))["items"]}
            waiting = [listed[game][key] for key in ("missing_rules", "status", "deadline")]
            assert (waiting, listed[game]["options"]) == ([True, "paused", None], {})
            assert not listed[other]["missing_rules"]
        for refused in (
            await bob.send(game, 1, "bid 2", 409),
            await bob.get(f"{game}/view", 409),
            await bob.post(f"{game}/surrender", None, 409),
            await ann.post(f"{game}/resume", None, 409),
        ):
            assert "waits for the rule set toy" in refused["detail"]
        assert list(await alerts(club)) == ["rules toy"]
        await club.wait(days=30)
    await start_worker(club)
    assert (await club.time_left(game), await alerts(club)) == (timedelta(hours=20), {})
    assert "[Test] The server resumed the game." in [m.subject for m in await club.mail("Bob")]
    await bob.send(game, 1, "bid 2")
    assert await club.step(game) == 2


async def test_a_worker_without_the_rule_set_fires_none_of_its_deadlines(club, toy, monkeypatch):
    game = await toy(clock=DAY)
    uninstall(monkeypatch, "toy")
    await club.wait(days=2)
    assert (await club.admin.get(game))["waiting_for"] == ["Ann", "Bob"]


async def test_a_pause_by_the_host_outlasts_the_rule_sets_return(club, ann, toy, monkeypatch):
    game = await toy(clock=DAY)
    await ann.post(f"{game}/pause")
    with monkeypatch.context() as without:
        uninstall(without, "toy")
        await start_worker(club)
    await start_worker(club)
    assert (await ann.get(game))["status"] == "paused"


@pytest.mark.usefixtures("toy")
async def test_a_lobby_and_its_mail_wait_for_the_rule_set_too(club, bob, monkeypatch):
    game = await club.lobby(rules="toy")
    with monkeypatch.context() as without:
        uninstall(without, "toy")
        assert (await bob.post(f"{game}/join"))["status"] == "lobby"
        await club.wait(days=7)
        assert (await club.mail(), await alerts(club)) == ([], {})
    await club.wait(minutes=1)
    assert "[Test] Your move: turn 1 (bidding)" in [m.subject for m in await club.mail("Bob")]


async def test_the_pages_show_a_game_that_waits_for_its_rule_set(club, toy, monkeypatch):
    game, surfer = await toy(), Surfer(club)
    await surfer.sign_in_as_admin()
    uninstall(monkeypatch, "toy")
    assert "waits for its rule set, toy" in (await surfer.get(game)).words()
    for path in ("/admin/games", f"/admin{game}"):
        assert "Test" in (await surfer.get(path)).words()
