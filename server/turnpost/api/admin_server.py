"""The admin's care of the server."""

from typing import Annotated

from fastapi import Body, Path
from fastapi.responses import PlainTextResponse

from turnpost.http.dependencies import TheAdmin, TheServer, routes
from turnpost.service.admin import metrics, restore, status
from turnpost.service.admin.restore import Release, Released
from turnpost.service.admin.status import Status

router = routes("Admin: server", "/admin")


@router.get("/status")
async def get_status(server: TheServer, admin: TheAdmin) -> Status:
    """The alerts that stand, and how the worker, the mail and the games are doing."""
    return await status.status(server, admin)


@router.delete("/alerts/{subject}", status_code=204)
async def dismiss_alert(
    server: TheServer, admin: TheAdmin, subject: Annotated[str, Path(pattern=r"^[ -~]{1,200}$")]
) -> None:
    """If the same trouble comes again, it is raised again."""
    await status.dismiss(server, admin, subject)


@router.get("/metrics", response_class=PlainTextResponse)
async def get_metrics(server: TheServer, admin: TheAdmin) -> PlainTextResponse:
    """The status and the latency of requests, as Prometheus text."""
    text = await metrics.metrics(server, admin)
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")


@router.post("/release")
async def release_server(
    server: TheServer,
    admin: TheAdmin,
    asked: Annotated[Release, Body(examples=[{"play_lost": True}])],
) -> Released:
    """Let a restored server's mail and clocks run. 409 if it isn't held."""
    return await restore.release(server, admin, asked)
