"""The admin's care of players."""

from typing import Literal

from pydantic import Field

from turnpost.engine import Model, Name, fold, registry
from turnpost.service.common import Caller, Conflict, Server
from turnpost.service.common.schemas import Email, Page, Paging, TimeZone
from turnpost.service.competitions import entrants
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.hosting import vacancies
from turnpost.service.players import addresses, mail_alerts, tokens
from turnpost.service.players.accounts import Profile, existing
from turnpost.service.players.authentication import ADMIN_PLAYER
from turnpost.store import erasure, game_lists, keys, players, proposals, search
from turnpost.store.game import GameStatus, Seat, SeatStatus
from turnpost.store.tokens import revoke_player_tokens


class NewPlayer(Model):
    email: Email
    name: Name


class PlayerChanges(Model):
    """Fields that are left out stay as they are."""

    email: Email = Field(default_factory=str)
    """Setting it, even to what it is, also restarts mail to an address that seemed dead."""
    name: Name = Field(default_factory=str)
    time_zone: TimeZone = Field(default_factory=str)
    may_invite: bool = Field(default_factory=bool)
    disabled: bool = Field(default_factory=bool)


class PlayerFilter(Model):
    email: Email | None = None
    search: Name | None = None
    """Part of their name or address."""
    only: Literal["dead_address", "disabled"] | None = None


_EVERYONE = PlayerFilter()


class PlayerWithToken(Profile):
    token: str
    """Shown only this once."""


async def create(server: Server, caller: Caller, new: NewPlayer) -> PlayerWithToken:
    caller.require_admin()
    async with server.db.write() as connection:
        player = await players.add(connection, new.email, new.name, server.now(), may_invite=True)
        if player is None:
            raise Conflict("there is a player with that address already; reissue their token")
        token = await tokens.issue(server, connection, Caller(player.id), "from the admin")
    return PlayerWithToken(**dict(Profile.model_validate(player)), token=token)


async def every(
    server: Server, caller: Caller, paging: Paging, wanted: PlayerFilter = _EVERYONE
) -> Page[Profile]:
    caller.require_admin()
    found = await search.oldest_players(
        server.db,
        paging.cursor,
        paging.limit + 1,
        email=wanted.email,
        text=wanted.search,
        only=wanted.only,
    )
    return paging.page([Profile.model_validate(one) for one in found], lambda one: one.id)


async def show(server: Server, caller: Caller, player_id: str) -> Profile:
    caller.require_admin()
    async with server.db.read() as connection:
        return Profile.model_validate(await existing(connection, player_id))


async def change(server: Server, caller: Caller, player_id: str, changes: PlayerChanges) -> Profile:
    await show(server, caller, player_id)
    if changes.disabled and player_id == ADMIN_PLAYER:
        raise Conflict("this is the admin's own player; disabling it would lock the admin out")
    async with server.db.read() as connection:
        moves = changes.email and await addresses.is_new(connection, player_id, changes.email)
    if moves:
        await tell_their_games(server, caller, player_id, "address")
    async with server.db.write() as connection:
        await players.change(
            connection, player_id, **changes.model_dump(exclude_unset=True, exclude={"email"})
        )
        if changes.email:
            await addresses.move(server, connection, player_id, changes.email)
    return await show(server, caller, player_id)


async def reissue_token(server: Server, caller: Caller, player_id: str) -> PlayerWithToken:
    """Every earlier token of theirs stops working."""
    profile = await show(server, caller, player_id)
    await tell_their_games(server, caller, player_id, "token")
    async with server.db.write() as connection:
        await revoke_player_tokens(connection, player_id)
        token = await tokens.issue(server, connection, Caller(player_id), "from the admin")
    return PlayerWithToken(**dict(profile), token=token)


async def tell_their_games(server: Server, caller: Caller, player_id: str, act: str) -> None:
    """For an act that could show the admin a seat's secrets. It is logged before it is done."""
    for game_id in await game_lists.of_player(server.db, player_id):
        async with transaction(server, game_id) as tx:
            seat = tx.game.seat_of(player_id)
            if seat and tx.game.status != GameStatus.FINISHED:
                audit_log.add(tx, caller, act, about=seat.number)


async def erase(server: Server, caller: Caller, player_id: str) -> None:
    """Remove a player's personal data. Their games go on, and their records still verify.

    It takes several transactions; after a crash, doing it again finishes the job.
    """
    await show(server, caller, player_id)
    await entrants.withdraw_from_all(server, caller, player_id)
    async with server.db.write() as connection:
        blank = {"time_zone": "UTC", "quiet_hours": None, "mail_problem": None, "disabled": True}
        blank |= {"name": "Erased", "mail_key": keys.new_secret(), **players.address(None)}
        blank |= {"listed": False, "seat_offers": False}
        await players.change(connection, player_id, refused_at=None, **blank)
        await mail_alerts.erase(connection, player_id)
        await erasure.remove_own_rows(connection, player_id)
    for game_id in await game_lists.of_player(server.db, player_id):
        async with transaction(server, game_id) as tx:
            if seat := tx.game.seat_of(player_id):
                await _vacate(tx, seat)
                audit_log.add(tx, caller, "erase", about=seat.number)
                if seat.vacant:
                    await vacancies.offer(tx, caller)


async def _vacate(tx: Transaction, seat: Seat) -> None:
    game = tx.game
    taken = {fold(name) for name in game.names}
    free = (f"Player {n}" for n in range(seat.number + 1, 1000) if fold(f"Player {n}") not in taken)
    if game.phase and seat.seated and seat.player_id:
        # The others are still to be rated against them.
        seat.former_players = [*(seat.former_players or ()), seat.player_id]
    seat.name, seat.player_id = next(free), None
    # Proposals hold seats' names and substitutes' addresses.
    await proposals.remove_all(await tx.connection(), game.id)
    if game.competition_id:
        return  # Nobody may take the seat: it is forfeited, or else its clock boots it.
    if game.status == GameStatus.LOBBY:
        seat.status = SeatStatus.DECLINED
    elif game.phase and not seat.out:
        seat.status, seat.vacant = SeatStatus.JOINED, True
        if registry.is_installed(game.rules) and registry.rule_set(game.rules).has_bot():
            seat.bot, seat.waiting = True, False
            open_step.close_if_ready(game)
