"""Who may invite whom, and how often."""

from dataclasses import replace

from turnpost.engine import Problem, Refusal
from turnpost.service.common import Caller, Forbidden, Server, quotas
from turnpost.store import players
from turnpost.store.database import Connection
from turnpost.store.games import Game, Seat
from turnpost.store.players import Player


def inviter(caller: Caller, game: Game, seat: Seat) -> Caller:
    """In the lobby a host's mailed link may invite too, but never gives the host's seat away."""
    if caller.hosts(game) and seat.player_id != caller.player_id:
        return replace(caller, only_game=None)
    return caller


async def check(connection: Connection, caller: Caller, email: str) -> Player | None:
    """Raise unless the caller may invite that address. Gives its player, if it has one."""
    if not caller.admin:
        caller.account()
    known = await players.by_email(connection, email)
    if known and known.disabled:
        raise Refusal(Problem("bad_seats", f"{email} can't be invited", field="seats"))
    if not (known or caller.admin):
        host = await players.by_id(connection, caller.account())
        if not (host and host.may_invite):
            raise Forbidden(f"{email} isn't a member, and you may invite only members")
    return known


async def guest(
    server: Server, connection: Connection, caller: Caller, email: str
) -> tuple[Player, bool]:
    """The player to invite, made if need be, and whether they were known before."""
    known = await check(connection, caller, email)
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
    return player, known is not None
