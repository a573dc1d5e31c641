"""Results, replays and ratings."""

from typing import Annotated

from fastapi import Query

from turnpost.engine import Name
from turnpost.http.dependencies import PathId, PathNumber, TheCaller, TheServer, routes
from turnpost.service.common.schemas import Id, Page, Paging
from turnpost.service.ratings import standings
from turnpost.service.results import listing, replay

router = routes("Results and ratings")


class ResultsQuery(Paging):
    player: Id | None = None
    """Only those in which this player has held a seat."""


class RatingsQuery(Paging):
    pool: Name
    """A rule set's name, or one from `GET /ratings/pools`."""


@router.get("/results")
async def list_public_results(
    server: TheServer, caller: TheCaller, asked: Annotated[ResultsQuery, Query()]
) -> Page[listing.Result]:
    """The public games that are over, the latest first."""
    return await listing.public(server, caller, asked, asked.player)


@router.get("/games/{id}/result")
async def get_result(server: TheServer, caller: TheCaller, id: PathId) -> listing.Result:
    """The places in a finished game, and everyone who held a seat."""
    return await listing.one(server, caller, id)


@router.get("/games/{id}/steps/{step}/replay")
async def replay_step(
    server: TheServer, caller: TheCaller, id: PathId, step: PathNumber, seat: Name | None = None
) -> replay.ReplayStep:
    """A finished game as that step opened, seen from any seat. The first step is 1."""
    return await replay.step(server, caller, id, step, seat)


@router.get("/ratings")
async def list_ratings(
    server: TheServer, caller: TheCaller, asked: Annotated[RatingsQuery, Query()]
) -> Page[standings.RatedPlayer]:
    """One pool's players, best first."""
    return await standings.table(server, caller, asked.pool, asked)


@router.get("/ratings/pools")
async def list_pools(server: TheServer, caller: TheCaller) -> Page[standings.RatingPool]:
    """The pools in which somebody has a rating."""
    return Page(items=await standings.pools(server, caller), next=None)
