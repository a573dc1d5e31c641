"""The directory, each member's page, the open seats that are mailed, and the admin's import."""

from fastapi import APIRouter, Request, Response

from turnpost.engine import Problem, Refusal
from turnpost.http import bodies
from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.hosting import vacancies
from turnpost.service.members import directory, importing, profiles, sheet
from turnpost.service.members.importing import ImportOptions
from turnpost.service.players import accounts
from turnpost.web import errors, game_context, pages, visitors
from turnpost.web.visitors import Admin, Form, PageCursor, Visitor, given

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


@router.get("/admin/import")
async def show_import(request: Request, admin: Admin) -> Response:
    return await pages.render(request, "admin/import.html", found=None, cells="", welcome=True)


@router.post("/admin/import")
async def import_members(request: Request, server: TheServer, _: Admin) -> Response:
    async with visitors.upload(request, bodies.MAX_BODY, "a list of members") as form:
        admin, found, cells = await visitors.identify(request, form), None, form["cells"]
        options = ImportOptions(dry_run=form["do"] != "import", welcome=bool(form["welcome"]))
        # The page gives the form back itself, with a file's text in the box.
        del request.state.form
        with errors.shown_on_form(request):
            cells = await _cells(form)
            found = await importing.run(server, admin, cells.encode(), options)
    values = {"found": found, "cells": cells, **dict(options)}
    return await pages.render(request, "admin/import.html", **values)


async def _cells(form: Form) -> str:
    """A file takes the place of what is in the box."""
    if file := form.file("file"):
        return sheet.text_of(await file.read())
    if not form["cells"].strip():
        raise Refusal(Problem("no_file", "paste the members into the box, or choose a file"))
    return form["cells"]
