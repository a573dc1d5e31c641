"""Life at the table: the lobby, messages, proposals, the host's controls, and leaving."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter, ValidationError

from turnpost.engine import Problem, Refusal
from turnpost.engine.problems import problem_of
from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.common import Caller, Server
from turnpost.service.hosting import chat, lobby, permissions, proposals, substitutes
from turnpost.service.hosting.acts import Act
from turnpost.service.hosting.chat import NewMessage
from turnpost.service.members import directory
from turnpost.service.turns import begin_and_surrender
from turnpost.web import clocks, pages
from turnpost.web.invitations import Answer
from turnpost.web.visitors import Form, Posted, Poster

router = APIRouter(prefix="/games/{id}")

_ACT: TypeAdapter[Act] = TypeAdapter(Act)


def back_to(request: Request, game_id: str, done: str = "") -> Response:
    view = "text" if request.query_params.get("view") == "text" else ""
    return pages.redirect(f"/games/{game_id}", view=view, done=done)


@router.post("/join")
async def join(
    request: Request, server: TheServer, caller: Poster, id: PathId, form: Posted
) -> Response:
    await Answer(form).give(server, caller, id)
    return back_to(request, id)


@router.post("/decline")
async def decline(request: Request, server: TheServer, caller: Poster, id: PathId) -> Response:
    await lobby.decline(server, caller, id)
    return back_to(request, id)


@router.post("/start")
async def start(request: Request, server: TheServer, caller: Poster, id: PathId) -> Response:
    await lobby.start_without_absentees(server, caller, id)
    return back_to(request, id)


@router.post("/cancel")
async def cancel(request: Request, server: TheServer, caller: Poster, id: PathId) -> Response:
    await lobby.cancel(server, caller, id)
    return back_to(request, id)


@router.post("/surrender")
async def surrender(request: Request, server: TheServer, caller: Poster, id: PathId) -> Response:
    await begin_and_surrender.surrender(server, caller, id)
    return back_to(request, id)


@router.post("/substitute")
async def substitute(
    request: Request, server: TheServer, caller: Poster, id: PathId, form: Posted
) -> Response:
    await substitutes.ask_for_substitute(server, caller, id, form["wanted"] == "yes")
    return back_to(request, id)


@router.post("/messages")
async def post_message(
    request: Request, server: TheServer, caller: Poster, id: PathId, form: Posted
) -> Response:
    new = NewMessage.model_validate({"text": form["text"], **form.filled("to", "key")})
    await chat.post(server, caller, id, new)
    return back_to(request, id)


@router.post("/messages/private")
async def post_private_message(
    request: Request, server: TheServer, caller: Poster, id: PathId, form: Posted
) -> Response:
    if not form.every("to"):
        raise Refusal(Problem("no_reader", "tick the seats that are to read it"))
    new = NewMessage(text=form["text"], to=form.every("to"), key=form["key"] or None)
    await chat.post(server, caller, id, new)
    return back_to(request, id)


@router.post("/private-messages")
async def allow_private_messages(
    request: Request, server: TheServer, caller: Poster, id: PathId, form: Posted
) -> Response:
    await chat.allow_private(server, caller, id, form["allowed"] == "yes")
    return back_to(request, id)


@router.post("/proposals/{proposal}")
async def answer_proposal(
    request: Request, server: TheServer, caller: Poster, id: PathId, proposal: PathId, form: Posted
) -> Response:
    await proposals.answer(server, caller, id, proposal, agree=form["agree"] == "yes")
    return back_to(request, id)


@router.post("/acts")
async def step_in(
    request: Request, server: TheServer, caller: Poster, id: PathId, form: Posted
) -> Response:
    await perform(server, caller, id, form)
    return back_to(request, id)


async def perform(server: Server, caller: Caller, game_id: str, form: Form) -> None:
    """Does the act or, if its button said so, proposes it."""
    fields: dict[str, Any] = form.filled("act", "step", "to_turn", "move_of", "seat", "email")
    if "email" in fields and not caller.only_game:
        member = (await directory.choices(server, caller)).find(fields["email"])
        fields |= {"email": None, "player": member.id} if member else {}
    if form["act"] == "extend":
        fields["by"] = clocks.duration(form["amount"], form["unit"])
    if form["act"] == "clock":
        fields["clock"] = clocks.read(form)
    if form["act"] == "end":
        fields["winners"] = form.every("winners")
    do = proposals.propose if form["propose"] else permissions.perform
    await do(server, caller, game_id, _act(fields))


def _act(fields: dict[str, Any]) -> Act:
    try:
        return _ACT.validate_python(fields)
    except ValidationError as error:
        # Each place begins with the act's name, which the form doesn't show.
        found = (problem_of({**one, "loc": one["loc"][1:]}) for one in error.errors())
        raise Refusal(*found) from None
