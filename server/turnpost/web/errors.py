"""Errors as pages, everywhere but in the API."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import FastAPI, Request, Response
from pydantic import ValidationError

from turnpost.engine import Problem, Refusal
from turnpost.engine.problems import problems_of
from turnpost.http import problems
from turnpost.service.common import Conflict, Forbidden, TooLarge, TooOften
from turnpost.web import pages

_FORM_ERRORS = (Refusal, ValidationError, Conflict, Forbidden, TooLarge, TooOften)

_TITLES = {
    401: "Sign in first",
    403: "That isn't allowed",
    404: "There is nothing here",
    409: "Not at this moment",
    413: "That is too large",
    429: "That was too often",
    500: "Something broke",
    503: "The server is busy",
}


@contextmanager
def shown_on_form(request: Request, *more: type[Exception]) -> Iterator[None]:
    """Swallows a refusal. The page that is rendered next shows it, above what was typed."""
    try:
        yield
    except _FORM_ERRORS + more as error:
        refusal = Refusal(*problems_of(error)) if isinstance(error, ValidationError) else error
        status, detail, found, _ = problems.explain(refusal)
        request.state.refused = status, found or [Problem("refused", detail)]


def install(app: FastAPI) -> None:
    for kind in (*problems.EXPECTED, Exception):
        app.add_exception_handler(kind, _respond)


async def _respond(request: Request, error: Exception) -> Response:
    if request.scope["path"].startswith(("/api/", "/healthz", "/openapi.json")):
        return await problems.respond(request, error)
    status, detail, _, headers = problems.explain(error)
    if detail == "Not Found":
        detail = "there is no page at this address; a link may have been cut short"
    caller = getattr(request.state, "caller", None)
    response = pages.render_for(
        request,
        "error.html",
        status,
        title=_TITLES.get(status, "That didn't work"),
        detail=detail,
        signed_out=status == 401,
        account=caller if caller and not caller.only_game else None,
        typed=getattr(request.state, "typed", ""),
    )
    response.headers.update(headers)
    return response
