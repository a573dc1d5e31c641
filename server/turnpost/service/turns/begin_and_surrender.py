"""What a seat does besides giving orders: beginning, and surrendering."""

from turnpost.engine import Gate
from turnpost.engine.inputs import Begin, Leave
from turnpost.service.common.access import Caller, my_game, playing_seat, visible
from turnpost.service.common.errors import Conflict
from turnpost.service.common.server import Server
from turnpost.service.games import open_step
from turnpost.service.games.transaction import Transaction, locked
from turnpost.service.turns import advance, resolve
from turnpost.store.games import Game, Seat, SeatStatus


async def begin(server: Server, caller: Caller, game_id: str) -> Game:
    async with locked(server, game_id) as tx:
        await pass_gate(tx, playing_seat(caller, visible(caller, tx.game)))
    return tx.game


async def pass_gate(tx: Transaction, seat: Seat) -> None:
    game = tx.game
    if not open_step.must_begin(game, seat):
        return
    open_step.require_open(game, game.step)
    if game.phase and game.phase.gate is Gate.TURN:
        await advance.apply(tx, Begin(seat.number))
    else:
        seat.began_at = tx.now


async def surrender(server: Server, caller: Caller, game_id: str) -> Game:
    game = await resolve.resolve_if_closed(server, await my_game(server, caller, game_id))
    async with locked(server, game) as tx:
        await give_up(tx, playing_seat(caller, tx.game))
    return await resolve.resolve_if_closed(server, tx.game)


async def give_up(tx: Transaction, seat: Seat) -> None:
    if seat.status == SeatStatus.SURRENDERED:
        return
    if seat.out:
        raise Conflict("you are out of this game already")
    await advance.apply(tx, Leave(seat.number))
