"""Saving a game without its lock: all of a change is stored, or none of it."""

import asyncio

from sqlalchemy import func, select

from turnpost.service.games.transaction import locked, save_at_once, unlocked
from turnpost.store import games, order_lists, tables
from turnpost.store.order_lists import StoredList


async def read(club, path):
    return await games.get(club.server.db, path.rpartition("/")[2])


async def save_a_commit(club, game, coins):
    change = unlocked(club.server, game)
    change.game.seats[0].waiting, change.game.seats[1].misses = False, coins
    change.mail("news", change.seated, line=coins)
    stored = StoredList(0, [{"type": "bid", "coins": coins}], "digest", change.now)
    row = order_lists.row_of(game.id, game.step, stored)
    return await save_at_once(change, {tables.order_lists: [row]})


async def traces(club, path):
    """The bids that are stored, each seat's state, and the number of notices."""
    game, news = await read(club, path), tables.outbox.c.kind == "news"
    lists = await order_lists.peek(club.server.db, game.id, game.step)
    async with club.server.db.read() as connection:
        assert game == await games.load(connection, game.id)
        notices = await connection.scalar(select(func.count()).where(news))
    bids = [stored.orders[0]["coins"] for stored in lists.values()]
    return bids, [(seat.waiting, seat.misses) for seat in game.seats], notices


async def test_of_changes_to_the_same_version_exactly_one_is_stored_whole(club, ann, toy):
    path = await toy()
    await ann.json("PUT", f"{path}/steps/1/orders", {"orders": [], "commit": False})
    game = await read(club, path)
    saved = await asyncio.gather(*(save_a_commit(club, game, coins) for coins in range(1, 7)))
    [coins] = [coins for coins, won in enumerate(saved, 1) if won]
    assert await traces(club, path) == ([coins], [(False, 0), (True, coins)], 2)
    assert (await read(club, path)).version == game.version + 1


async def test_a_change_that_meets_another_under_the_lock_leaves_no_trace(club, toy):
    path = await toy()
    game = await read(club, path)
    async with locked(club.server, game.id) as held:
        held.touch()
        saving = asyncio.create_task(save_a_commit(club, game, 1))
        await asyncio.wait([saving], timeout=0.2)
    assert not await saving
    assert await traces(club, path) == ([], [(True, 0), (True, 0)], 0)
    assert game.seats[0].waiting
