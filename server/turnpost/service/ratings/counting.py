"""Rating each result once, in the order in which the games finished.

A game is rated in the transaction that ends it. A correction moves its pool's `rate_from` back,
and the results from there on are rated again, a batch at a time. All of it happens under the
pool's lock.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from turnpost.club.ratings import Rating, Side, rate
from turnpost.engine.journal import Entry
from turnpost.service.common import Server
from turnpost.service.games import competing, positions, runner, verdicts
from turnpost.service.games.transaction import Transaction
from turnpost.service.ratings import pools
from turnpost.store import ratings
from turnpost.store.database import Connection
from turnpost.store.game import Game, Seat
from turnpost.store.ratings import RatedSeat

LOOP = "ratings"
BATCH = 1000
"""Seats in one transaction, which on SQLite holds up every other. No game has as many."""
BREATH = 0.1
"""Seconds between batches, in which other processes can write."""


async def pool_of(tx: Transaction, last: Entry) -> pools.Pool:
    rules = await positions.rules_of(tx.server, tx.game)
    played = await runner.in_place(tx.server, pools.of, rules, positions.Position(rules, last))
    # A ladder ranks by one pool, so no file that a player sends may take a loss out of it.
    ladder = await competing.of(tx)
    return pools.of(rules) if ladder and ladder.is_ladder and ladder.pool != played.name else played


async def count(tx: Transaction, pool: pools.Pool) -> None:
    """A rated game has just ended. A result that doesn't count is kept too, for a correction."""
    game, connection = tx.game, await tx.connection()
    assert game.finish_number is not None
    seats = [
        RatedSeat(pool.name, game.finish_number, seat.number, game.id, player, tx.now)
        for seat in game.seats
        if (player := _first_holder(seat))
    ]
    if seats:
        await ratings.keep_pool(connection, pool.name, pool.title)
        await ratings.add(connection, _placed(game, seats))
        await _rate_from(connection, pool.name, game.finish_number)


async def recount(tx: Transaction) -> None:
    """The game's result has just been corrected."""
    connection = await tx.connection()
    if seats := await ratings.of_game(connection, tx.game.id):
        pool, number = seats[0].pool, seats[0].number
        await ratings.lock_pool(connection, pool)
        await ratings.set_places(connection, _placed(tx.game, seats))
        await _rate_from(connection, pool, number)


async def catch_up(server: Server) -> bool:
    """Rate one batch that a correction has left. Says whether there may be more."""
    if (pool := await ratings.pool_that_waits(server.db)) is None:
        return False
    await asyncio.sleep(BREATH)
    async with server.db.write() as connection:
        if (number := await ratings.lock_pool(connection, pool)) is not None:
            await _rate_batch(connection, pool, number)
    return True


def _first_holder(seat: Seat) -> str | None:
    """A substitute isn't rated."""
    return seat.former_players[0] if seat.former_players else seat.player_id


def _placed(game: Game, rated: Sequence[RatedSeat]) -> list[RatedSeat]:
    """A team is one side, but those who left it form another, below all who stayed."""
    verdict = verdicts.of(game)
    if verdict is None or not verdict.counts:
        return [replace(one, side=None, place=None) for one in rated]
    sides = defaultdict(list)
    for one in rated:
        seat = game.seats[one.seat]
        left = bool(seat.former_players) or seat.number in verdict.left
        sides[seat.team or seat.number, left].append(one)
    placed = []
    for side, ((_, left), members) in enumerate(sides.items()):
        place = len(game.seats) + 1 if left else min(verdict.places[one.seat] for one in members)
        placed += [replace(one, side=side, place=place) for one in members]
    return placed


async def _rate_from(connection: Connection, pool: str, number: int) -> None:
    """Unless earlier results still wait, since it then gets its turn after them."""
    waiting = await ratings.lock_pool(connection, pool)
    if waiting is None or number <= waiting:
        await _rate_batch(connection, pool, number)


async def _rate_batch(connection: Connection, pool: str, number: int) -> None:
    seats = await ratings.starting_at(connection, pool, number, BATCH)
    # A full batch may have cut its last game short.
    rest = seats[-1].number if len(seats) == BATCH else None
    seats = [seat for seat in seats if seat.number != rest]
    players = {seat.player_id for seat in seats}
    before = await ratings.latest(connection, pool, players, before=number)
    await ratings.set_ratings_after(connection, await asyncio.to_thread(_in_turn, seats, before))
    await ratings.publish(connection, pool, players)
    await ratings.set_rate_from(connection, pool, rest)


def _in_turn(
    seats: Sequence[RatedSeat], before: dict[str, Rating]
) -> list[tuple[RatedSeat, Rating | None]]:
    """Each seat with its player's rating after that game, if it counts."""
    current, rated = dict(before), []
    for _, group in groupby(seats, lambda seat: seat.number):
        game, sides = list(group), defaultdict(list)
        for seat in game:
            if seat.place is not None:
                sides[seat.side, seat.place].append(seat.player_id)
        after = rate([Side(players, place) for (_, place), players in sides.items()], current)
        current |= after
        rated += [(seat, after.get(seat.player_id)) for seat in game]
    return rated
