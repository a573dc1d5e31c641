"""Going through a finished game, step by step. It is for its seats and, if public, every member."""

from typing import Any

from turnpost.engine import Drawing, codec
from turnpost.service.common import Caller, Conflict, Server
from turnpost.service.common.access import seat_named
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.games import jobs, onlookers, positions, runner, views
from turnpost.service.games.positions import Position
from turnpost.store import entries
from turnpost.store.game import Game


class ReplayStep(ResponseModel):
    step: int
    turn: int
    earlier: int | None
    later: int | None
    """Null at the final position. A restore from a backup can leave a gap between steps."""
    events: list[dict[str, Any]]
    """All that led to this position from the one before, with nothing hidden."""
    seat: str
    view: dict[str, Any] | None
    """The position as that seat saw it. Null where it is in files, which stay with the seats."""
    position: str | None
    """The same as text."""


async def step(
    server: Server, caller: Caller, game_id: str, number: int, seat_name: str | None
) -> ReplayStep:
    game, then, seat = await _opening(server, caller, game_id, number, seat_name)

    def look() -> tuple[codec.Json | None, str | None]:
        if then.rules.passes_files:
            return None, None
        view = then.view(seat)
        return codec.show_view(then.rules, view), then.rules.describe(view)

    view, text = await runner.in_place(server, look)
    next_entries = await entries.during(server.db, game.id, number, number)
    return ReplayStep(
        step=number,
        turn=then.entry.phase.turn,
        earlier=then.entry.step or None,
        later=next_entries[-1].opens if next_entries else None,
        events=await views.public_report(server, game, then.entry.step),
        seat=game.names[seat],
        view=view,
        position=text,
    )


async def drawing(
    server: Server, caller: Caller, game_id: str, number: int, seat_name: str | None
) -> Drawing | None:
    game, then, seat = await _opening(server, caller, game_id, number, seat_name)
    if then.rules.passes_files:
        return None
    state = then.entry.state
    return await runner.run(server, game, jobs.draw, state, seat, size=len(state))


async def _opening(
    server: Server, caller: Caller, game_id: str, number: int, seat_name: str | None
) -> tuple[Game, Position, int]:
    """The seat is the caller's own unless one is named, or else the first."""
    game = await onlookers.followed_game(server, caller, game_id)
    if game.result is None or game.entry is None:
        raise Conflict("a game can be replayed once it has been played to its end")
    own = game.seat_of(caller.player_id) or game.seats[0]
    seat = seat_named(game, seat_name) if seat_name else own
    return game, await positions.opening(server, game, number), seat.number
