"""The page of the club's maps and scenarios."""

from contextlib import AbstractAsyncContextManager

from fastapi import APIRouter, Request, Response

from turnpost.engine import Model, Name, Problem, Refusal
from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.games import catalogue, library, materials
from turnpost.web import pages, visitors
from turnpost.web.visitors import Form, PageCursor, Poster, Visitor

router = APIRouter(prefix="/library")


class _Title(Model):
    name: Name | None = None


@router.get("")
async def show(request: Request, server: TheServer, caller: Visitor, at: PageCursor) -> Response:
    page = library.page(await library.items(server, caller), at)
    played = [catalogue.summary(name) for name, _ in materials.sources(None)]
    return await pages.render(request, "library.html", page=page, played=played)


@router.post("")
async def upload(request: Request, server: TheServer, _: Visitor) -> Response:
    async with files_posted(request) as form:
        caller, rules = await visitors.identify(request, form), form["rules"]
        name = _Title.model_validate(form.filled("name")).name
        added = await take_file(server, caller, form, rules, name)
        if not added:
            raise Refusal(Problem("no_file", "choose a file to upload"))
        added = await take_outlines(server, caller, form, rules, added)
    return pages.redirect(f"/library?done=saved#{rules}-{added}")


@router.post("/{rules}/{name}/remove")
async def remove(server: TheServer, caller: Poster, rules: PathId, name: PathId) -> Response:
    await library.remove(server, caller, _kind(rules), name, rules)
    return pages.redirect("/library", done="done")


def files_posted(request: Request) -> AbstractAsyncContextManager[Form]:
    """A form that may hold a `file` and its `outlines`."""
    return visitors.upload(request, materials.MAX_BYTES, "a map, a scenario or its outlines", 2)


async def take_file(
    server: Server, caller: Caller, form: Form, rules: str, name: str | None = None
) -> str:
    """The id of what the form uploads, or "" if it has no file."""
    if file := form.file("file"):
        data = await file.read()
        return (await library.upload(server, caller, _kind(rules), data, rules, name)).id
    return ""


async def take_outlines(server: Server, caller: Caller, form: Form, rules: str, plain: str) -> str:
    """The id of `plain` with the form's outlines, if it has any."""
    if file := form.file("outlines"):
        stored = await materials.find(server, _kind(rules), plain, rules)
        return (await library.add_outlines(server, caller, stored, await file.read())).id
    return plain


def _kind(rules: str) -> str:
    for _, source in materials.sources(None, rules) if rules else ():
        return source.kind
    raise NotFound("no such rule set is played on a map or a scenario")
