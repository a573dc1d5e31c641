"""What a seat does besides giving orders: beginning, and surrendering."""

from turnpost.engine import Gate
from turnpost.engine.inputs import Begin, Leave
from turnpost.service import resolving, steps, waiting
from turnpost.service.access import Caller, my_game, playing_seat, visible
from turnpost.service.errors import Conflict
from turnpost.service.locking import Locked, locked
from turnpost.service.server import Server
from turnpost.store.games import Game, Seat, SeatStatus


async def begin(server: Server, caller: Caller, game_id: str) -> Game:
    async with locked(server, game_id) as held:
        await pass_gate(held, playing_seat(caller, visible(caller, held.game)))
    return held.game


async def pass_gate(held: Locked, seat: Seat) -> None:
    game = held.game
    if not waiting.must_begin(game, seat):
        return
    waiting.require_open(game, game.step)
    if game.phase and game.phase.gate is Gate.TURN:
        await steps.apply(held, Begin(seat.number))
    else:
        seat.began_at = held.now


async def surrender(server: Server, caller: Caller, game_id: str) -> Game:
    game = await resolving.resolve_if_closed(server, await my_game(server, caller, game_id))
    async with locked(server, game) as held:
        await give_up(held, playing_seat(caller, held.game))
    return await resolving.resolve_if_closed(server, held.game)


async def give_up(held: Locked, seat: Seat) -> None:
    if seat.status == SeatStatus.SURRENDERED:
        return
    if seat.out:
        raise Conflict("you are out of this game already")
    await steps.apply(held, Leave(seat.number))
