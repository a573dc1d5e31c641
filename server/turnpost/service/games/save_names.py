"""Names for the saves that the server makes. No two that a player gets have the same."""

import re

from turnpost.engine import Phase
from turnpost.engine.inputs import Orders
from turnpost.engine.journal import Entry
from turnpost.service.common import Server
from turnpost.service.games import turn_names
from turnpost.store import games, order_lists
from turnpost.store.game import Game, Seat


async def of(server: Server, game: Game, seat: Seat, opening: Entry) -> str:
    """Of the seat's save of the step that `opening` opened."""
    step, turn = opening.open_step, opening.phase.turn
    if chosen := await _chosen(server, game, seat, opening):
        return chosen
    first = await turn_names.opening(server, game, 1)
    assert first is not None
    # While each step has been one turn, the turn is enough to tell them apart.
    moment = f"turn-{turn}" if step - 1 == turn - first.turn else f"turn-{turn}-step-{step}"
    return f"{await _game_part(server, game, seat)}-{_seat_part(game, seat)}-{moment}.json"


async def _chosen(server: Server, game: Game, seat: Seat, opening: Entry) -> str | None:
    """The name that the last list gave, if this is the seat that it was meant for."""
    lists = await order_lists.of_step(server.db, game.id, opening.step)
    played = lists.values() if isinstance(opening.input, Orders) else ()
    namer = next((one for one in played if one.committed_at and one.save_as), None)
    if namer is None or namer.save_as is None or seat.number != _receiver(opening, namer.seat):
        return None
    name = namer.save_as
    earlier = await order_lists.save_names(server.db, game.id, opening.step)
    if name.casefold() not in map(str.casefold, earlier) and not _could_be_ours(game, name):
        return name
    stem, dot, ending = name.rpartition(".")
    return f"{stem or name}-step-{opening.open_step}{stem and dot + ending}"


def _receiver(opening: Entry, namer: int) -> int:
    phase = opening.phase
    readers = (
        (*phase.actors, *phase.tell) if isinstance(phase, Phase) else range(len(opening.acted))
    )
    return next((seat for seat in readers if seat != namer), namer)


def _could_be_ours(game: Game, name: str) -> bool:
    ours = rf"-step-\d|^{re.escape(_key(game.name))}-.+-turn-\d"
    return re.search(ours, name.casefold()) is not None


async def _game_part(server: Server, game: Game, seat: Seat) -> str:
    """The oldest of a player's games with one name keeps it, unless they came to it late."""
    theirs = await games.names_for(server.db, seat.player_id)
    namesakes = [other for other, name in theirs if _key(name) == _key(game.name)]
    is_first = all(game.id <= other for other in namesakes) and not seat.former_players
    return _slug(game.name) if is_first or len(namesakes) < 2 else f"{_slug(game.name)}-{game.id}"


def _seat_part(game: Game, seat: Seat) -> str:
    has_twin = any(_key(other.name) == _key(seat.name) for other in game.seats[: seat.number])
    return _slug(seat.name) + f"-{seat.number + 1}" * has_twin


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-")[:40] or "game"


def _key(name: str) -> str:
    """Some file systems ignore case."""
    return _slug(name).casefold()
