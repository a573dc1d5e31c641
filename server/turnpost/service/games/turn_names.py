"""Programs count in steps, and people in turns. This goes from the one to the other."""

from dataclasses import dataclass

from turnpost.engine import Phase
from turnpost.engine.inputs import Rewind
from turnpost.service.common import Conflict, Server
from turnpost.store import entries
from turnpost.store.game import Game, Seat


@dataclass(frozen=True)
class Opening:
    """How a step opened."""

    turn: int
    actors: tuple[int, ...]
    out: tuple[int, ...]
    follows: int
    """The step whose play led to this position, leaving out what was rewound. 0 for the set-up."""


async def opening(server: Server, game: Game, step: int) -> Opening | None:
    """None if the game has had no such step."""
    key, found = (game.id, step), server.openings.get((game.id, step))
    while found is None and (entry := await entries.opening(server.db, game.id, step)):
        if isinstance(entry.input, Rewind):
            step = entry.input.to_step
        else:
            actors = entry.phase.actors if isinstance(entry.phase, Phase) else ()
            found = Opening(entry.phase.turn, actors, entry.phase.out, entry.step)
            server.openings[key] = found
    return found


async def of_step(server: Server, game: Game, step: int) -> str:
    if step == game.step and game.phase:
        return f"turn {game.phase.turn}"
    found = await opening(server, game, step)
    return f"turn {found.turn}" if found else "the set-up"


async def of_position(server: Server, game: Game, step: int) -> str:
    """Like `of_step`, but it also says how far the turn had gone as the step opened."""
    here = await opening(server, game, step)
    before = here and await opening(server, game, here.follows)
    if here is None or before is None or before.turn != here.turn:
        return await of_step(server, game, step)
    if len(here.actors) == 1 and here.actors != before.actors:
        return f"{game.names[here.actors[0]]}'s move in turn {here.turn}"
    return f"a point within turn {here.turn}"


async def first_step(server: Server, game: Game, turn: int, seat: Seat | None = None) -> int:
    """Of that turn, or of that seat's part in it, in the play that led to the present position."""
    step, first = game.step, None
    while (found := await opening(server, game, step)) and found.turn >= turn:
        if found.turn == turn and (seat is None or seat.number in found.actors):
            first = step
        step = found.follows
    if first is None:
        whose = f"move of {seat.name}'s in " if seat else ""
        raise Conflict(f"this game has had no {whose}turn {turn}")
    return first
