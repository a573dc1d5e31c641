"""Ratings as members see them. Nothing here names a game, since a rated one may be private."""

from datetime import date
from typing import Any

from turnpost.club.ratings import Rating
from turnpost.engine import registry
from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.store import ratings

MAX_HISTORY = 200
"""Games in a player's graph."""


class RatingPool(ResponseModel):
    pool: str
    title: str
    catching_up: bool
    """A result was corrected, and the later ones are still being rated again."""


class _Rated(ResponseModel):
    rating: int
    """60 times `mu`. A newcomer has 1500."""
    mu: float
    sigma: float
    games: int
    provisional: bool
    """Under 10 games."""


class RatedPlayer(_Rated):
    rank: int
    player: str
    name: str
    listed: bool
    """`GET /players/{id}` shows them to every member."""


class RatingPoint(ResponseModel):
    on: date
    games: int
    rating: int


class PlayerRating(_Rated):
    pool: str
    title: str
    history: list[RatingPoint]
    """After each of their last 200 games, oldest first."""


async def pools(server: Server, caller: Caller) -> list[RatingPool]:
    """Those in which somebody has a rating."""
    caller.require_member()
    return [
        RatingPool(pool=row.name, title=row.title, catching_up=row.rate_from is not None)
        for row in await ratings.pools_in_use(server.db)
    ]


async def table(server: Server, caller: Caller, pool: str, paging: Paging) -> Page[RatedPlayer]:
    """Best first."""
    caller.require_member()
    skip = paging.number or 0
    found = await ratings.table(server.db, pool, skip, paging.limit + 1)
    if not (found or skip or registry.is_installed(pool.partition(":")[0])):
        known = ", ".join(one.pool for one in await pools(server, caller)) or "none yet"
        raise NotFound(f"there is no such pool; those with ratings are: {known}")
    players = [
        RatedPlayer(rank=rank, **vars(who), **_fields(rating))
        for rank, (who, rating) in enumerate(found, skip + 1)
    ]
    return paging.page(players, lambda one: one.rank)


async def of_player(server: Server, player_id: str) -> list[PlayerRating]:
    """In each pool where they have one. The caller has checked who is asking."""
    found = []
    for pool, title, now in await ratings.of_player(server.db, player_id):
        history = [
            RatingPoint(on=at.date(), games=then.games, rating=then.rating)
            for at, then in await ratings.history(server.db, pool, player_id, MAX_HISTORY)
        ]
        if history:  # Their only game may have been declared void this instant.
            found.append(PlayerRating(pool=pool, title=title, history=history, **_fields(now)))
    return found


def _fields(rating: Rating) -> dict[str, Any]:
    return dict(_Rated.model_validate(rating))
