"""What any member may know of another."""

from datetime import datetime

from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.common.schemas import Paging
from turnpost.service.members.directory import Member
from turnpost.service.ratings import standings
from turnpost.service.ratings.standings import PlayerRating
from turnpost.service.results import listing
from turnpost.store import players, reliability

LATEST_GAMES = 20


class MemberProfile(Member):
    since: datetime
    ratings: list[PlayerRating]
    games: list[listing.Result]
    """Their latest finished public games."""
    older_games: str | None
    """The `cursor` for the rest of them, from `GET /results` with this `player`."""
    deadlines_missed: int
    """Even where the game went on waiting, but not where their draft was played."""
    games_left: int
    """Those in which they surrendered, were booted, or handed their seat on."""


async def show(
    server: Server, caller: Caller, player_id: str, cursor: str | None = None
) -> MemberProfile:
    caller.require_member()
    player = await players.get(server.db, player_id)
    if player is None or player.is_erased or not caller.can_find(player):
        raise NotFound("there is no such member, or they stay out of the directory")
    paging = Paging(cursor=cursor, limit=LATEST_GAMES)
    games = await listing.public(server, caller, paging, player.id)
    return MemberProfile(
        id=player.id,
        name=player.shown_name,
        since=player.created_at,
        ratings=await standings.of_player(server, player.id),
        games=games.items,
        older_games=games.next,
        deadlines_missed=await reliability.deadlines_missed(server.db, player.id),
        games_left=await reliability.games_left(server.db, player.id),
    )
