import tracemalloc

import pytest
from sqlalchemy import func, select

from tests.harness import judges
from tests.harness.judges import TALLIED, reports
from tests.harness.upgrades import other_url  # noqa: F401
from tests.service.admin.backups import end_and_verify, release, restored
from turnpost.settings import MEGABYTE
from turnpost.store import tables

LARGE = """
if [ $1 = new ]; then
  head -c 16M /dev/urandom > state/world; mkdir state/empty state/deep; : > state/deep/nothing
  for n in 1 2 3 4; do head -c 1M /dev/urandom > state/deep/$n; done
  sha256sum state/world state/deep/* > state/sums
else
  sha256sum -c state/sums && test -d state/empty || exit 1
fi
for folder in reports/[0-9]*; do head -c 300K /dev/urandom > $folder/view; done
cp state/deep/1 reports/all/rules
"""


async def stored_bytes(club):
    return await club.server.db.value(select(func.sum(func.length(tables.file_chunks.c.data))))


async def test_a_large_game_needs_little_memory_and_stores_only_what_changed(club, tmp_path):
    judges.install(tmp_path, LARGE)
    game = await club.game([f"P{number}" for number in range(40)], **TALLIED)
    await club.work()
    views = 40 * 300 * 1024
    before = await stored_bytes(club)
    assert 0 < before - 20 * MEGABYTE - views < 50_000
    await club.players["P39"].send(game, 1, "go\n")
    tracemalloc.start()
    try:
        await club.admin.post(f"/admin{game}/force", {"step": 1})
        await club.work()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (await reports(club.players["P39"], game, 2))["report-39.txt"].endswith(b"go\n")
    assert peak < 8 * MEGABYTE
    assert 0 < await stored_bytes(club) - before - views < 50_000


@pytest.mark.parametrize("play_lost", [False, True])
async def test_a_backup_plays_on_in_the_other_database(club, game, ann, bob, other_url, play_lost):  # noqa: F811
    for seat in (ann, bob):
        await seat.send(game, 1, "first\n")
    await club.work()
    await ann.send(game, 2, "kept\n")
    async with restored(club, other_url, minutes=5) as new:
        await release(new, play_lost)
        await new.work()
        step, ann = await new.step(game), new.players["Ann"]
        assert await reports(ann, game, step) == await reports(club.players["Ann"], game, 2)
        await new.players["Bob"].send(game, step, "second\n")
        await new.wait(hours=2 * play_lost)  # Her orders are then a draft.
        got = await reports(ann, game, step + 1)
        assert got["report-0.txt"] == b"Seat 0 after 4 lines\nkept\n"
        assert (await end_and_verify(new, game)).last_step == step + 1
