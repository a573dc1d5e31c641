"""The one write path: all of a change is stored, or none of it."""

import asyncio
from contextlib import suppress

import pytest
from sqlalchemy import func, select

from tests.harness.holds import At
from turnpost.service.games.transaction import change, transaction
from turnpost.store import games, order_lists, tables
from turnpost.store.game_writer import Stale
from turnpost.store.order_lists import StoredList


async def read(club, path):
    return await games.get(club.server.db, path.rpartition("/")[2])


def commit(tx, coins):
    tx.game.seats[0].waiting, tx.game.seats[1].misses = False, coins
    tx.mail("news", tx.seated, line=coins)
    order_lists.put(tx, 1, StoredList(0, [{"type": "bid", "coins": coins}], "digest", tx.now))


async def save_a_commit(club, game, coins, *, lock=False):
    with suppress(Stale):
        async with transaction(club.server, game) as tx:
            commit(tx, coins)
            if lock:
                await tx.connection()
        return True
    return False


async def traces(club, path):
    """The bids that are stored, each seat's state, and the number of notices."""
    game, news = await read(club, path), tables.outbox.c.kind == "news"
    lists = await order_lists.of_step(club.server.db, game.id, game.step)
    async with club.server.db.read() as connection:
        assert game == await games.load(connection, game.id)
        notices = await connection.scalar(select(func.count()).where(news))
    bids = [stored.orders[0]["coins"] for stored in lists.values()]
    return bids, [(seat.waiting, seat.misses) for seat in game.seats], notices


@pytest.mark.parametrize("slower_locks", [False, True])
@pytest.mark.parametrize("faster_locks", [False, True])
async def test_of_two_changes_to_the_same_version_only_the_first_to_save_is_stored(
    club, ann, toy, hold, faster_locks, slower_locks
):
    path = await toy()
    await ann.json("PUT", f"{path}/steps/1/orders", {"orders": [], "commit": False})
    game = await read(club, path)
    slower = await hold(save_a_commit(club, game, 1, lock=slower_locks), At.WRITE)
    assert await save_a_commit(club, game, 2, lock=faster_locks)
    assert not await slower.finish()
    assert await traces(club, path) == ([2], [(False, 0), (True, 2)], 2)
    assert (await read(club, path)).version == game.version + 1


@pytest.mark.parametrize("lock", [False, True])
async def test_a_change_that_comes_while_another_has_the_lock_is_not_stored(
    club, toy, queue_behind, lock
):
    path = await toy()
    game = await read(club, path)
    saved = await queue_behind(
        save_a_commit(club, game, 1, lock=True), save_a_commit(club, game, 2, lock=lock)
    )
    assert saved == (True, False)
    assert await traces(club, path) == ([1], [(False, 0), (True, 1)], 2)


@pytest.mark.parametrize("lock", [False, True])
async def test_a_change_to_a_game_that_has_moved_leaves_no_trace(club, toy, lock):
    path = await toy()
    game = await read(club, path)
    async with transaction(club.server, game.id) as tx:
        tx.touch()
    assert not await save_a_commit(club, game, 1, lock=lock)
    assert await traces(club, path) == ([], [(True, 0), (True, 0)], 0)
    assert game.seats[0].waiting


async def test_a_change_is_done_again_on_the_game_as_it_has_become_and_stored_once(club, toy):
    path = await toy()
    game, seen = await read(club, path), []
    started = asyncio.Event()

    async def act(tx):
        started.set()
        seen.append(tx.game.name)
        commit(tx, 4)

    async with transaction(club.server, game.id) as tx:
        tx.game.name = "Renamed"
        changing = asyncio.create_task(change(club.server, game, act))
        await started.wait()
    await changing
    assert seen == ["Test", "Renamed"]
    assert await traces(club, path) == ([4], [(False, 0), (True, 4)], 2)
