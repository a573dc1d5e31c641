"""Joining a competition, and withdrawing from it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import Field

from turnpost.club.ratings import Rating
from turnpost.engine import Model
from turnpost.service.common import Caller, Conflict, Forbidden, NotFound, Server, quotas
from turnpost.service.common.schemas import Id
from turnpost.service.competitions import running
from turnpost.store import competitions, matches
from turnpost.store.competitions import Competition, Entrant, EntrantStatus, Status
from turnpost.store.database import Connection

MAX_ENTRANTS = 128
MAX_ON_A_LADDER = 2000
MAX_GAMES_AT_ONCE = 10


class Joining(Model):
    games: int | None = Field(None, ge=1, le=MAX_GAMES_AT_ONCE)
    """On a ladder: how many games I want at once. It is 1 at first."""


class Withdrawal(Model):
    player: Id | None = None
    """Somebody else: for the admin or, before the start, the organiser."""


def most(format: str) -> int:
    return MAX_ON_A_LADDER if format == "ladder" else MAX_ENTRANTS


def organises(caller: Caller, competition: Competition) -> bool:
    return caller.admin or caller.player_id == competition.organiser_id


def by_seed(entrants: Sequence[Entrant], rated: Mapping[str, Rating]) -> list[Entrant]:
    def order(one: Entrant) -> tuple[bool, float]:
        return one.seed is None, one.seed or -rated.get(one.player_id, Rating()).mu

    return sorted(entrants, key=order)


async def existing(
    connection: Connection, caller: Caller, id: str, *, lock: bool = False
) -> Competition:
    caller.require_member()
    competition = await competitions.get(connection, id, lock=lock)
    if competition is None:
        raise NotFound("there is no competition with that id")
    return competition


async def join(server: Server, caller: Caller, id: str, wanted: Joining) -> None:
    """Joining again changes only how many games a ladder gives."""
    player_id = caller.account()
    async with server.db.write() as connection:
        competition = await existing(connection, caller, id, lock=True)
        field = await competitions.entrants(connection, id)
        own = next((one for one in field if one.player_id == player_id), None)
        if not (own and own.status == EntrantStatus.ENTERED):
            await _check_room(connection, competition, field, own)
        elif not competition.is_ladder or wanted.games in {None, own.games_at_once}:
            return
        await quotas.charge(server, connection, quotas.ENTRIES, player_id)
        if own is None:
            await competitions.enter(connection, id, [player_id], server.now(), wanted.games or 1)
        else:
            games = wanted.games or own.games_at_once
            values = {"status": EntrantStatus.ENTERED, "games_at_once": games}
            await competitions.change_entrant(connection, id, player_id, **values)
        await _note_change(server, connection, competition)
    await running.catch_up_briefly(server, id)


async def withdraw(server: Server, caller: Caller, id: str, wanted: Withdrawal) -> None:
    """Their open games are forfeited, and their results so far stand."""
    player_id = wanted.player or caller.account()
    async with server.db.read() as connection:
        await existing(connection, caller, id)
    # Whoever has just won the last game is the champion, and has nothing to withdraw from.
    await running.advance(server, id)
    async with server.db.write() as connection:
        competition = await existing(connection, caller, id, lock=True)
        is_open = competition.status == Status.OPEN
        arranges = caller.admin or (is_open and organises(caller, competition))
        if player_id != caller.player_id and not arranges:
            raise Forbidden("only the admin or, before the start, its organiser may do that")
        if competition.status == Status.FINISHED:
            raise Conflict("the competition is over")
        if is_open:
            await competitions.remove_entrant(connection, id, player_id)
        elif await competitions.withdraw(connection, id, player_id):
            await _note_change(server, connection, competition)
    await running.advance(server, id)


async def withdraw_from_all(server: Server, admin: Caller, player_id: str) -> None:
    for id, status, _ in await competitions.entered_by(server.db, player_id):
        if status != Status.FINISHED:
            with suppress(Conflict, NotFound):  # It has just finished, or been deleted.
                await withdraw(server, admin, id, Withdrawal(player=player_id))


async def _check_room(
    connection: Connection, competition: Competition, field: list[Entrant], own: Entrant | None
) -> None:
    if competition.status != Status.OPEN and not competition.is_ladder:
        raise Conflict("the competition has started, so nobody can join it now")
    limit = most(competition.format)
    if sum(one.status == EntrantStatus.ENTERED for one in field) >= limit:
        raise Conflict(f"the competition is full: it takes {limit} entrants")
    has_withdrawn = own and own.status == EntrantStatus.WITHDRAWN
    if (
        own
        and has_withdrawn
        and await matches.open_for(connection, competition.id, [own.player_id])
    ):
        raise Conflict("the games that you left are still being forfeited; try again soon")


async def _note_change(server: Server, connection: Connection, competition: Competition) -> None:
    due_at = server.now() if competition.status == Status.PLAYING else competition.due_at
    await competitions.change(connection, competition.id, due_at=due_at)
