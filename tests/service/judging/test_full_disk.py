import errno

from tests.harness import judges
from turnpost.service.judging import folders, storage
from turnpost.service.turns import advance


async def no_room(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


async def test_a_check_on_a_full_disk_asks_the_sender_to_try_again(
    club, ann, tmp_path, monkeypatch
):
    judges.install(tmp_path)
    game = await club.game(**judges.TALLIED)
    await club.work()
    with monkeypatch.context() as patch:
        patch.setattr(folders, "add_orders", no_room)
        orders = {"content": "wait", "headers": {"Content-Type": "text/plain"}}
        answer = await ann.request("PUT", f"{game}/steps/1/orders", 503, **orders)
    assert answer.headers["Retry-After"]
    await ann.send(game, 1, "wait")
    assert (await ann.get(game))["waiting_for"] == ["Bob"]


async def test_a_run_on_a_full_disk_is_tried_again_and_nobody_is_blamed(
    club, ann, bob, game, monkeypatch
):
    await club.work()
    with monkeypatch.context() as patch:
        patch.setattr(storage, "keep", no_room)
        for player in (ann, bob):
            await player.send(game, 1, "wait")
        await club.work()
    assert (await ann.get(game))["step"] == 1
    assert (await club.admin.get("/admin/status"))["alerts"] == []
    await club.wait(seconds=advance.LEASE.total_seconds() + 1)
    assert (await ann.get(game))["step"] == 2
