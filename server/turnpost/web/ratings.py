"""Each pool's table of ratings."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from turnpost.engine import Name
from turnpost.http.dependencies import TheServer
from turnpost.service.ratings import standings
from turnpost.web import pages
from turnpost.web.visitors import PageCursor, Visitor

router = APIRouter()


@router.get("/ratings")
async def show_ratings(
    request: Request,
    server: TheServer,
    caller: Visitor,
    paging: PageCursor,
    pool: Annotated[Name | None, Query()] = None,
) -> Response:
    pools = await standings.pools(server, caller)
    shown = next((one for one in pools if pool in (None, one.pool)), None)
    page = await standings.table(server, caller, shown.pool, paging) if shown else None
    return await pages.render(request, "ratings/table.html", pools=pools, shown=shown, page=page)
