"""What routes ask for: the server, the caller, and ids from the path."""

import time
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from turnpost.http import cookies
from turnpost.http.bodies import JsonRoute
from turnpost.service.common import Caller, NotSignedIn, Server, TooOften, access
from turnpost.service.common.schemas import ID_PATTERN, Paging
from turnpost.store import games
from turnpost.store.game import Game

PLAYER_HEADER = "Turnpost-Player"
"""With it, cookies stand in for a token. No other site can make a browser send such a header."""


class Throttle:
    """Requests a minute, counted by each process for itself."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._rate = RateLimitItemPerMinute(limit)
        self._counts = FixedWindowRateLimiter(MemoryStorage())

    def count(self, who: str) -> None:
        if self._limit and not self._counts.hit(self._rate, who):
            wait = self._counts.get_window_stats(self._rate, who).reset_time - time.time()
            raise TooOften(f"the rate limit is {self._limit} requests a minute", wait)


def routes(tag: str, prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=JsonRoute)


async def _server(request: Request) -> Server:
    server: Server = request.app.state.server
    return server


async def client_address(request: Request) -> str:
    """The network address of a caller who has no token, counted like one."""
    address = request.client.host if request.client else "unknown"
    request.app.state.throttle.count(f"address {address}")
    return address


async def cookie_holder(request: Request, name: str) -> Caller | None:
    token = cookies.read(request, name)
    try:
        return await access.authenticate(request.app.state.server, token) if token else None
    except NotSignedIn:
        return None


async def cookie_holders(request: Request) -> dict[str, Caller]:
    """Everyone whom this browser knows, by the names of their cookies."""
    names = cookies.names(request)
    return {name: caller for name in names if (caller := await cookie_holder(request, name))}


async def browser(
    request: Request, game_id: str | None = None, player_id: str | None = None
) -> Caller | None:
    """Who a browser is: its account, unless it holds another player's seat in this game.

    A page names the player that it was made for, so that it can't act as one who came later.
    """
    names = [cookies.ACCOUNT, cookies.seat(game_id)] if game_id else [cookies.ACCOUNT]
    held = [caller for name in names if (caller := await cookie_holder(request, name))]
    wanted = player_id or (held[-1].player_id if held else None)
    return next((caller for caller in held if caller.player_id == wanted), None)


async def identify_browser(request: Request, game_id: str | None, player_id: str | None) -> Caller:
    caller = await browser(request, game_id, player_id)
    if caller is None:
        await client_address(request)
        raise NotSignedIn("this browser isn't signed in for that; sign in, or use a mailed link")
    request.app.state.throttle.count(caller.token_id)
    return caller


BEARER = HTTPBearer(auto_error=False)
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]


async def identify_at(
    request: Request, bearer: _Bearer, game_id: str | None
) -> tuple[Caller, Game | None]:
    """The API's caller, and that game if it exists. It may not be theirs."""
    state = request.app.state
    if bearer is None and (player_id := request.headers.get(PLAYER_HEADER)):
        caller = await identify_browser(request, request.path_params.get("id"), player_id)
        return caller, await games.get(state.server.db, game_id) if game_id else None
    try:
        if bearer is None:
            raise NotSignedIn("send a token, as `Authorization: Bearer TOKEN`")
        caller, game = await access.authenticate_at(state.server, bearer.credentials, game_id)
    except NotSignedIn:
        await client_address(request)
        raise
    state.throttle.count(caller.token_id)
    return caller, game


async def _caller(request: Request, bearer: _Bearer) -> Caller:
    return (await identify_at(request, bearer, None))[0]


TheServer = Annotated[Server, Depends(_server)]
TheCaller = Annotated[Caller, Depends(_caller)]
ClientAddress = Annotated[str, Depends(client_address)]


async def _admin(caller: TheCaller) -> Caller:
    caller.require_admin()
    return caller


TheAdmin = Annotated[Caller, Depends(_admin)]
PathId = Annotated[str, Path(pattern=ID_PATTERN)]
PathNumber = Annotated[int, Path(ge=0, lt=2**31)]
PageQuery = Annotated[Paging, Query()]
