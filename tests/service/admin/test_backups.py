import asyncio
import gzip
import random
import tracemalloc

import pytest
from sqlalchemy import inspect, text

from tests.harness.club import FACE_OFF, HOLD, open_club
from tests.service.admin.backups import (
    back_up,
    elsewhere,
    end_and_verify,
    quietly,
    release,
    restored,
    rows,
)
from turnpost.service.admin import restore
from turnpost.service.players import first_admin
from turnpost.settings import MEGABYTE, SetupError
from turnpost.store import backup


async def play_step(club, game):
    step = (await club.admin.get(game))["step"]
    for name in (await club.admin.get(game))["waiting_for"]:
        await club.players[name].send(game, step, HOLD[name])
    await club.work()
    return step


async def refusal(club, url, path):
    async with elsewhere(club, url) as new:
        with pytest.raises(SetupError) as caught:
            await restore.restore_from(new.server, path, quietly)
    return str(caught.value)


async def table_names(club, url):
    async with elsewhere(club, url) as new:
        if new.server.db.path and not new.server.db.path.exists():
            return []
        async with new.server.db.read() as connection:
            return await connection.run_sync(lambda sync: inspect(sync).get_table_names())


def edited(path, old, new):
    whole = gzip.decompress(path.read_bytes())
    assert old in whole
    copy = path.with_name("edited")
    copy.write_bytes(gzip.compress(whole.replace(old, new, 1)))
    return copy


async def test_every_row_arrives_as_it_was_in_the_other_kind_of_database(club, ann, other_url):
    game = await club.game(options=FACE_OFF, name='Zoë’s "\\n" 戦', clock={"limit": "P1D"})
    await ann.json("PATCH", "/me", {"quiet_hours": {"start": "23:00", "end": "07:00"}})
    await ann.post(f"{game}/messages", {"text": "One\r\ntwo"})
    await ann.post("/me/webhooks", {"url": "https://hooks.club.test/"})
    await club.wait(microseconds=123)
    await ann.post("/me/vacation", {"days": 2})
    await play_step(club, game)
    await ann.post(f"{game}/extend", {"step": 2, "by": "PT1H"})
    relay = await club.game(rules="relay")
    await ann.request("PUT", f"{relay}/steps/1/save?filename=a.sav", content=bytes(range(256)))
    await club.mail()
    before = await rows(club, leaving_out=["server", "alerts"])
    async with restored(club, other_url) as new:
        assert await rows(new, leaving_out=["server", "alerts"]) == before
        # Numbered rows go on from the last.
        await new.players["Ann"].post(f"{game}/messages", {"text": "Three"})
        await new.admin.post(f"/admin{game}/pause")
        assert [line["id"] for line in (await new.admin.get(f"{game}/log"))["items"]] == [2, 1]


@pytest.mark.parametrize("play_lost", [False, True])
async def test_a_backup_taken_under_load_restores_into_the_other_kind_and_the_games_play_on(
    club, database_url, other_url, play_lost
):
    games = [await club.game(options=FACE_OFF) for _ in range(3)]
    loop, done, played = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()

    async def keep_playing(game):
        while not done.is_set():
            await play_step(club, game)
            played.set()

    async def another_step():
        played.clear()
        await played.wait()

    def stall(stage, row, total):
        """Writers get on while the snapshot is open, or this never returns."""
        if row % (total // 4) == 1:
            asyncio.run_coroutine_threadsafe(another_step(), loop).result(30)

    async def take():
        async with elsewhere(club, database_url) as other_process:
            return await back_up(other_process, progress=stall)

    load = asyncio.gather(*map(keep_playing, games))
    await another_step()
    path = await asyncio.to_thread(asyncio.run, take())
    done.set()
    await load
    async with restored(club, other_url, path) as new:
        assert len((await rows(new))["entries"]) < len((await rows(club))["entries"])
        await release(new, play_lost)
        await new.wait(minutes=1)
        for game in games:
            step = await play_step(new, game)
            save = await new.players["Ann"].request("GET", f"{game}/steps/{step + 1}/save")
            verdict = await end_and_verify(new, game, save.content)
            assert (verdict.vouched, verdict.chain_only) == (step, ())


async def test_memory_does_not_grow_with_the_size_of_the_files(club, ann, other_url):
    size = 20 * MEGABYTE
    data = random.Random(1).randbytes(MEGABYTE) * 20
    game = await club.game(rules="relay")
    await ann.request("PUT", f"{game}/steps/1/save?filename=big.sav", content=data)
    await club.work()
    tracemalloc.start()
    try:
        async with restored(club, other_url) as new:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            assert (await new.players["Bob"].request("GET", f"{game}/steps/2/save")).content == data
    finally:
        tracemalloc.stop()
    assert peak < size * 0.6


async def test_a_backup_is_loaded_by_its_own_schema_and_then_migrated(
    club, ann, other_url, add_migration
):
    add_migration("op.execute('ALTER TABLE players RENAME name TO nickname')")
    await club.server.open()
    add_migration(
        "op.execute('ALTER TABLE players RENAME nickname TO name'); "
        "op.execute('UPDATE players SET name = upper(name)')"
    )
    path = await back_up(club)
    assert b'"nickname"' in gzip.decompress(path.read_bytes())
    async with restored(club, other_url, path) as new:
        assert (await new.players["Ann"].get("/me"))["name"] == "ANN"


async def test_a_file_that_is_damaged_cut_off_or_newer_changes_nothing(club, other_url, tmp_path):
    await club.game(options=FACE_OFF)
    path, bad = await back_up(club), tmp_path / "bad"
    good = path.read_bytes()
    places = [*range(10, len(good), len(good) // 12), len(good) - 5, len(good) - 1]
    flipped = [good[:at] + bytes([good[at] ^ 0x10]) + good[at + 1 :] for at in places]
    short = gzip.compress(b"".join(gzip.decompress(good).splitlines(keepends=True)[:-1]))
    for data in [b"", b"text", short, good + b"x", *flipped, *(good[:at] for at in places)]:
        bad.write_bytes(data)
        assert "damaged" in await refusal(club, other_url, bad)
    for old, new, message in [
        (b'"turnpost_backup":1', b'"turnpost_backup":2', "newer Turnpost (format 2)"),
        (b'"schema":"0', b'"schema":"9', "newer Turnpost (schema 9"),
    ]:
        assert message in await refusal(club, other_url, edited(path, old, new))
    assert "No such file" in await refusal(club, other_url, tmp_path / "missing")
    assert await table_names(club, other_url) == []


async def test_rows_that_do_not_fit_leave_even_a_started_server_as_it_was(
    club, ann, other_url, tmp_path
):
    await club.game(options=FACE_OFF)
    path = await back_up(club)
    (tmp_path / "other").mkdir()
    async with open_club(tmp_path, other_url, admin_token=None) as started:
        await first_admin.welcome(started.server)
        before = await rows(started)
        for old, new in [
            (b'"Ann"', b"null"),
            (b'"may_invite"', b'"may_not"'),
            (ann.id.encode(), b"somebody-else"),
        ]:
            assert "nothing was changed" in await refusal(club, other_url, edited(path, old, new))
        assert await rows(started) == before


async def test_a_server_that_has_only_been_started_counts_as_empty(club, ann, other_url, tmp_path):
    path = await back_up(club)
    (tmp_path / "other").mkdir()
    async with open_club(tmp_path, other_url, admin_token=None) as running:
        welcome = await first_admin.welcome(running.server)
        code = welcome.link.rpartition("/")[2]
        running.admin.token = (await running.admin.post("/tokens", {"code": code}))["token"]
        assert (await running.admin.get("/admin/players"))["items"][0]["id"] == "admin"
        async with restored(club, other_url, path):
            await running.admin.get("/admin/players", 401)
            running.admin.token = ann.token
            assert (await running.admin.get("/me"))["name"] == "Ann"


async def test_a_database_in_use_is_refused_and_told_what_it_holds(club, database_url):
    await club.game(options=FACE_OFF)
    before = await rows(club)
    message = await refusal(club, database_url, await back_up(club))
    assert "isn't empty" in message and "games (1)" in message and "players (2)" in message
    assert await rows(club) == before


async def test_another_programs_table_is_not_backed_up_and_not_restored_over(
    club, database_url, other_url
):
    async with club.server.db.write() as connection:
        await connection.execute(text("CREATE TABLE recipes (name TEXT)"))
    path = await back_up(club)
    assert "another program's table, recipes" in await refusal(club, database_url, path)
    async with restored(club, other_url, path):
        assert {"games", "recipes"} & set(await table_names(club, other_url)) == {"games"}


async def test_a_backup_is_private_and_replaces_an_earlier_one_only_once_it_is_whole(club, ann):
    path = await back_up(club)
    first, files = path.read_bytes(), set(path.parent.iterdir())
    assert path.stat().st_mode & 0o077 == 0

    def disk_fills_up(stage, done, total):
        if done == 3:
            raise OSError(28, "No space left on device")

    await club.player("Bob")
    with pytest.raises(SetupError, match=r"can't write .*: No space left"):
        await back_up(club, progress=disk_fills_up)
    assert (path.read_bytes(), set(path.parent.iterdir())) == (first, files)
    assert (await back_up(club)).read_bytes() != first


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_backup_overwrites_neither_the_database_nor_any_other_file(club, ann, tmp_path):
    (tmp_path / "link").symlink_to(club.server.db.path)
    (tmp_path / "notes").write_text("mine")
    for name in ["turnpost.db", "turnpost.db-wal", "turnpost.db-journal", "link", "notes", "."]:
        with pytest.raises(SetupError, match="choose another name"):
            await back_up(club, name)
    assert (tmp_path / "notes").read_text() == "mine"
    assert (await ann.get("/me"))["name"] == "Ann"


async def test_a_database_that_no_server_has_used_is_not_backed_up(club, other_url, tmp_path):
    async with elsewhere(club, other_url) as new:
        with pytest.raises(SetupError, match="to back up"):
            await backup.take(new.server.db, tmp_path / "empty", new.now, quietly)
    assert not (tmp_path / "empty").exists()
