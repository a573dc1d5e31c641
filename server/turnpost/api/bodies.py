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
from turnpost.service.errors import TooLarge
from turnpost.settings import MEGABYTE

M = TypeVar("M", bound=BaseModel)

MAX_BODY = 2 * MEGABYTE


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
    try:
        return pydantic_core.from_json(data.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(Problem("malformed_json", f"the body isn't valid JSON: {error}")) from None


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
        if self.body_field is None:
            return handle

        async def handle_json(request: Request) -> Response:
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
