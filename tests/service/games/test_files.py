"""Files belong to a seat and a direction."""

import pytest

from tests.harness.club import TRIO
from tests.harness.plugins import Umpire, install
from turnpost.service.turns import uploads
from turnpost.store import tables


@pytest.fixture(autouse=True)
def _umpire(monkeypatch):
    install(monkeypatch, Umpire)


async def upload(player, game, step, name, status=None):
    path = f"{game}/steps/{step}/save?filename={name}"
    return await player.request("PUT", path, status, content=name.encode())


async def names(player, game, **paging):
    return [file["name"] for file in (await player.get(f"{game}/files", **paging))["items"]]


async def play(club, game, step):
    for name, player in club.players.items():
        await upload(player, game, step, f"{name}-{step}")
    await club.server.drain()


async def test_two_seats_each_send_a_file_in_one_step_and_each_gets_its_own(club, ann, bob):
    game = await club.game(rules="umpire")
    await club.mail()
    await upload(ann, game, 1, "first")
    await upload(ann, game, 1, "second")
    assert (await names(ann, game), await names(bob, game)) == (["second"], [])
    await upload(bob, game, 1, "bobs")
    mailed = {mail.to: mail.files for mail in await club.mail()}
    assert await names(bob, game) == ["bobs"]
    for player, report in ((ann, b"You sent second"), (bob, b"You sent bobs")):
        assert (await player.request("GET", f"{game}/steps/2/save")).content == report
        assert mailed[player.email] == {"report-1.txt": report}


async def test_no_refusal_confirms_a_guess_at_another_seats_file(club, ann):
    game = await club.game(rules="umpire")
    await play(club, game, 1)
    assert (await upload(ann, game, 2, "Bob-1")).json()["committed"]


async def test_a_page_may_end_among_the_files_of_one_step(club, ann):
    game = await club.game(TRIO, "umpire")
    await play(club, game, 1)
    await club.admin.post(f"/admin{game}/end")
    first = await ann.get(f"{game}/files", limit=2)
    assert [file["name"] for file in first["items"]] == ["Cat-1", "Bob-1"]
    assert await names(ann, game, cursor=first["next"]) == ["Ann-1"]


@pytest.mark.settings(keep_files=2)
async def test_the_files_that_are_kept_are_counted_by_step(club, ann):
    game = await club.game(TRIO, "umpire")
    for step in (1, 2, 3):
        await play(club, game, step)
    states = [file["state"] for file in (await ann.get(f"{game}/files"))["items"]]
    assert states == ["published"] * 6 + ["pruned"] * 3
    await ann.request("GET", f"{game}/steps/2/save", 404)
    assert (await ann.request("GET", f"{game}/steps/3/save")).content == b"You sent Ann-2"


@pytest.mark.parametrize("stage", ["check", "stage"])
async def test_an_upload_that_races_its_games_deletion_finds_no_game(club, ann, monkeypatch, stage):
    game, real = await club.game(rules="relay"), getattr(uploads, stage)

    async def then_delete(*arguments):
        result = await real(*arguments)
        await club.admin.json("DELETE", f"/admin{game}")
        return result

    monkeypatch.setattr(uploads, stage, then_delete)
    await upload(ann, game, 1, "late", 404)
    assert await club.server.db.rows(tables.files.select()) == []
