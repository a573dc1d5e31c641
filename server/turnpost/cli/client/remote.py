"""Asking the server, and asking again when an answer is lost."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Generic, TypeVar

import httpx
from pydantic import BaseModel, TypeAdapter, ValidationError

from turnpost.cli.client import logins
from turnpost.cli.client.terminal import Failure
from turnpost.engine import Problem

T = TypeVar("T")

PAUSES = (0.5, 2, 5, 10)
"""Seconds before each further attempt."""
TIMEOUT = httpx.Timeout(120, connect=10)


class Refused(Failure):
    """The server said no."""

    def __init__(self, status: int, message: str, problems: list[Problem]) -> None:
        super().__init__(message, problems)
        self.status = status


class Away(Failure):
    """No proper answer came. The same request may work later, or may even have worked."""


class NotTaken(Away):
    """It certainly didn't work: the server is out of reach, or asks for fewer requests."""


class _ProblemDocument(BaseModel):
    detail: str
    errors: list[Problem] = []


class _Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None


class Remote:
    def __init__(self, server: str, token: str | None = None) -> None:
        self.server = server
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.Client(base_url=f"{server}/api/v1", headers=headers, timeout=TIMEOUT)

    @classmethod
    def signed_in(cls) -> "Remote":
        server = logins.chosen_server()
        return cls(server, logins.token_for(server))

    def ask(self, shape: type[T], method: str, path: str, **options: Any) -> T:
        """For requests that the API says are harmless to repeat."""
        return retrying(lambda: self.ask_once(shape, method, path, **options))

    def ask_once(self, shape: type[T], method: str, path: str, **options: Any) -> T:
        body = self.read(method, path, **options)
        try:
            return TypeAdapter(shape).validate_json(body)
        except ValidationError:
            raise Failure(f"{self.server} doesn't answer like a Turnpost server") from None

    def items(self, shape: type[T], path: str, **filters: str) -> Iterator[T]:
        while True:
            page = self.ask(_Page[shape], "GET", path, params=filters)  # type: ignore[valid-type]
            yield from page.items
            if page.next is None:
                return
            filters["cursor"] = page.next

    def read(self, method: str, path: str, **options: Any) -> bytes:
        with self.stream(method, path, **options) as answer:
            return answer.read()

    @contextmanager
    def stream(self, method: str, path: str, **options: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, path, **options) as answer:
                if not answer.is_success:
                    raise self._failure(answer)
                yield answer
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise NotTaken(f"can't reach {self.server}: {error}") from None
        except httpx.RequestError as error:
            raise Away(f"the answer from {self.server} was lost: {error}") from None

    def _failure(self, answer: httpx.Response) -> Failure:
        status = answer.status_code
        try:
            document = _ProblemDocument.model_validate_json(answer.read())
        except ValidationError:
            moved = f", and points to {answer.next_request.url}" if answer.next_request else ""
            said = f"{self.server} answered {status} {answer.reason_phrase}{moved}"
            document = _ProblemDocument(detail=said)
        if status >= 500 or status == 429:
            return (NotTaken if status == 429 else Away)(document.detail)
        if status == 401 and "Authorization" in self._http.headers:
            return Refused(status, f"{document.detail} (`turnpost login` gets a new token)", [])
        message = "the server refused it:" if document.errors else document.detail
        return Refused(status, message, document.errors)


def retrying(attempt: Callable[[], T]) -> T:
    for number, pause in enumerate(PAUSES):
        try:
            return attempt()
        except Away as failure:
            # With nothing sent yet, nothing is in doubt, and the player need not be kept waiting.
            if number == 0 and isinstance(failure, NotTaken):
                raise
        time.sleep(pause)
    try:
        return attempt()
    except NotTaken as failure:
        raise Away(str(failure)) from None


@contextmanager
def in_doubt(advice: str) -> Iterator[None]:
    """For a request that mustn't be repeated blindly if its answer is lost."""
    try:
        yield
    except NotTaken:
        raise
    except Away as failure:
        raise Away(f"{str(failure).rstrip('.')}; it may have arrived, so {advice}") from None


def sending_to(step: int) -> AbstractContextManager[None]:
    """Run again blindly, a command whose first try did arrive would play the next step too."""
    return in_doubt(f"send it again with --step {step}")
