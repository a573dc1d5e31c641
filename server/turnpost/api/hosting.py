"""Life at the table: the host's controls, proposals, messages and the log."""

from typing import Annotated

from fastapi import Body

from turnpost.api import acts
from turnpost.http.dependencies import PageQuery, PathId, TheCaller, TheServer, routes
from turnpost.service.common.schemas import Page
from turnpost.service.games import audit_log, summaries
from turnpost.service.games.audit_log import LogLine
from turnpost.service.games.summaries import GameSummary
from turnpost.service.hosting import chat, proposals
from turnpost.service.hosting.acts import Act, Extend, Pause, Replace, Resume, ToHuman
from turnpost.service.hosting.chat import Message, NewMessage, PrivateMessages
from turnpost.service.hosting.proposals import Proposal

router = routes("The table")

for kind in (Pause, Resume, Extend, Replace, ToHuman):
    acts.add_route(router, kind, TheCaller)


@router.post("/games/{id}/proposals", status_code=201)
async def propose(
    server: TheServer,
    caller: TheCaller,
    id: PathId,
    act: Annotated[Act, Body(examples=[{"act": "rewind", "to_turn": 4}, {"act": "end"}])],
) -> Proposal:
    """Propose an act. It is carried out once `waiting_for` names nobody.

    One that can't be done is refused at once. To propose the same act again is to agree to it. A
    host with no seat is mailed what became of their proposal.
    """
    return await proposals.propose(server, caller, id, act)


@router.get("/games/{id}/proposals")
async def list_proposals(server: TheServer, caller: TheCaller, id: PathId) -> Page[Proposal]:
    """Those that are open."""
    return await proposals.of_open_step(server, caller, id)


@router.post("/games/{id}/proposals/{proposal}/agree")
async def agree(server: TheServer, caller: TheCaller, id: PathId, proposal: PathId) -> Proposal:
    return await proposals.answer(server, caller, id, proposal, agree=True)


@router.post("/games/{id}/proposals/{proposal}/reject")
async def reject(server: TheServer, caller: TheCaller, id: PathId, proposal: PathId) -> Proposal:
    """Turn a proposal down, or withdraw my own."""
    return await proposals.answer(server, caller, id, proposal, agree=False)


@router.post("/games/{id}/messages", status_code=201)
async def post_message(
    server: TheServer, caller: TheCaller, id: PathId, new: NewMessage
) -> Message:
    return await chat.post(server, caller, id, new)


@router.get("/games/{id}/messages")
async def read_messages(
    server: TheServer, caller: TheCaller, id: PathId, paging: PageQuery
) -> Page[Message]:
    """Newest first."""
    return await chat.read(server, caller, id, paging)


@router.put("/games/{id}/private-messages")
async def allow_private_messages(
    server: TheServer, caller: TheCaller, id: PathId, choice: PrivateMessages
) -> GameSummary:
    """For the host: turn private messages on or off."""
    game = await chat.allow_private(server, caller, id, choice.allowed)
    return await summaries.one(server, caller, game)


@router.get("/games/{id}/log")
async def get_log(
    server: TheServer, caller: TheCaller, id: PathId, paging: PageQuery
) -> Page[LogLine]:
    """Every use of power in this game, and every look at its hidden state. Newest first."""
    return await audit_log.read(server, caller, id, paging)
