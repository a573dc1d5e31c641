"""How finished games came out, and who played them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

from turnpost.service.common import Caller, Conflict, Server
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import onlookers, verdicts
from turnpost.store import games, results
from turnpost.store.game import Game, Seat


class SeatHolder(ResponseModel):
    player: str | None = None
    """Their id; null once they have been erased."""
    name: str = "Erased"
    listed: bool = False
    """`GET /players/{id}` shows them to every member."""
    left: Literal["handed_on", "surrendered", "booted"] | None
    """Null if they stayed."""


class SeatResult(ResponseModel):
    name: str
    team: str | None
    player: str | None
    """The id of its last player; null for a bot."""
    status: str
    outcome: verdicts.Outcome
    place: int | None
    """From 1; ties share one. Null in a game that is void or was cancelled."""
    holders: list[SeatHolder]
    """Everyone who played it, in order."""


class Result(ResponseModel):
    id: str
    name: str
    rules: str
    finished_at: datetime
    kind: verdicts.Kind
    turn: int
    reason: str
    """Why it ended, or else `corrected` or `void`."""
    correction: str | None
    """The admin's reason for that. Only the seats, the host and the admin are told."""
    rated: bool
    """It counts for ratings."""
    public: bool
    seats: list[SeatResult]


class GameResult(Result):
    ref: str | None
    cursor: str
    """Pass it to get the results that came later."""


async def finished(server: Server, caller: Caller, paging: Paging) -> Page[GameResult]:
    """Every result, in the order in which they came. A correction comes as a new one."""
    caller.require_admin()
    numbers = await results.after(server.db, paging.number or 0, paging.limit + 1)
    found, cursor = await _page(server, numbers, paging)
    return Page(items=await in_full(server, found), next=cursor)


async def public(
    server: Server, caller: Caller, paging: Paging, player_id: str | None = None
) -> Page[Result]:
    """Of public games, the latest first: all, or those in which one player has held a seat."""
    caller.require_member()
    numbers = await results.public(server.db, player_id, paging.number, paging.limit + 1)
    found, cursor = await _page(server, numbers, paging)
    return Page(items=await _for_reader(server, caller, found), next=cursor)


async def one(server: Server, caller: Caller, game_id: str) -> Result:
    game = await onlookers.followed_game(server, caller, game_id)
    if game.result is None:
        raise Conflict("the game isn't over yet")
    [result] = await _for_reader(server, caller, [game])
    return result


async def in_full(server: Server, found: Sequence[Game]) -> list[GameResult]:
    """As the admin sees them."""
    held_by = {player for game in found for seat in game.seats for player in _players(seat)}
    names = await results.names(server.db, held_by)
    return [_result(game, names) for game in found]


async def _page(
    server: Server, numbers: Mapping[str, int], paging: Paging
) -> tuple[list[Game], str | None]:
    """One that has been corrected meanwhile is left out, or its cursor would skip others."""
    page = paging.page(list(numbers), numbers.get)
    found = await games.get_many(server.db, page.items)
    return [game for game in found if game.finish_number == numbers[game.id]], page.next


async def _for_reader(server: Server, caller: Caller, found: Sequence[Game]) -> list[Result]:
    return [
        Result(**dict(full) | ({"correction": None} if onlookers.is_onlooker(caller, game) else {}))
        for game, full in zip(found, await in_full(server, found), strict=True)
    ]


def _result(game: Game, names: Mapping[str, results.Named]) -> GameResult:
    verdict = verdicts.of(game)
    assert verdict is not None and game.finished_at is not None
    seats = [
        SeatResult(
            name=seat.name,
            team=seat.team,
            player=seat.player_id,
            status=seat.status,
            outcome=verdict.outcome(seat),
            place=verdict.place(seat),
            holders=_holders(seat, names),
        )
        for seat in game.seats
    ]
    return GameResult(
        id=game.id,
        name=game.name,
        rules=game.rules,
        ref=game.ref,
        finished_at=game.finished_at,
        kind=verdict.kind,
        turn=verdict.turn,
        reason=verdict.reason,
        correction=game.correction["reason"] if game.correction else None,
        rated=game.rated and verdict.counts,
        public=game.public,
        seats=seats,
        cursor=str(game.finish_number),
    )


def _players(seat: Seat) -> list[str]:
    """One who was only invited never held it."""
    last = [seat.player_id] if seat.player_id and seat.seated else []
    return [*(seat.former_players or ()), *last]


def _holders(seat: Seat, names: Mapping[str, results.Named]) -> list[SeatHolder]:
    def holder(player: str | None, left: str | None) -> SeatHolder:
        known = names.get(player or "")
        return SeatHolder(**vars(known), left=left) if known else SeatHolder(left=left)

    earlier = [holder(player, "handed_on") for player in seat.former_players or ()]
    was_erased = not (seat.player_id or seat.bot or earlier)
    if seat.seated and (seat.player_id or was_erased):
        return [*earlier, holder(seat.player_id, seat.status if seat.has_quit else None)]
    return earlier
