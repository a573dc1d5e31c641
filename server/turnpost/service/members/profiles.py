"""What any member may know of another."""

from datetime import datetime

from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.members.directory import Member
from turnpost.store import players, reliability


class MemberProfile(Member):
    since: datetime
    deadlines_missed: int
    games_left: int
    """Those in which they surrendered, were booted, or handed their seat on."""


async def show(server: Server, caller: Caller, player_id: str) -> MemberProfile:
    caller.require_member()
    async with server.db.read() as connection:
        player = await players.by_id(connection, player_id)
    if player is None or player.is_erased or not caller.can_find(player):
        raise NotFound("there is no such member, or they stay out of the directory")
    return MemberProfile(
        id=player.id,
        name=player.shown_name,
        since=player.created_at,
        deadlines_missed=await reliability.deadlines_missed(server.db, player.id),
        games_left=await reliability.games_left(server.db, player.id),
    )
