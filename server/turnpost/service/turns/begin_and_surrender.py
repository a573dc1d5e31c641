"""What a seat does besides giving orders: beginning, and surrendering."""

from turnpost.engine import Gate
from turnpost.engine.inputs import Begin, Leave
from turnpost.service.common import Caller, Conflict, Server
from turnpost.service.common.access import my_game, playing_seat, visible
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.turns import advance, resolve
from turnpost.store.game import Game, Pending, Seat, SeatStatus


async def begin(server: Server, caller: Caller, game_id: str) -> Game:
    async with transaction(server, game_id) as tx:
        pass_gate(tx, playing_seat(caller, visible(caller, tx.game)))
    return await resolve.wait_for_result(tx)


def pass_gate(tx: Transaction, seat: Seat) -> None:
    game, given = tx.game, Begin(seat.number)
    if not open_step.must_begin(game, seat) or given in (one.input for one in game.pending):
        return
    if open_step.require_open(game, game.step).gate is Gate.TURN:
        advance.record(tx, Pending(given))
    else:
        seat.began_at = tx.now


async def surrender(server: Server, caller: Caller, game_id: str) -> Game:
    # Orders that are in already are played first.
    await resolve.catch_up(server, await my_game(server, caller, game_id))
    async with transaction(server, game_id) as tx:
        give_up(tx, playing_seat(caller, tx.game))
    return await resolve.wait_for_result(tx, step=True)


def give_up(tx: Transaction, seat: Seat) -> None:
    if seat.status == SeatStatus.SURRENDERED:
        return
    if seat.out:
        raise Conflict("you are out of this game already")
    line = audit_log.line_of(tx.game, Caller(seat.player_id), "surrender", about=seat.number)
    advance.record(tx, Pending(Leave(seat.number), line))
