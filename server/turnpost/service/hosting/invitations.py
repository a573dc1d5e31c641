"""Who may invite whom, and how often."""

from dataclasses import dataclass, replace

from turnpost.engine import Problem, Refusal
from turnpost.service.common import Caller, Forbidden, Server, quotas
from turnpost.store import players
from turnpost.store.database import Connection
from turnpost.store.game import Game, Seat
from turnpost.store.players import Player


@dataclass(frozen=True)
class Guest:
    """Somebody who may be invited."""

    email: str | None
    player: Player | None
    """None if they aren't a member yet."""


def inviter(caller: Caller, game: Game, seat: Seat) -> Caller:
    """In the lobby a host's mailed link may invite too, but never gives the host's seat away."""
    if caller.hosts(game) and seat.player_id != caller.player_id:
        return replace(caller, only_game=None)
    return caller


async def find(
    connection: Connection, caller: Caller, email: str | None, player_id: str | None
) -> Guest:
    """By their address or else their id. Raises unless the caller may invite them."""
    caller.require_member()
    if email is None:
        member = await players.by_id(connection, player_id or "")
        if member is None or member.disabled or not caller.can_find(member):
            message = f"the directory has no member with the id {player_id}"
            raise Refusal(Problem("bad_seats", message, field="seats"))
        return Guest(member.email, member)
    known = await players.by_email(connection, email)
    if known and known.disabled:
        raise Refusal(Problem("bad_seats", f"{email} can't be invited", field="seats"))
    if not (known or caller.admin):
        host = await players.by_id(connection, caller.account())
        if not (host and host.may_invite):
            raise Forbidden(f"{email} isn't a member, and you may invite only members")
    return Guest(email, known)


async def admit(server: Server, connection: Connection, caller: Caller, guest: Guest) -> Player:
    """Counts the invitation, and gives the guest's player, who is made if need be."""
    known, email = guest.player, guest.email or ""
    if not caller.admin and not (known and known.id == caller.player_id):
        to = quotas.normalised_address(email)
        await quotas.charge(server, connection, quotas.INVITATIONS_SENT, caller.account())
        await quotas.charge(server, connection, quotas.INVITATIONS_BETWEEN, caller.account() + to)
        await quotas.charge(server, connection, quotas.INVITATIONS_RECEIVED, to)
    player = (
        known
        or await players.add(connection, email, None, server.now())
        or await players.by_email(connection, email)
    )
    assert player is not None
    return player
