"""Save files by upload."""

import asyncio

import pytest
from sqlalchemy import func, select
from typer.testing import CliRunner

from tests.web.surfer import Surfer
from turnpost.cli import app
from turnpost.store import tables


@pytest.fixture
async def game(club):
    return await club.game(["Ann", "Bob", "Cy"], "relay")


async def upload(player, game, step, data, status=None, **more):
    path, named = f"{game}/steps/{step}/save", {"filename": f"{step}.sav", **more}
    return (await player.request("PUT", path, status, content=data, params=named)).json()


async def download(player, game, step, status=None):
    return (await player.request("GET", f"{game}/steps/{step}/save", status)).content


async def stored(club, table):
    async with club.server.db.read() as connection:
        return await connection.scalar(select(func.count()).select_from(table))


@pytest.mark.settings(max_file_mb=1)
async def test_a_bad_upload_leaves_the_last_good_file_in_place(club, ann, bob, game):
    await upload(ann, game, 1, b"good")
    await upload(bob, game, 2, b"", 422)
    assert "turn 1" in (await upload(bob, game, 2, b"good", 422))["detail"]
    await upload(bob, game, 2, bytes(2**20 + 1), 413)
    await upload(bob, game, 2, b"new", 422, nxet="Ann")
    await upload(ann, game, 1, b"stale", 409)
    await upload(ann, game, 2, b"out of turn", 409)
    assert await download(bob, game, 2) == b"good"
    assert await stored(club, tables.files) == 1


async def test_retries_advance_the_game_once_and_keep_one_copy(club, ann, game):
    receipts = await asyncio.gather(*(upload(ann, game, 1, b"save") for _ in range(3)))
    assert receipts == [await upload(ann, game, 1, b"save")] * 3
    assert (await ann.get(game))["step"] == 2
    assert await stored(club, tables.files) == 1


async def test_a_file_is_only_for_its_seats_and_downloads_are_counted(club, ann, bob, game):
    await download(ann, game, 1, 404)
    await upload(ann, game, 1, b"save")
    await download(club.players["Cy"], game, 2, 404)
    await download(bob, game, 2)
    await download(bob, game, 2)
    [file] = (await club.players["Cy"].get(f"{game}/files"))["items"]
    assert (file["seat"], file["downloads"]) == ("Ann", 2)


@pytest.mark.parametrize("copy_to_all", [False, True])
async def test_only_the_last_file_opens_to_every_seat_after_the_game(club, tmp_path, copy_to_all):
    names, clock = ["Ann", "Bob", "Cy", "Di"], {"limit": "P1D", "on_timeout": "skip"}
    options = {"copy_to_all": copy_to_all}
    game = await club.game(names, "relay", options=options, clock=clock, public=True)
    ann, bob, cy, di = (club.players[name] for name in names)
    await upload(ann, game, 1, b"first")
    await club.wait(days=1)  # Bob is skipped, so Cy is sent that file too.
    await upload(cy, game, 3, b"middle", next="Ann")
    await upload(ann, game, 4, b"last", next="Cy")
    await club.mail()
    await club.admin.post(f"/admin{game}/end")
    assert [mail.files for mail in await club.mail()] == [{"4.sav": b"last"}] * 4

    every = {b"first", b"middle", b"last"}
    for player, had in ((ann, every), (bob, {b"first", b"last"}), (cy, every), (di, {b"last"})):
        surfer = Surfer(club)
        await surfer.sign_in(player)
        saves = [f"{game}/steps/{step}/save" for step in range(1, 7)]
        uploads = [f"{game}/steps/{step}/uploads/{n}" for step, n in ((1, 0), (3, 2), (4, 0))]
        links = [a.attrs["href"] for a in (await surfer.get(game)).tree.css("#position td a")]
        expected = every if copy_to_all else had
        assert len(links) == len(expected)
        for paths in (saves, uploads, links):
            answers = [await surfer.http.get(path) for path in paths]
            assert {one.content for one in answers if one.status_code != 404} == expected

    record = tmp_path / "record.json"
    record.write_bytes((await di.request("GET", f"{game}/record")).content)
    assert b"middle" not in record.read_bytes()
    verified = CliRunner().invoke(app, ["verify", str(record)])
    assert verified.exit_code == 0 and verified.output.startswith("Verified")


async def test_a_file_that_is_taken_back_is_not_mailed_and_may_be_sent_again(club, ann, bob, game):
    await club.mail()
    await upload(ann, game, 1, b"wrong")
    await ann.json("DELETE", f"{game}/steps/1/commit")
    told = await club.mail()
    assert len({mail.to for mail in told}) == 3
    assert not any(mail.files for mail in told)
    await upload(ann, game, 3, b"wrong")
    assert await download(bob, game, 4) == b"wrong"


@pytest.mark.settings(keep_files=2)
async def test_old_files_are_pruned_and_still_known(club, ann, bob, game):
    for step, name in enumerate(["Ann", "Bob", "Cy"], 1):
        await upload(club.players[name], game, step, name.encode())
    await download(bob, game, 2, 404)
    await upload(ann, game, 4, b"Ann", 422)
    assert await stored(club, tables.file_chunks) == 2


async def test_a_paused_game_takes_the_same_file_with_corrected_orders(club, ann, game):
    await club.admin.post(f"/admin{game}/pause")
    await upload(ann, game, 1, b"save", winners="Bob")
    corrected = await upload(ann, game, 1, b"save", next="Cy")
    assert await upload(ann, game, 1, b"save", next="Cy") == corrected
    shown = await club.admin.post(f"/admin{game}/resume")
    assert (shown["status"], shown["waiting_for"]) == ("playing", ["Cy"])
    assert await stored(club, tables.files) == 1

    assert await upload(ann, game, 1, b"save", next="Cy", filename="copy.sav") == corrected
    assert "other orders" in (await upload(ann, game, 1, b"save", 409, next="Bob"))["detail"]


async def test_a_file_that_is_taken_back_in_a_pause_is_not_played_at_the_deadline(club, ann):
    clock = {"limit": "P1D", "on_timeout": "skip"}
    game = await club.game(["Ann", "Bob", "Cy"], "relay", clock=clock)
    await club.admin.post(f"/admin{game}/pause")
    await upload(ann, game, 1, b"wrong", next="Cy")
    await ann.json("DELETE", f"{game}/steps/1/commit")
    await club.admin.post(f"/admin{game}/resume")
    await club.wait(days=1)
    assert (await ann.get(f"{game}/view"))["file"] is None
    assert (await ann.get(f"{game}/files"))["items"] == []
