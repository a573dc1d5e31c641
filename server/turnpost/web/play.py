"""Playing with plain forms: beginning, orders as text, files, reports and downloads."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from turnpost.engine import Problem, Refusal
from turnpost.http.dependencies import PathId, PathNumber, TheServer
from turnpost.http.downloads import file_response, save_response, saved_as
from turnpost.service.common import Caller, Server
from turnpost.service.common.access import my_game
from turnpost.service.games import files, positions, summaries, turn_names, views
from turnpost.service.hosting import mail_choice
from turnpost.service.hosting.mail_choice import MailWanted
from turnpost.service.turns import begin_and_surrender, orders, uploads
from turnpost.service.turns.orders import Receipt
from turnpost.settings import MEGABYTE
from turnpost.web import errors, game, judged, pages, visitors
from turnpost.web.hosting import back_to
from turnpost.web.visitors import Form, Posted, Poster, Visitor

router = APIRouter(prefix="/games/{id}")


@router.post("/begin")
async def begin(request: Request, server: TheServer, caller: Poster, id: PathId) -> Response:
    await begin_and_surrender.begin(server, caller, id)
    return back_to(request, id)


@router.post("/steps/{step}/orders")
async def send_orders(
    request: Request, server: TheServer, id: PathId, step: PathNumber, form: Posted
) -> Response:
    # Even an error page gives the text back.
    request.state.typed = text = form["orders"]
    caller = await visitors.identify(request, form)
    commit, dry_run = form["do"] != "draft", form["do"] == "check"
    typed = {"orders": text, "version": form["version"]}
    with errors.shown_on_form(request):
        receipt = await orders.submit(
            server,
            caller,
            await my_game(server, caller, id),
            step,
            text,
            commit=commit,
            dry_run=dry_run,
            version=form["version"] or None,
        )
        if not dry_run:
            if receipt.answer:
                return await _with_answer(request, server, caller, id, receipt)
            done = "titled" if receipt.ignored else "committed" if commit else "draft"
            return back_to(request, id, done)
        chat = "".join(f" This line is no order, and is ignored: {one}" for one in receipt.ignored)
        typed["verdict"] = f"These orders are in order, but not committed yet.{chat}"
        typed["answer"] = receipt.answer
    return await game.render(request, server, caller, id, **typed)


@router.post("/steps/{step}/take-back")
async def take_back(
    request: Request, server: TheServer, caller: Poster, id: PathId, step: PathNumber
) -> Response:
    await orders.take_back(server, caller, id, step)
    return back_to(request, id)


@router.post("/steps/{step}/save")
async def upload_save(
    request: Request, server: TheServer, visitor: Visitor, id: PathId, step: PathNumber
) -> Response:
    await my_game(server, visitor, id)
    limit = server.settings.max_file_mb * MEGABYTE
    async with visitors.upload(request, limit, "a save file") as form:
        caller = await visitors.identify(request, form)
        receipt = await _upload(server, caller, id, step, form)
        if receipt.answer:
            return await _with_answer(request, server, caller, id, receipt)
        return back_to(request, id, "uploaded" if form.file("file") else "committed")


async def _with_answer(
    request: Request, server: Server, caller: Caller, game_id: str, receipt: Receipt
) -> Response:
    """A redirect would lose what the judge said, which is stored nowhere."""
    verdict = "Your orders were committed."
    return await game.render(
        request, server, caller, game_id, verdict=verdict, answer=receipt.answer
    )


async def _upload(server: Server, caller: Caller, game_id: str, step: int, form: Form) -> Receipt:
    """Some orders need no file."""
    file = form.file("file")
    if file is None or file.filename is None:
        if not form["lines"].strip():
            raise Refusal(Problem("no_file", "choose your save file first"))
        game = await my_game(server, caller, game_id)
        return await orders.submit(server, caller, game, step, form["lines"])
    lines = form["lines"].splitlines()
    return await uploads.upload(
        server, caller, game_id, step, file.file, file.filename, form["note"], lines
    )


@router.get("/steps/{step}/save")
async def download_save(
    request: Request, server: TheServer, caller: Visitor, id: PathId, step: PathNumber
) -> Response:
    # Downloads of an uploaded file are counted in the log, where no other site may add to them.
    visitors.refuse_other_sites(request)
    return await save_response(server, caller, id, step)


@router.get("/steps/{step}/uploads/{seat}")
async def download_upload(
    request: Request,
    server: TheServer,
    caller: Visitor,
    id: PathId,
    step: PathNumber,
    seat: PathNumber,
) -> Response:
    visitors.refuse_other_sites(request)
    file = await files.upload_of(server, caller, id, step, seat)
    return await file_response(server, caller, id, file)


@router.get("/steps/{step}/report")
async def show_report(
    request: Request, server: TheServer, caller: Visitor, id: PathId, step: PathNumber
) -> Response:
    events = await views.report(server, caller, id, step)
    found = await my_game(server, caller, id)
    return await pages.render(
        request,
        "game/report.html",
        game=await summaries.one(server, caller, found),
        step=step,
        turn=await turn_names.of_step(server, found, step),
        events=events,
        reports=await judged.after_step(server, caller, id, step)
        if positions.is_judged(found)
        else None,
    )


@router.post("/mail")
async def choose_mail(
    request: Request, server: TheServer, caller: Poster, id: PathId, form: Posted
) -> Response:
    wanted = MailWanted.model_validate({"mail": form["mail"]})
    await mail_choice.choose(server, caller, id, wanted.mail)
    return back_to(request, id, "saved")


@router.get("/record")
async def download_record(server: TheServer, caller: Visitor, id: PathId) -> Response:
    record = await views.record(server, caller, id)
    return JSONResponse(record, headers=saved_as(f"record-{id}.json"))
