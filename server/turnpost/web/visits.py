"""What pages ask for: the form that was posted, and who is visiting."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import FormParser, MultiPartException, MultiPartParser

from turnpost.api import asking, bodies, cookies
from turnpost.engine import Problem, Refusal
from turnpost.service.access import Caller
from turnpost.service.errors import Forbidden

MOST_FIELDS = 1000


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


def refuse_other_sites(request: Request) -> None:
    if request.headers.get("sec-fetch-site", "none") not in {"same-origin", "none"}:
        raise Forbidden("this came from another site, so nothing was done")


async def read_form(request: Request, limit: int = bodies.MAX_BODY, what: str = "a form") -> Form:
    """Browsers say where a form came from only over https, so each also repeats a cookie."""
    refuse_other_sites(request)
    chunks = bodies.stream(request, limit, what)
    try:
        if request.headers.get("content-type", "").startswith("multipart/form-data"):
            data = await MultiPartParser(
                request.headers, chunks, max_files=1, max_fields=MOST_FIELDS
            ).parse()
        else:
            data = await FormParser(request.headers, chunks, max_fields=MOST_FIELDS).parse()
    except MultiPartException as error:
        raise Refusal(Problem("bad_form", f"the form can't be read: {error.message}")) from None
    form, key = Form(data), cookies.read(request, cookies.FORM_KEY)
    if not key or not hmac.compare_digest(key.encode(), form["form_key"].encode()):
        await data.close()
        raise Forbidden("this form isn't from this site, or cookies are off; reload its page")
    return form


async def _posted(request: Request) -> Form:
    return await read_form(request)


async def identify(request: Request, form: Form | None = None) -> Caller:
    player_id = form["player"] if form else request.headers.get(asking.PLAYER_HEADER)
    caller = await asking.identify_browser(request, request.path_params.get("id"), player_id)
    request.state.caller = caller
    return caller


Posted = Annotated[Form, Depends(_posted)]


async def _visitor(request: Request) -> Caller:
    return await identify(request)


async def _poster(request: Request, form: Posted) -> Caller:
    return await identify(request, form)


Visitor = Annotated[Caller, Depends(_visitor)]
Poster = Annotated[Caller, Depends(_poster)]
"""The visitor, once their form has been shown to be ours."""
