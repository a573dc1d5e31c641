"""Errors as pages, everywhere but in the API. A refused form comes back on its own page."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from fastapi import FastAPI, Request, Response
from pydantic import ValidationError
from starlette.types import Receive, Scope, Send

from turnpost.engine import Problem, Refusal
from turnpost.engine.problems import problems_of
from turnpost.http import problems
from turnpost.service.common import Conflict, Forbidden, TooLarge, TooOften
from turnpost.web import pages, questions
from turnpost.web.visitors import Unconfirmed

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
    """For a route that renders its own page after a refusal. That page then shows the reason."""
    try:
        yield
    except _FORM_ERRORS + more as error:
        _note_refusal(request, error)


def install(app: FastAPI) -> None:
    for kind in (*problems.EXPECTED, Exception):
        app.add_exception_handler(kind, _respond)
    app.add_exception_handler(Unconfirmed, _ask)
    app.add_exception_handler(ValidationError, _refuse_fields)


class _FormsPage(Response):
    """The page that the posted form stood on, as a GET of its address gives it."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, _, query = scope["state"]["form"]["form_page"].partition("?")
        again = {"method": "GET", "path": unquote(path), "query_string": query.encode()}
        await scope["app"].router({**scope, **again, "path_params": {}}, receive, send)


def _has_page(request: Request) -> bool:
    form = getattr(request.state, "form", None)
    return request.method == "POST" and form is not None and form["form_page"].startswith("/")


def _note_refusal(request: Request, error: Exception) -> None:
    refusal = Refusal(*problems_of(error)) if isinstance(error, ValidationError) else error
    status, detail, found, _ = problems.explain(refusal)
    request.state.refused = status, found or [Problem("refused", detail)]


async def _ask(request: Request, _: Exception) -> Response:
    if request.state.form["form_answer"] == "no" and _has_page(request):
        request.state.refused = 200, ()
        return _FormsPage()
    return await questions.ask(request, request.state.form)


async def _refuse_fields(request: Request, error: Exception) -> Response:
    """With no form to blame, a model that fails is the server's own fault."""
    if not (isinstance(error, ValidationError) and hasattr(request.state, "form")):
        raise error
    return await _respond(request, Refusal(*problems_of(error)))


async def _respond(request: Request, error: Exception) -> Response:
    if request.scope["path"].startswith(("/api/", "/healthz", "/openapi.json")):
        return await problems.respond(request, error)
    if isinstance(error, _FORM_ERRORS) and _has_page(request):
        _note_refusal(request, error)
        return _FormsPage()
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
