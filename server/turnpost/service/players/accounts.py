"""A player's own settings: name, time zone, quiet hours, vacations and address."""

from datetime import datetime, timedelta
from math import ceil

from pydantic import Field

from turnpost.engine import Model, Name
from turnpost.service.common import Caller, Conflict, NotFound, Server
from turnpost.service.common.clock import QuietHours
from turnpost.service.common.schemas import ResponseModel, TimeZone
from turnpost.service.players import addresses
from turnpost.store import absences, competitions, players
from turnpost.store.database import Connection
from turnpost.store.players import Player

DAY = timedelta(days=1)


class Profile(ResponseModel):
    id: str
    email: str | None
    name: str
    named: bool
    """False until they give a name. The start of their address stands in for it."""
    may_invite: bool
    """May invite an address that isn't a member yet."""
    disabled: bool
    time_zone: str
    quiet_hours: QuietHours | None
    mail_problem: str | None
    """Why mail to this address has stopped."""
    unsubscribed: bool
    listed: bool
    """Other members find them in the directory, once they are `named`, and see their page."""
    seat_offers: bool
    """They are mailed when a seat falls vacant."""
    created_at: datetime


class Account(Profile):
    vacation_until: datetime | None
    vacation_days_left: int


class AccountChanges(Model):
    """Fields that are left out stay as they are."""

    name: Name = Field(default_factory=str)
    time_zone: TimeZone = Field(default_factory=str)
    quiet_hours: QuietHours | None = None
    unsubscribed: bool = Field(default_factory=bool)
    listed: bool = Field(default_factory=bool)
    seat_offers: bool = Field(default_factory=bool)


class NewVacation(Model):
    days: int = Field(ge=1, le=365)


async def show(server: Server, caller: Caller) -> Account:
    async with server.db.read() as connection:
        return await _account(server, connection, caller.account())


async def change(server: Server, caller: Caller, changes: AccountChanges) -> Account:
    player_id, values = caller.account(), changes.model_dump(exclude_unset=True)
    async with server.db.write() as connection:
        await players.change(connection, player_id, **values)
        if values.get("unsubscribed") is False:
            await addresses.resend_blocked(server, connection, player_id)
        return await _account(server, connection, player_id)


async def start_vacation(server: Server, caller: Caller, days: int) -> Account:
    player_id, now = caller.account(), server.now()
    async with server.db.write() as connection:
        await players.lock(connection, player_id)
        account = await _account(server, connection, player_id)
        if account.vacation_until:
            raise Conflict("you are on vacation already; end it first")
        if days > account.vacation_days_left:
            raise Conflict(
                f"you have {account.vacation_days_left} of {server.settings.vacation_days} "
                "vacation days left in these twelve months"
            )
        await absences.add_vacation(connection, player_id, now, now + days * DAY)
        return await _account(server, connection, player_id)


async def end_vacation(server: Server, caller: Caller) -> Account:
    """Days not yet begun are given back."""
    player_id, now = caller.account(), server.now()
    async with server.db.write() as connection:
        await absences.end_vacation(connection, player_id, now)
        await competitions.note_return(connection, player_id, now)
        return await _account(server, connection, player_id)


async def existing(connection: Connection, player_id: str) -> Player:
    player = await players.by_id(connection, player_id)
    if player is None:
        raise NotFound("there is no player with that id")
    return player


async def _account(server: Server, connection: Connection, player_id: str) -> Account:
    now, player = server.now(), await existing(connection, player_id)
    taken = await absences.vacations_since(connection, player_id, now - 365 * DAY)
    days = sum(max(1, ceil((end - start) / DAY)) for start, end in taken)
    return Account(
        **dict(Profile.model_validate(player)),
        vacation_until=next((end for _, end in taken if end > now), None),
        vacation_days_left=max(0, server.settings.vacation_days - days),
    )
