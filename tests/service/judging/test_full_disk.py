import errno

from tests.harness import judges
from turnpost.service.judging import folders


async def test_a_check_on_a_full_disk_asks_the_sender_to_try_again(
    club, ann, tmp_path, monkeypatch
):
    async def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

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
