"""Request bodies: bounded, and JSON whatever they claim to be."""

from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import pydantic_core
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from turnpost.engine import Problem, Refusal
from turnpost.engine.problems import problems_of
from turnpost.engine.text import shorten
from turnpost.service.common import TooLarge
from turnpost.settings import MEGABYTE

M = TypeVar("M", bound=BaseModel)

MAX_BODY = 2 * MEGABYTE
# Two bytes can be one mistake, and describing a mistake takes about a kilobyte.
MAX_VALUES = 60_000
MAX_BRACKETS = 20_000
MAX_FIELDS = 100


async def stream(request: Request, limit: int, what: str) -> AsyncIterator[bytes]:
    too_large = TooLarge(f"{what} may have at most {limit // MEGABYTE} MB ({limit} bytes)")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise too_large
        yield chunk


async def read(request: Request, limit: int = MAX_BODY, what: str = "a request's body") -> bytes:
    return b"".join([chunk async for chunk in stream(request, limit, what)])


def parse_json(data: bytes) -> Any:
    """Refuses what Python's parser lets through or chokes on: NaN, deep nests, lone surrogates."""
    if data.count(b",") >= MAX_VALUES:
        raise TooLarge(f"a JSON body may have at most {MAX_VALUES} values")
    if data.count(b"[") + data.count(b"{") > MAX_BRACKETS:
        raise TooLarge(f"a JSON body may have at most {MAX_BRACKETS} lists and objects")
    try:
        value = pydantic_core.from_json(data.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        cause = str(error).replace("recursion limit exceeded", "it is nested more than 200 deep")
        raise Refusal(Problem("malformed_json", f"the body isn't valid JSON: {cause}")) from None
    if isinstance(value, dict) and len(value) > MAX_FIELDS:
        raise TooLarge(f"a JSON body may have at most {MAX_FIELDS} fields at its top")
    return value


def parse(model: type[M], data: bytes) -> M:
    try:
        return model.model_validate(parse_json(data))
    except ValidationError as error:
        raise Refusal(*problems_of(error)) from None


def raw(description: str) -> dict[str, Any]:
    """For OpenAPI: the body is a file, as it is."""
    content = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    return {"requestBody": {"required": True, "description": description, "content": content}}


class JsonRoute(APIRoute):
    """FastAPI would read a body of any size, and ignore one that `curl -d` labels a form."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            if request.method != "GET" and request.query_params and not self.dependant.query_params:
                # One who sends `?dry_run=true` with a surrender doesn't mean it.
                stray = shorten(min(request.query_params))
                raise Refusal(Problem("extra_forbidden", f"there is no parameter {stray!r}"))
            if self.body_field is None:
                return await handle(request)
            others = [header for header in request.scope["headers"] if header[0] != b"content-type"]
            request.scope["headers"] = [*others, (b"content-type", b"application/json")]
            try:
                data = await read(request)
                parsed = _Parsed(request, data)
            except (TooLarge, Refusal):
                # Who is asking comes first. No route takes a list, so this runs only the checks.
                with suppress(RequestValidationError):
                    await handle(_Parsed(request, b"[]"))
                raise
            return await handle(parsed)

        return handle_json


class _Parsed(Request):
    def __init__(self, request: Request, data: bytes) -> None:
        super().__init__(request.scope, request.receive)
        self._data = data
        self._value = parse_json(data) if data else None

    async def body(self) -> bytes:
        return self._data

    async def json(self) -> Any:
        return self._value
