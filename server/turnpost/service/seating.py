"""A seat changing hands."""

from sqlalchemy import delete, select, update

from turnpost.service import game_log, hooks, quotas, waiting
from turnpost.service.access import Caller, playing_seat, visible
from turnpost.service.errors import Conflict
from turnpost.service.locking import Locked, locked
from turnpost.service.server import Server
from turnpost.store import order_lists, tables
from turnpost.store.games import Game, Seat, SeatStatus
from turnpost.store.outbox import State


async def hand_over(held: Locked, seat: Seat, player_id: str) -> None:
    """The new player is invited, and the old one shut out at once."""
    game = held.game
    if game.seat_of(player_id):
        raise Conflict("that player holds a seat in this game already")
    if seat.player_id:
        await _shut_out(held, seat.player_id)
    seat.player_id, seat.status, seat.vacant = player_id, SeatStatus.INVITED, False
    seat.misses = 0
    if seat.bot:
        await take_from_bot(held, seat)
    give_full_clock(held, seat)


async def welcome(held: Locked, seat: Seat) -> None:
    """A player takes up a seat in a game that is under way."""
    give_full_clock(held, seat)
    held.mail("turn", [seat])
    await hooks.your_turn(held, [seat] if seat.waiting else [])


async def take_from_bot(held: Locked, seat: Seat) -> None:
    game, seat.bot = held.game, False
    if game.phase and not game.closed and seat.number in game.phase.actors:
        stored = await order_lists.of_seat(held.connection, game.id, game.step, seat.number)
        seat.waiting = not (stored and stored.committed_at)


def give_full_clock(held: Locked, seat: Seat) -> None:
    game = held.game
    if game.phase and not game.closed and (seat.waiting or seat.overdue):
        seat.waiting, seat.overdue = seat.number in game.phase.actors, False
        earlier = game.deadline
        waiting.start_clock(game, held.now)
        if earlier and game.deadline and earlier > game.deadline:
            waiting.set_deadline(game, earlier, game.paused_at or held.now)


async def ask_for_substitute(server: Server, caller: Caller, game_id: str, wanted: bool) -> Game:
    """The seat stays the caller's to play until another member takes it."""
    async with locked(server, game_id) as held:
        game = visible(caller, held.game)
        seat = playing_seat(caller, game)
        player_id = caller.account()
        if game.phase is None or seat.out:
            raise Conflict("your seat is no longer in play")
        if wanted and not seat.vacant:
            await quotas.charge(server, held.connection, quotas.HOST_ACTS, player_id)
            line = await game_log.add(held, caller, "ask_substitute")
            held.mail("news", [other for other in held.seated if other is not seat], line=line)
        seat.vacant = wanted
    return game


async def _shut_out(held: Locked, player_id: str) -> None:
    game, seats, outbox = held.game, tables.seats.c, tables.outbox.c
    if game.host_id == player_id:
        game.host_id = None
    # A mail that is being marked sent locks its seat and then its notice, so this does the same.
    their_seat = select(seats.number).where(seats.game_id == game.id, seats.player_id == player_id)
    await held.connection.execute(their_seat.with_for_update(key_share=True))
    # The outbox before the codes: a mail that is going out this instant has then stored its own.
    unsent = update(tables.outbox).where(
        outbox.game_id == game.id, outbox.player_id == player_id, outbox.state != State.SENT
    )
    await held.connection.execute(unsent.values(state=State.DROPPED, due_at=None))
    for table in (tables.codes, tables.tokens):
        theirs = table.c.game_id == game.id, table.c.player_id == player_id
        await held.connection.execute(delete(table).where(*theirs))
