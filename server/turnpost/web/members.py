"""The directory, each member's page, and the open seats that are mailed."""

from fastapi import APIRouter, Request, Response

from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.hosting import vacancies
from turnpost.service.members import directory, profiles
from turnpost.service.players import accounts
from turnpost.web import game_context, pages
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
    request: Request, server: TheServer, caller: Visitor, player: PathId, paging: PageCursor
) -> Response:
    member = await profiles.show(server, caller, player, paging.cursor)
    return await pages.render(request, "club/member.html", member=member)


@router.get("/seats/{game}")
async def show_vacant_seats(
    request: Request, server: TheServer, caller: Visitor, game: PathId
) -> Response:
    found = await vacancies.shown(server, caller, game)
    if found is None:
        text = "Another member has taken it, or it is no longer offered."
        return await pages.notice(request, "That seat isn't free any more", text)
    if found.you:
        return pages.redirect(f"/games/{game}")
    settings = await game_context.settings(server, found)
    return await pages.render(request, "club/seats.html", game=found, settings=settings)
