"""How finished games came out."""

from datetime import datetime
from typing import Literal

from sqlalchemy import select

from turnpost.service.common import Caller, Server
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.store import games, tables
from turnpost.store.games import Game, Seat, SeatStatus

_games = tables.games.c


class SeatResult(ResponseModel):
    name: str
    team: str | None
    player: str | None
    """The player's id; null for a bot."""
    status: str
    outcome: Literal["won", "lost", "none"]
    place: int | None
    """From 1; ties share one. Null in a game that was cancelled."""


class GameResult(ResponseModel):
    id: str
    name: str
    rules: str
    ref: str | None
    finished_at: datetime
    reason: str
    seats: list[SeatResult]
    cursor: str
    """Pass it to get the games that finished later."""


async def finished(server: Server, caller: Caller, paging: Paging) -> Page[GameResult]:
    """Finished games, in the order in which they finished."""
    caller.require_admin()
    query = select(_games.id).where(_games.finish_number > (paging.number or 0))
    rows = await server.db.rows(query.order_by(_games.finish_number).limit(paging.limit + 1))
    found = await games.get_many(server.db, [row.id for row in rows])
    return paging.page([result_of(game) for game in found], lambda result: result.cursor)


def result_of(game: Game) -> GameResult:
    assert game.result is not None and game.finished_at is not None
    winners = game.result.winners
    seats = [
        SeatResult(
            name=seat.name,
            team=seat.team,
            player=seat.player_id,
            status=seat.status,
            place=place_of(game, seat),
            outcome="won" if seat.number in winners else "lost" if winners or seat.out else "none",
        )
        for seat in game.seats
    ]
    return GameResult(
        id=game.id,
        name=game.name,
        rules=game.rules,
        ref=game.ref,
        finished_at=game.finished_at,
        reason=game.result.reason,
        seats=seats,
        cursor=str(game.finish_number),
    )


def place_of(game: Game, seat: Seat) -> int | None:
    """Winners come first, and those who left last. The rules may rank the seats between."""
    result = game.result
    if result is None or game.entry is None:
        return None

    def rank(one: Seat) -> tuple[bool, bool, int]:
        left = one.status in {SeatStatus.SURRENDERED, SeatStatus.BOOTED}
        ruled = result.places[one.number] if result.places else one.out
        return (False, False, 0) if one.number in result.winners else (True, left, ruled)

    return 1 + sum(rank(other) < rank(seat) for other in game.seats)
