"""Errors as RFC 9457 problem documents."""

from collections.abc import Sequence
from dataclasses import replace
from http import HTTPStatus
from math import ceil
from typing import Any

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from turnpost.engine.codec import canonical
from turnpost.engine.problems import Problem, Refusal, problem_of
from turnpost.engine.text import shorten
from turnpost.service.common import errors
from turnpost.store.database import Deleted, Unavailable

MEDIA_TYPE = "application/problem+json"
MAX_ERRORS = 200

_STATUS: dict[type[Exception], int] = {
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
}
EXPECTED = (
    errors.Denied,
    Refusal,
    RequestValidationError,
    HTTPException,
    Unavailable,
    Deleted,
    ClientDisconnect,
)

log = structlog.get_logger()


class ErrorItem(BaseModel):
    code: str
    message: str
    index: int | None
    line: int | None = None
    field: str | None = None


class ProblemDocument(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[ErrorItem] = []


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "model": ProblemDocument}
    for status, description in {
        "422": "Refused input. `errors` has every problem, with its `index` or `line`.",
        "4XX": "401 no token, 403 not allowed, 404 not yours, 409 not now, 413 and 429 a limit.",
        "503": "The database is away. Try again after `Retry-After` seconds.",
    }.items()
}


def explain(error: Exception) -> tuple[int, str, Sequence[Problem], dict[str, str]]:
    """The status, the detail, the separate problems and the headers for any error."""
    match error:
        case RequestValidationError():
            return explain(Refusal(*map(_located, error.errors()[:MAX_ERRORS])))
        case Refusal():
            problems = [_clipped(problem) for problem in error.problems[:MAX_ERRORS]]
            more = f" (and {len(problems) - 3} more)" if len(problems) > 3 else ""
            return 422, "; ".join(map(str, problems[:3])) + more, problems, {}
        case errors.TooOften():
            return 429, str(error), (), {"Retry-After": str(max(1, ceil(error.retry_after)))}
        case errors.NotSignedIn():
            return 401, str(error), (), {"WWW-Authenticate": "Bearer"}
        case errors.Denied():
            return _STATUS[type(error)], str(error), (), {}
        case Deleted():
            return 404, "this has just been deleted", (), {}
        case HTTPException():
            return error.status_code, error.detail, (), dict(error.headers or {})
        case ClientDisconnect():
            return 400, "the request was cut off", (), {}
        case Unavailable():
            log.warning("database_away", cause=str(error))
            detail = "the database is away; send the same request again"
            return 503, detail, (), {"Retry-After": "2"}
    return 500, "the server has a fault; it is in the log", (), {}


async def respond(request: Request, error: Exception) -> Response:
    status, detail, problems, headers = explain(error)
    known = ProblemDocument(title=HTTPStatus(status).phrase, status=status, detail=detail)
    document = known.model_dump(exclude={"errors"})
    if problems:
        document["errors"] = [problem.to_json() for problem in problems]
    return Response(canonical(document), status, headers, MEDIA_TYPE)


def install(app: FastAPI) -> None:
    for kind in (*EXPECTED, Exception):
        app.add_exception_handler(kind, respond)


def _clipped(problem: Problem) -> Problem:
    """The name of an unknown field can be as long as the body."""
    field = problem.field and shorten(problem.field, 200)
    return replace(problem, message=shorten(problem.message, 1000), field=field)


def _located(detail: dict[str, Any]) -> Problem:
    return problem_of({**detail, "loc": detail["loc"][1:] or detail["loc"]})
