"""The REST API: a thin door onto the service."""

from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from starlette.types import Lifespan

from turnpost.api import (
    accounts,
    admin_games,
    admin_players,
    admin_server,
    catalogue,
    commits,
    competitions,
    games,
    hosting,
    inbound,
    library,
    members,
    openapi,
    play,
    results,
    updates,
    webhooks,
)
from turnpost.http import problems
from turnpost.http.dependencies import TheServer, Throttle
from turnpost.http.middleware import RequestMiddleware
from turnpost.service.common import Server

_ABOUT = """
Send `Authorization: Bearer TOKEN` with every request under `/api/v1`, except the two that sign in
and the one for mail services.
Times are UTC, lists are paged as `{items, next}`, and errors are RFC 9457 problem documents.
"""

_FOR_PLAYERS = commits, play, games, updates, hosting, catalogue, library, accounts, webhooks
_FOR_THE_CLUB = competitions, members, results
_FOR_THE_ADMIN = admin_games, admin_players, admin_server, inbound

health = APIRouter(tags=["Server"])


@health.get("/healthz")
async def check_health(server: TheServer) -> dict[str, str]:
    """200 when the database answers."""
    await server.db.ping()
    return {"status": "ok"}


def create(server: Server, lifespan: Lifespan[FastAPI]) -> FastAPI:
    app = openapi.Application(
        title="Turnpost",
        version=version("turnpost"),
        description=_ABOUT,
        lifespan=lifespan,
        # `web` serves /docs, with nothing from another host.
        docs_url=None,
        redoc_url=None,
        # A redirect would be built from the request's Host header.
        redirect_slashes=False,
        # Or each request looks for an OpenTelemetry provider. We have `/metrics` and the log.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.server = server
    app.state.throttle = Throttle(server.settings.rate_limit)
    for module in _FOR_PLAYERS + _FOR_THE_CLUB + _FOR_THE_ADMIN:
        app.include_router(module.router, prefix="/api/v1", responses=problems.DOCUMENTED)
    app.include_router(health)
    problems.install(app)
    app.add_middleware(RequestMiddleware)
    return app
