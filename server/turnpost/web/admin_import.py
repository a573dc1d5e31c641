"""The admin's import of members."""

from fastapi import APIRouter, Request, Response

from turnpost.engine import Problem, Refusal
from turnpost.http import bodies
from turnpost.http.dependencies import TheServer
from turnpost.service.members import importing, sheet
from turnpost.service.members.importing import ImportOptions
from turnpost.web import errors, pages, visitors
from turnpost.web.visitors import Admin, Form

router = APIRouter(prefix="/admin/import")


@router.get("")
async def show_import(request: Request, admin: Admin) -> Response:
    return await pages.render(request, "admin/import.html", found=None, cells="", welcome=True)


@router.post("")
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
