"""What pages ask for: the form that was posted, and who is visiting."""

import hmac
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, Query, Request, Response
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import FormParser, MultiPartException, MultiPartParser

from turnpost.engine import Problem, Refusal
from turnpost.http import bodies, cookies, dependencies
from turnpost.service.common import Caller, Forbidden, TooLarge
from turnpost.service.common.schemas import Paging
from turnpost.service.players import tokens
from turnpost.settings import MEGABYTE

MAX_FIELDS = 1000
PAGE_LENGTH = 50


class Form:
    def __init__(self, data: FormData) -> None:
        self.data = data

    def __getitem__(self, name: str) -> str:
        """A field as it was typed; empty if it is missing."""
        return next(reversed(self.every(name)), "")

    def every(self, name: str) -> list[str]:
        values = self.data.getlist(name)
        return [value.replace("\r\n", "\n") for value in values if isinstance(value, str)]

    def filled(self, *names: str) -> dict[str, str]:
        return {name: value for name in names if (value := self[name].strip())}

    def file(self, name: str) -> UploadFile | None:
        value = self.data.get(name)
        return value if isinstance(value, UploadFile) and value.filename else None


def given(**parameters: str | None) -> dict[str, str]:
    """Those of a page's parameters that are set, each as one short line."""
    lines = {name: "".join(filter(str.isprintable, v or "")) for name, v in parameters.items()}
    return {name: line.strip()[:100] for name, line in lines.items() if line.strip()}


class Unconfirmed(Exception):
    """The form asks before it acts, and its sender hasn't said yes."""


def refuse_other_sites(request: Request) -> None:
    if request.headers.get("sec-fetch-site", "none") not in {"same-origin", "none"}:
        raise Forbidden("this came from another site, so nothing was done")


async def _read_form(request: Request, limit: int, most_files: int) -> Form:
    """Browsers say where a form came from only over https, so each also repeats a cookie."""
    refuse_other_sites(request)
    chunks = (chunk async for chunk in bodies.stream(request, limit, "a form"))
    try:
        if request.headers.get("content-type", "").startswith("multipart/form-data"):
            data = await MultiPartParser(
                request.headers, chunks, max_files=most_files, max_fields=MAX_FIELDS
            ).parse()
        else:
            data = await FormParser(request.headers, chunks, max_fields=MAX_FIELDS).parse()
    except (MultiPartException, ValueError) as error:
        raise Refusal(Problem("bad_form", f"the form can't be read: {error}")) from None
    form, key = Form(data), cookies.read(request, cookies.FORM_KEY)
    if not key or not hmac.compare_digest(key.encode(), form["form_key"].encode()):
        await data.close()
        raise Forbidden("this form isn't from this site, or cookies are off; reload its page")
    request.state.form = form
    return form


async def _posted(request: Request) -> Form:
    form = await _read_form(request, bodies.MAX_BODY, 0)
    if form["form_question"] and form["form_answer"] != "yes":
        raise Unconfirmed
    return form


@asynccontextmanager
async def upload(request: Request, limit: int, what: str, most: int = 1) -> AsyncIterator[Form]:
    """A form with at `most` so many files, which are spooled to disk. Ask who is there first."""
    too_large = TooLarge(f"{what} may have at most {limit // MEGABYTE} MB")
    try:
        form = await _read_form(request, most * limit + bodies.MAX_BODY, most)
    except TooLarge:
        raise too_large from None
    try:
        files = [one for one in form.data.values() if isinstance(one, UploadFile)]
        if any((file.size or 0) > limit for file in files):
            raise too_large
        yield form
    finally:
        await form.data.close()


async def identify(request: Request, form: Form | None = None) -> Caller:
    player_id = form["player"] if form else request.headers.get(dependencies.PLAYER_HEADER)
    caller = await dependencies.identify_browser(request, request.path_params.get("id"), player_id)
    request.state.caller = caller
    return caller


async def forget(request: Request, response: Response, names: Iterable[str]) -> None:
    """Remove those cookies, and revoke their tokens."""
    for name in names:
        if caller := await dependencies.cookie_holder(request, name):
            await tokens.revoke(request.app.state.server, caller, caller.token_id)
        cookies.write(request, response, name, None)


Posted = Annotated[Form, Depends(_posted)]


async def _visitor(request: Request) -> Caller:
    return await identify(request)


async def _poster(request: Request, form: Posted) -> Caller:
    return await identify(request, form)


async def _paging(
    cursor: Annotated[str | None, Query(pattern=r"^[0-9a-z]{1,18}$")] = None,
) -> Paging:
    return Paging(cursor=cursor, limit=PAGE_LENGTH)


PageCursor = Annotated[Paging, Depends(_paging)]
Visitor = Annotated[Caller, Depends(_visitor)]
Poster = Annotated[Caller, Depends(_poster)]
"""The visitor, once their form has been shown to be ours."""


async def _admin(caller: Visitor) -> Caller:
    if not caller.admin:
        raise Forbidden("these pages are the admin's; `turnpost admin link` signs the admin in")
    return caller


async def _admin_poster(caller: Poster) -> Caller:
    return await _admin(caller)


Admin = Annotated[Caller, Depends(_admin)]
AdminPoster = Annotated[Caller, Depends(_admin_poster)]
