"""Signing in, and a player's own account."""

from typing import Annotated

from fastapi import Body, Query
from pydantic import Field

from turnpost.engine import Model, Name
from turnpost.http.dependencies import (
    ClientAddress,
    PageQuery,
    PathId,
    PathNumber,
    TheCaller,
    TheServer,
    routes,
)
from turnpost.service.common.schemas import Address, Page, Paging, ResponseModel
from turnpost.service.outbox import history
from turnpost.service.outbox.history import NoticeState, OutboxItem
from turnpost.service.players import accounts, addresses, authentication, tokens
from turnpost.service.players.accounts import Account, AccountChanges, NewVacation
from turnpost.service.players.tokens import TokenSummary

router = routes("Account")


class MailedCode(Model):
    code: str = Field(max_length=100, examples=["7k2m9xq4c8d1v5hz"])


class TokenRequest(MailedCode):
    name: Name = "API"
    """To know it by in the list of my tokens."""


class Token(ResponseModel):
    token: str


class Accepted(ResponseModel):
    detail: str


class OutboxQuery(Paging):
    state: NoticeState | None = None


@router.post("/sign-in", status_code=202)
async def sign_in(server: TheServer, asker: ClientAddress, sent: Address) -> Accepted:
    """Mail a member a short-lived code and link."""
    await authentication.ask_for_code(server, sent.email, asker)
    return Accepted(detail="if that address is a member's, a code is on its way")


@router.post("/tokens", status_code=201)
async def create_token(server: TheServer, asker: ClientAddress, wanted: TokenRequest) -> Token:
    """Trade a mailed code for a token, once."""
    return Token(token=await authentication.redeem(server, wanted.code, wanted.name))


@router.get("/tokens")
async def list_tokens(
    server: TheServer, caller: TheCaller, paging: PageQuery
) -> Page[TokenSummary]:
    """My tokens, and the browsers that I am signed in on."""
    return await tokens.own(server, caller, paging)


@router.delete("/tokens/{id}", status_code=204)
async def revoke_token(server: TheServer, caller: TheCaller, id: PathId) -> None:
    await tokens.revoke(server, caller, id)


@router.get("/me")
async def get_account(server: TheServer, caller: TheCaller) -> Account:
    return await accounts.show(server, caller)


@router.patch("/me")
async def change_account(
    server: TheServer,
    caller: TheCaller,
    changes: Annotated[AccountChanges, Body(examples=[{"time_zone": "Europe/Berlin"}])],
) -> Account:
    return await accounts.change(server, caller, changes)


@router.post("/me/vacation")
async def start_vacation(server: TheServer, caller: TheCaller, new: NewVacation) -> Account:
    """From now, put off my timeouts in the games that honour vacations."""
    return await accounts.start_vacation(server, caller, new.days)


@router.delete("/me/vacation")
async def end_vacation(server: TheServer, caller: TheCaller) -> Account:
    """Come back early. Days not yet begun are given back."""
    return await accounts.end_vacation(server, caller)


@router.post("/me/address", status_code=202)
async def change_address(server: TheServer, caller: TheCaller, sent: Address) -> Accepted:
    await addresses.ask_to_change(server, caller, sent.email)
    return Accepted(
        detail="the change takes effect with the code that is mailed to the new address"
    )


@router.post("/me/address/confirm")
async def confirm_address(server: TheServer, caller: TheCaller, sent: MailedCode) -> Account:
    caller.account()
    await addresses.confirm(server, sent.code)
    return await accounts.show(server, caller)


@router.post("/me/address/retry")
async def retry_address(server: TheServer, caller: TheCaller) -> Account:
    """My mailbox works again: send what was held back."""
    await addresses.try_again(server, caller)
    return await accounts.show(server, caller)


@router.get("/me/outbox")
async def list_my_outbox(
    server: TheServer, caller: TheCaller, asked: Annotated[OutboxQuery, Query()]
) -> Page[OutboxItem]:
    """My mail and webhook calls, newest first, each with its state and last error."""
    return await history.mine(server, caller, asked, asked.state)


@router.post("/me/outbox/{id}/resend")
async def resend_mine(server: TheServer, caller: TheCaller, id: PathNumber) -> OutboxItem:
    return await history.resend_mine(server, caller, id)
