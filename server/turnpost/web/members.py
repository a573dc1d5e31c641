"""The directory, and each member's page."""

from fastapi import APIRouter, Request, Response

from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.members import directory, profiles
from turnpost.service.players import accounts
from turnpost.web import pages
from turnpost.web.visitors import PageCursor, Visitor, given

router = APIRouter()

PAGE_LENGTH = 200


@router.get("/players")
async def show_directory(
    request: Request, server: TheServer, caller: Visitor, paging: PageCursor, search: str = ""
) -> Response:
    asked, paging = given(search=search), paging.model_copy(update={"limit": PAGE_LENGTH})
    page = await directory.listed(server, caller, paging, asked.get("search"))
    me = await accounts.show(server, caller)
    return await pages.render(request, "club/members.html", page=page, asked=asked, me=me)


@router.get("/players/{player}")
async def show_member(
    request: Request, server: TheServer, caller: Visitor, player: PathId
) -> Response:
    member = await profiles.show(server, caller, player)
    return await pages.render(request, "club/member.html", member=member)
