"""Games as the API shows them. Nothing here gives away a position, a hand or an address."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Select, select

from turnpost.engine import codec, journal
from turnpost.service.common.access import Caller, my_game
from turnpost.service.common.clock import Clock
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.common.server import Server
from turnpost.service.games import open_step, positions
from turnpost.store import games, tables
from turnpost.store.database import Connection
from turnpost.store.games import Game, GameStatus, Seat

_games, _seats, _players = tables.games.c, tables.seats.c, tables.players.c


class SeatSummary(ResponseModel):
    name: str
    team: str | None
    status: str
    """open, invited, declined, joined, eliminated, surrendered or booted."""
    bot: bool
    vacant: bool
    """Any member may take it."""
    misses: int
    mail_failing: bool
    """Its player's address is dead. Only the host, the admin and that player are told."""
    began_at: datetime | None = None
    committed_at: datetime | None = None
    seconds: float | None = None


class GameSummary(ResponseModel):
    id: str
    name: str
    rules: str
    options: dict[str, Any]
    clock: Clock | None
    status: Literal["lobby", "playing", "paused", "finished"]
    step: int
    """0 in the lobby. Once the game is over, the step whose save is the final position."""
    turn: int | None
    phase: str | None
    waiting_for: list[str]
    deadline: datetime | None
    move_order: list[str] | None
    winners: list[str]
    reason: str | None
    """Why it ended."""
    seed_hash: str
    seats: list[SeatSummary]
    you: str | None
    """Your seat's name."""
    must_begin: bool
    """You see nothing of the position until you begin."""
    hosting: bool
    ref: str | None
    """Shown to its creator."""
    version: int
    """Goes up whenever anything about the game changes."""


class SeatResult(ResponseModel):
    name: str
    team: str | None
    player: str | None
    """The player's id; null for a bot."""
    status: str
    outcome: Literal["won", "lost", "none"]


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


async def one(server: Server, caller: Caller, game: Game | str) -> GameSummary:
    if isinstance(game, str):
        game = await my_game(server, caller, game)
    async with server.db.read() as connection:
        return (await _summaries(server, connection, caller, [game]))[0]


async def mine(
    server: Server, caller: Caller, paging: Paging, *, waiting: bool = False
) -> Page[GameSummary]:
    """Newest first: those where the caller has a seat, or is the host."""
    if caller.player_id is None and not waiting:
        return await every(server, caller, paging)
    seated = select(_seats.game_id).where(_seats.player_id == caller.account())
    if waiting:
        return await _page(server, caller, paging, seated.where(_seats.waiting))
    hosted = select(_games.id).where(_games.host_id == caller.player_id)
    return await _page(server, caller, paging, seated, hosted)


async def with_vacant_seats(server: Server, caller: Caller, paging: Paging) -> Page[GameSummary]:
    if not caller.admin:
        caller.account()
    return await _page(
        server, caller, paging, select(_seats.game_id).where(_seats.vacant).distinct()
    )


async def every(
    server: Server, caller: Caller, paging: Paging, status: str | None = None
) -> Page[GameSummary]:
    caller.require_admin()
    query = select(_games.id)
    return await _page(
        server, caller, paging, query.where(_games.status == status) if status else query
    )


async def results(server: Server, caller: Caller, paging: Paging) -> Page[GameResult]:
    """Finished games, in the order in which they finished."""
    caller.require_admin()
    query = select(_games.id).where(_games.finish_number > (paging.number or 0))
    async with server.db.read() as connection:
        ids = await connection.scalars(query.order_by(_games.finish_number).limit(paging.limit + 1))
        found = await games.load_many(connection, list(ids))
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


async def _page(
    server: Server, caller: Caller, paging: Paging, *queries: Select[Any]
) -> Page[GameSummary]:
    ids: set[str] = set()
    async with server.db.read() as connection:
        for query in queries:
            game_id = query.selected_columns[0]
            older = query.where(game_id < paging.cursor) if paging.cursor else query
            ids.update(
                await connection.scalars(older.order_by(game_id.desc()).limit(paging.limit + 1))
            )
        found = await games.load_many(connection, sorted(ids, reverse=True)[: paging.limit + 1])
        shown = await _summaries(server, connection, caller, found)
    return paging.page(shown, lambda game: game.id)


async def _summaries(
    server: Server, connection: Connection, caller: Caller, found: Sequence[Game]
) -> list[GameSummary]:
    overseen = {
        seat.player_id
        for game in found
        for seat in game.seats
        if caller.admin or caller.hosts(game) or seat.player_id == caller.player_id
    }
    dead = select(_players.id).where(_players.id.in_(overseen), _players.mail_problem.is_not(None))
    failing = set(await connection.scalars(dead))
    return [
        _summary(
            caller,
            game,
            codec.show_options(await positions.rules_of(server, connection, game)),
            failing,
        )
        for game in found
    ]


def _summary(caller: Caller, game: Game, options: codec.Json, failing: set[str]) -> GameSummary:
    phase, result, names = game.phase, game.result, game.names
    you, oversees = game.seat_of(caller.player_id), caller.admin or caller.hosts(game)
    standing = phase or result
    return GameSummary(
        id=game.id,
        name=game.name,
        rules=game.rules,
        options=options,
        clock=open_step.clock_of(game),
        status=game.status,
        step=game.step,
        turn=standing.turn if standing and game.step else None,
        phase=phase and phase.name,
        waiting_for=[seat.name for seat in game.seats if seat.waiting],
        deadline=game.deadline if game.status == GameStatus.PLAYING else None,
        move_order=[names[n] for n in phase.move_order] if phase and phase.move_order else None,
        winners=[names[number] for number in result.winners] if result else [],
        reason=result and result.reason,
        seed_hash=journal.seed_hash(game.seed),
        seats=[
            _seat(seat, seat.player_id in failing and (oversees or seat is you))
            for seat in game.seats
        ],
        you=you and you.name,
        must_begin=you is not None and open_step.must_begin(game, you),
        hosting=caller.hosts(game),
        ref=game.ref if oversees else None,
        # Each begin is a change, and when another seat began is secret until the step resolves.
        version=game.version - sum(s.began_at is not None for s in game.seats if s is not you),
    )


def _seat(seat: Seat, mail_failing: bool) -> SeatSummary:
    return SeatSummary.model_validate(
        {**vars(seat), **(seat.timing or {"began_at": None}), "mail_failing": mail_failing}
    )
