"""Around every request: headers that keep answers private, a line in the log, and its latency."""

import time

import structlog
from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LATENCY = Histogram(
    "turnpost_request_seconds", "Time to the start of the answer", ["method", "route", "status"]
)

_HEADERS = {
    b"cache-control": b"no-store",
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"content-security-policy": b"default-src 'none'; frame-ancestors 'none'",
}
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}

log = structlog.get_logger()


class RequestMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*_missing(message["headers"]), *message["headers"]]
                _note(scope, message["status"], time.perf_counter() - started)
            await send(message)

        await self.app(scope, receive, sending)


def _missing(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    present = {name for name, _ in headers}
    return [header for header in _HEADERS.items() if header[0] not in present]


def _note(scope: Scope, status: int, seconds: float) -> None:
    # The route's pattern, never its path: a mailed link has its secret there.
    route = getattr(scope.get("route"), "path", "unknown")
    method = scope["method"] if scope["method"] in _METHODS else "other"
    LATENCY.labels(method, route, f"{status // 100}xx").observe(seconds)
    if method != "GET" or status >= 400:
        log.info("request", method=method, route=route, status=status, ms=round(seconds * 1000))
