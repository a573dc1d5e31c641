"""My settings."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter

from turnpost.engine import Name
from turnpost.http.dependencies import PathId, PathNumber, TheServer
from turnpost.service.common.access import Caller
from turnpost.service.common.schemas import Address, Paging
from turnpost.service.common.server import Server
from turnpost.service.outbox import history, webhooks
from turnpost.service.outbox.webhooks import NewWebhook
from turnpost.service.players import accounts, addresses, tokens
from turnpost.service.players.accounts import AccountChanges, NewVacation
from turnpost.web import errors, pages
from turnpost.web.errors import FormErrors
from turnpost.web.visitors import PageCursor, Posted, Poster, Visitor

router = APIRouter(prefix="/settings")

_NAME: TypeAdapter[str] = TypeAdapter(Name)


@router.get("")
async def show_settings(request: Request, caller: Visitor) -> Response:
    return await _show(request, caller, FormErrors())


@router.get("/mail")
async def show_mail(
    request: Request, server: TheServer, caller: Visitor, paging: PageCursor
) -> Response:
    page = await history.items(server, caller.account(), paging)
    return await pages.render(request, "my_mail.html", page=page)


@router.post("/mail/{item}/resend")
async def resend(server: TheServer, caller: Poster, item: PathNumber) -> Response:
    await history.resend(server, caller, item)
    return pages.redirect("/settings/mail", done="resent")


@router.post("/profile")
async def change_profile(
    request: Request, server: TheServer, caller: Poster, form: Posted
) -> Response:
    changes = {
        **form.filled("name", "time_zone"),
        "quiet_hours": form.filled("start", "end") or None,
    }
    return await _attempt(
        request, caller, lambda: accounts.change(server, caller, AccountChanges(**changes))
    )


@router.post("/subscription")
async def subscribe(request: Request, server: TheServer, caller: Poster, form: Posted) -> Response:
    changes = AccountChanges(unsubscribed=form["mail"] == "off")
    return await _attempt(request, caller, lambda: accounts.change(server, caller, changes))


@router.post("/vacation")
async def go_away(request: Request, server: TheServer, caller: Poster, form: Posted) -> Response:
    def start() -> Awaitable[Any]:
        new = NewVacation.model_validate({"days": form["days"]})
        return accounts.start_vacation(server, caller, new.days)

    return await _attempt(request, caller, start)


@router.post("/vacation/end")
async def come_back(request: Request, server: TheServer, caller: Poster) -> Response:
    return await _attempt(request, caller, lambda: accounts.end_vacation(server, caller))


@router.post("/address")
async def change_address(
    request: Request, server: TheServer, caller: Poster, form: Posted
) -> Response:
    def ask() -> Awaitable[None]:
        return addresses.ask_to_change(server, caller, Address(email=form["email"]).email)

    return await _attempt(request, caller, ask, "address")


@router.post("/address/retry")
async def retry_address(request: Request, server: TheServer, caller: Poster) -> Response:
    return await _attempt(request, caller, lambda: addresses.try_again(server, caller), "resent")


@router.post("/tokens")
async def issue_token(
    request: Request, server: TheServer, caller: Poster, form: Posted
) -> Response:
    async def issue() -> tuple[str, str]:
        name = _NAME.validate_python(form["token_name"] or "API")
        return "Your new API token", await tokens.issue_own(server, caller, name)

    return await _reveal(request, caller, issue())


@router.post("/tokens/{token}/revoke")
async def revoke_token(server: TheServer, caller: Poster, token: PathId) -> Response:
    await tokens.revoke(server, caller, token)
    return pages.redirect("/" if token == caller.token_id else "/settings", done="saved")


@router.post("/webhooks")
async def add_webhook(
    request: Request, server: TheServer, caller: Poster, form: Posted
) -> Response:
    async def add() -> tuple[str, str]:
        new = NewWebhook.model_validate(form.filled("url", "form"))
        return "The webhook's signing secret", (await webhooks.add(server, caller, new)).secret

    return await _reveal(request, caller, add())


@router.post("/webhooks/{webhook}/remove")
async def remove_webhook(server: TheServer, caller: Poster, webhook: PathId) -> Response:
    await webhooks.remove(server, caller, webhook)
    return pages.redirect("/settings", done="saved")


async def _attempt(
    request: Request, caller: Caller, act: Callable[[], Awaitable[Any]], done: str = "saved"
) -> Response:
    try:
        await act()
    except errors.FORM_ERRORS as error:
        return await _show(request, caller, errors.form_errors(error))
    return pages.redirect("/settings", done=done)


async def _reveal(request: Request, caller: Caller, making: Awaitable[tuple[str, str]]) -> Response:
    """A secret is in the answer itself, so that it gets into no address."""
    try:
        title, secret = await making
    except errors.FORM_ERRORS as error:
        return await _show(request, caller, errors.form_errors(error))
    return await pages.render(request, "secret.html", title=title, secret=secret, back="/settings")


async def _show(request: Request, caller: Caller, refused: FormErrors) -> Response:
    server: Server = request.app.state.server
    return await pages.render(
        request,
        "settings.html",
        refused.status,
        problems=refused.problems,
        me=await accounts.show(server, caller),
        tokens=(await tokens.own(server, caller, Paging(limit=500))).items,
        webhooks=(await webhooks.listed(server, caller)).items,
    )
