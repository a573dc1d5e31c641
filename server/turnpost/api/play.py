"""Playing a seat: the view, orders, reports and saves."""

import asyncio
from tempfile import TemporaryFile
from typing import Annotated, Any

from fastapi import Query, Request, Response

from turnpost.engine import FileRef, Model, Name
from turnpost.engine.orders import FileName
from turnpost.http import bodies
from turnpost.http.dependencies import (
    PageQuery,
    PathId,
    PathNumber,
    TheCaller,
    TheServer,
    routes,
)
from turnpost.http.downloads import report_response, save_response
from turnpost.service.common.schemas import Page, ResponseModel
from turnpost.service.common.scratch import needing_room
from turnpost.service.games import files, news, summaries, views
from turnpost.service.games.summaries import GameSummary
from turnpost.service.judging import reports
from turnpost.service.turns import begin_and_surrender, forecasts, orders, uploads
from turnpost.service.turns.orders import OwnOrders, Receipt
from turnpost.settings import MEGABYTE

router = routes("Playing", "/games/{id}")


class ForecastRequest(Model):
    orders: list[Any]
    """As for a commit, but the list needn't be whole or legal."""


class UploadReceipt(Receipt):
    take_back: str
    """How to take the file back."""


class ReportedEvent(ResponseModel):
    kind: str
    seat: str | None
    text: str
    data: dict[str, Any]


class StepReport(ResponseModel):
    events: list[ReportedEvent]


class StepNews(StepReport):
    step: int
    mine: bool
    """I played a list in it."""


class News(ResponseModel):
    steps: list[StepNews]


@router.get("/steps/{step}/orders")
async def get_orders(
    server: TheServer, caller: TheCaller, id: PathId, step: PathNumber, seat: Name | None = None
) -> OwnOrders:
    """My own list or, with `seat`, a teammate's."""
    return await orders.read(server, caller, id, step, seat)


@router.post("/steps/{step}/forecast")
async def forecast(
    server: TheServer, caller: TheCaller, id: PathId, step: PathNumber, body: ForecastRequest
) -> forecasts.Forecast:
    """What these orders would do, judged from my view. Nothing is stored."""
    return await forecasts.forecast(server, caller, id, step, body.orders)


@router.delete("/steps/{step}/commit")
async def take_back_commit(
    server: TheServer, caller: TheCaller, id: PathId, step: PathNumber
) -> Receipt:
    """Make my committed list a draft again, or take back the file that I uploaded last."""
    return await orders.take_back(server, caller, id, step)


@router.post("/begin")
async def begin(server: TheServer, caller: TheCaller, id: PathId) -> dict[str, Any]:
    """Reveal the position, where the rules hide it until then. Repeating it is harmless."""
    await begin_and_surrender.begin(server, caller, id)
    return await views.view(server, caller, id)


@router.get("/view")
async def get_view(server: TheServer, caller: TheCaller, id: PathId) -> dict[str, Any]:
    """What my seat may know now."""
    return await views.view(server, caller, id)


@router.get("/steps/{step}/report")
async def get_report(
    server: TheServer, caller: TheCaller, id: PathId, step: PathNumber
) -> StepReport:
    """What I may see of how a step resolved. Step 0 is the set-up."""
    return StepReport.model_validate({"events": await views.report(server, caller, id, step)})


@router.get("/news")
async def get_news(
    server: TheServer,
    caller: TheCaller,
    id: PathId,
    since: Annotated[int | None, Query(ge=0, lt=2**31)] = None,
) -> News:
    """The reports from my last list of an earlier turn until now, or from the step `since`."""
    return News.model_validate({"steps": await news.read(server, caller, id, since)})


@router.get("/steps/{step}/save", responses={200: {"content": {"application/octet-stream": {}}}})
async def get_save(server: TheServer, caller: TheCaller, id: PathId, step: PathNumber) -> Response:
    """My save file as that step opened, the same as the mailed one."""
    return await save_response(server, caller, id, step)


@router.put("/steps/{step}/save", openapi_extra=bodies.raw("The save file"))
async def upload_save(
    request: Request,
    server: TheServer,
    caller: TheCaller,
    id: PathId,
    step: PathNumber,
    filename: Annotated[FileName, Query(examples=["turn-12.sav"])],
    note: str = "",
) -> UploadReceipt:
    """Upload my file. Any other parameter is an order: `VERB=REST` is the line `VERB REST`."""
    await uploads.require_expected(server, caller, id, step)
    lines = [
        f"{verb} {rest}"
        for verb, rest in request.query_params.multi_items()
        if verb not in {"filename", "note"}
    ]
    with needing_room(), TemporaryFile() as spool:
        limit = server.settings.max_file_mb * MEGABYTE
        async for chunk in bodies.stream(request, limit, "a save file"):
            await asyncio.to_thread(spool.write, chunk)
        receipt = await uploads.upload(server, caller, id, step, spool, filename, note, lines)
    route = request.app.url_path_for("take_back_commit", id=id, step=step)
    how = f"To take it back before the game moves on, use its page or send DELETE {route}"
    return UploadReceipt(**dict(receipt), take_back=how)


@router.get("/steps/{step}/files")
async def list_reports(
    server: TheServer, caller: TheCaller, id: PathId, step: PathNumber
) -> Page[FileRef]:
    """The reports that the game's judge wrote for me, as that step opened."""
    return Page(items=list(await reports.listed(server, caller, id, step)), next=None)


@router.get(
    "/steps/{step}/files/{name}", responses={200: {"content": {"application/octet-stream": {}}}}
)
async def get_report_file(
    server: TheServer, caller: TheCaller, id: PathId, step: PathNumber, name: str
) -> Response:
    """One of those reports."""
    return report_response(*await reports.download(server, caller, id, step, name))


@router.get("/files")
async def list_files(
    server: TheServer, caller: TheCaller, id: PathId, paging: PageQuery
) -> Page[files.FileSummary]:
    """The uploaded files, and how often each was downloaded."""
    return await files.history(server, caller, id, paging)


@router.post("/surrender")
async def surrender(server: TheServer, caller: TheCaller, id: PathId) -> GameSummary:
    """Leave the game for good."""
    game = await begin_and_surrender.surrender(server, caller, id)
    return await summaries.one(server, caller, game)


@router.get("/record")
async def get_record(server: TheServer, caller: TheCaller, id: PathId) -> dict[str, Any]:
    """Once the game is over: all that `turnpost verify` needs to replay it."""
    return await views.record(server, caller, id)
