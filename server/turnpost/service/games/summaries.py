"""Games as the API shows them. Nothing here gives away a position, a hand or an address."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal

from turnpost.engine import codec, journal, registry
from turnpost.service.common import Caller, Server
from turnpost.service.common.access import my_game
from turnpost.service.common.clock import Clock
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import (
    banks,
    onlookers,
    open_step,
    positions,
    runner,
    seat_deadlines,
    verdicts,
)
from turnpost.service.games.seat_deadlines import Cause, Deadline
from turnpost.store import game_lists, games, players, results
from turnpost.store.game import Game, GameStatus, MailChoice, Seat


class SeatSummary(ResponseModel):
    name: str
    team: str | None
    plays_as: str | None
    """Such as a nation or a leader, where the rules say, while the game lasts."""
    status: str
    """open, invited, declined, joined, eliminated, surrendered or booted."""
    bot: bool
    vacant: bool
    """Any member may take it."""
    misses: int
    mail_failing: bool
    """Its player's address is dead. Only the host, the admin and that player are told."""
    extra_seconds: float
    """How long after the deadline it times out, since it wasn't told of its turn in time."""
    bank: float | None
    """With a time bank: the seconds that it had as the open move began, or has for its next."""
    deadline: datetime | None
    """Its own, while a running clock waits for it."""
    put_off_by: list[Cause]
    """Why that is later than the game's, or than the end of its bank."""
    place: int | None
    """Once the game is over: from 1, and ties share one."""
    began_at: datetime | None = None
    committed_at: datetime | None = None
    seconds: float | None = None


class GameSummary(ResponseModel):
    id: str
    name: str
    rules: str
    options: dict[str, Any]
    clock: Clock | None
    private_messages: bool
    rated: bool
    public: bool
    competition: str | None
    """The id of the one that it is part of."""
    status: Literal["lobby", "playing", "paused", "finished"]
    missing_rules: bool
    """Its rule set isn't installed, so it waits with its clock stopped, and shows no options."""
    step: int
    """0 in the lobby. Once the game is over, the step whose save is the final position."""
    turn: int | None
    phase: str | None
    waiting_for: list[str]
    deadline: datetime | None
    """The step's, or when the first running bank ends. A seat's own may be later."""
    due: datetime | None
    """Your own deadline if the step waits for you, or else the first of those it waits for."""
    move_order: list[str] | None
    winners: list[str]
    reason: str | None
    """Why it ended, or else `corrected` or `void`."""
    seed_hash: str
    seats: list[SeatSummary]
    you: str | None
    """Your seat's name."""
    mail: MailChoice | None
    """How much of this game's mail you get."""
    must_begin: bool
    """You see nothing of the position until you begin."""
    hosting: bool
    ref: str | None
    """Shown to its creator."""
    version: int
    """Goes up whenever anything about the game changes."""


async def one(server: Server, caller: Caller, game: Game | str) -> GameSummary:
    if isinstance(game, str):
        game = await my_game(server, caller, game)
    return (await many(server, caller, [game]))[0]


async def followed(server: Server, caller: Caller, game_id: str) -> GameSummary:
    """Like `one`, but it may also be a public game of others."""
    game = await onlookers.followed_game(server, caller, game_id)
    return _as_followed(caller, game, await one(server, caller, game))


async def public(server: Server, caller: Caller, paging: Paging) -> Page[GameSummary]:
    """The public games that are being played, newest first."""
    caller.require_member()
    ids = await results.public_and_running(server.db, paging.cursor, paging.limit + 1)
    found = await games.get_many(server.db, ids)
    pairs = zip(found, await many(server, caller, found), strict=True)
    return paging.page([_as_followed(caller, *pair) for pair in pairs], lambda game: game.id)


def _as_followed(caller: Caller, game: Game, summary: GameSummary) -> GameSummary:
    """Options may describe the starting position, and who is on vacation is the table's affair."""
    if game.result or not onlookers.is_onlooker(caller, game):
        return summary
    unexplained: dict[str, Any] = {"deadline": None, "put_off_by": [], "extra_seconds": 0}
    seats = [seat.model_copy(update=unexplained) for seat in summary.seats]
    return summary.model_copy(
        update={"options": {}, "move_order": None, "due": summary.deadline, "seats": seats}
    )


async def mine(
    server: Server, caller: Caller, paging: Paging, *, waiting: bool = False
) -> Page[GameSummary]:
    """Newest first: those where the caller has a seat, or is the host."""
    db, before, most = server.db, paging.cursor, paging.limit + 1
    if caller.player_id is None and not waiting:
        caller.require_admin()
        return await _page(server, caller, paging, await game_lists.newest(db, before, most))
    player_id = caller.account()
    ids = await game_lists.newest_of_player(db, player_id, before, most, waiting=waiting)
    if not waiting:
        ids += await game_lists.newest_of_host(db, player_id, before, most)
    return await _page(server, caller, paging, ids)


async def with_vacant_seats(server: Server, caller: Caller, paging: Paging) -> Page[GameSummary]:
    caller.require_member()
    ids = await game_lists.newest_with_vacancy(server.db, paging.cursor, paging.limit + 1)
    return await _page(server, caller, paging, ids)


async def _page(
    server: Server, caller: Caller, paging: Paging, ids: Iterable[str]
) -> Page[GameSummary]:
    found = await games.get_many(server.db, sorted(set(ids), reverse=True)[: paging.limit + 1])
    return paging.page(await many(server, caller, found), lambda game: game.id)


async def many(server: Server, caller: Caller, found: Sequence[Game]) -> list[GameSummary]:
    overseen = {
        seat.player_id
        for game in found
        for seat in game.seats
        if caller.admin or caller.hosts(game) or seat.player_id == caller.player_id
    }
    failing = await players.with_dead_address(server.db, overseen)
    due = await seat_deadlines.as_shown(server, found, caller.player_id)
    return [
        _summary(caller, game, await _options(server, game), failing, due[game.id])
        for game in found
    ]


async def _options(server: Server, game: Game) -> codec.Json:
    """Only the rules know which of them are public."""
    if not registry.is_installed(game.rules):
        return {}
    return await runner.in_place(server, codec.show_options, await positions.rules_of(server, game))


def _summary(
    caller: Caller, game: Game, options: codec.Json, failing: set[str], due: dict[int, Deadline]
) -> GameSummary:
    phase, result, names = game.phase, verdicts.of(game), game.names
    you, oversees = game.seat_of(caller.player_id), caller.admin or caller.hosts(game)
    current = phase or result
    deadline = game.deadline if game.status == GameStatus.PLAYING else None
    own = due.get(you.number) if you else None
    return GameSummary(
        id=game.id,
        name=game.name,
        rules=game.rules,
        options=options,
        clock=open_step.clock_of(game),
        private_messages=game.private_messages,
        rated=game.rated,
        public=game.public,
        competition=game.competition_id,
        status=game.status,
        missing_rules=not registry.is_installed(game.rules),
        step=game.step,
        turn=current.turn if current and game.step else None,
        phase=phase and phase.name,
        waiting_for=[seat.name for seat in game.seats if seat.waiting],
        deadline=deadline,
        due=own.at if own else min((one.at for one in due.values()), default=deadline),
        move_order=[names[n] for n in phase.move_order] if phase and phase.move_order else None,
        winners=[names[number] for number in result.winners] if result else [],
        reason=result and result.reason,
        seed_hash=journal.seed_hash(game.seed),
        seats=[
            _seat(
                game,
                seat,
                seat.player_id in failing and (oversees or seat is you),
                due.get(seat.number),
                result.place(seat) if result else None,
            )
            for seat in game.seats
        ],
        you=you and you.name,
        mail=you.mail if you else None,
        must_begin=you is not None and open_step.must_begin(game, you),
        hosting=caller.hosts(game),
        ref=game.ref if oversees else None,
        version=game.version_for(you),
    )


def _seat(
    game: Game, seat: Seat, mail_failing: bool, due: Deadline | None, place: int | None
) -> SeatSummary:
    bank = banks.held_by(game, seat)
    more = {
        "bank": None if bank is None else bank.total_seconds(),
        "plays_as": game.plays_as(seat),
        "mail_failing": mail_failing,
        "place": place,
        "deadline": due and due.at,
        "put_off_by": due.put_off_by if due else [],
    }
    return SeatSummary.model_validate(vars(seat) | (seat.timing or {"began_at": None}) | more)
