"""My settings."""

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter

from turnpost.engine import Name
from turnpost.http.dependencies import PathId, PathNumber, TheServer
from turnpost.service.common import Server
from turnpost.service.common.schemas import Address, Paging
from turnpost.service.outbox import history, webhooks
from turnpost.service.outbox.webhooks import NewWebhook
from turnpost.service.players import accounts, addresses, tokens
from turnpost.service.players.accounts import AccountChanges, NewVacation
from turnpost.web import pages
from turnpost.web.visitors import PageCursor, Posted, Poster, Visitor

router = APIRouter(prefix="/settings")

_NAME: TypeAdapter[str] = TypeAdapter(Name)


@router.get("")
async def show_settings(request: Request, caller: Visitor) -> Response:
    server: Server = request.app.state.server
    return await pages.render(
        request,
        "settings.html",
        me=await accounts.show(server, caller),
        tokens=(await tokens.own(server, caller, Paging(limit=500))).items,
        webhooks=(await webhooks.listed(server, caller.account())).items,
    )


@router.get("/mail")
async def show_mail(
    request: Request, server: TheServer, caller: Visitor, paging: PageCursor
) -> Response:
    page = await history.mine(server, caller, paging)
    return await pages.render(request, "my_mail.html", page=page)


@router.post("/mail/{item}/resend")
async def resend(server: TheServer, caller: Poster, item: PathNumber) -> Response:
    await history.resend_mine(server, caller, item)
    return pages.redirect("/settings/mail", done="resent")


@router.post("/profile")
async def change_profile(server: TheServer, caller: Poster, form: Posted) -> Response:
    changes = {
        **form.filled("name", "time_zone"),
        "quiet_hours": form.filled("start", "end") or None,
    }
    await accounts.change(server, caller, AccountChanges(**changes))
    return pages.redirect("/settings", done="saved")


@router.post("/name")
async def give_name(server: TheServer, caller: Poster, form: Posted) -> Response:
    await accounts.change(server, caller, AccountChanges(name=form["name"]))
    return pages.redirect("/", done="saved")


@router.post("/club")
async def choose_for_club(server: TheServer, caller: Poster, form: Posted) -> Response:
    changes = AccountChanges(listed=bool(form["listed"]), seat_offers=bool(form["seat_offers"]))
    await accounts.change(server, caller, changes)
    return pages.redirect("/settings", done="saved")


@router.post("/subscription")
async def subscribe(server: TheServer, caller: Poster, form: Posted) -> Response:
    await accounts.change(server, caller, AccountChanges(unsubscribed=form["mail"] == "off"))
    return pages.redirect("/settings", done="saved")


@router.post("/vacation")
async def go_away(server: TheServer, caller: Poster, form: Posted) -> Response:
    await accounts.start_vacation(server, caller, NewVacation(days=form["days"]).days)
    return pages.redirect("/settings", done="saved")


@router.post("/vacation/end")
async def come_back(server: TheServer, caller: Poster) -> Response:
    await accounts.end_vacation(server, caller)
    return pages.redirect("/settings", done="saved")


@router.post("/address")
async def change_address(server: TheServer, caller: Poster, form: Posted) -> Response:
    await addresses.ask_to_change(server, caller, Address(email=form["email"]).email)
    return pages.redirect("/settings", done="address")


@router.post("/address/retry")
async def retry_address(server: TheServer, caller: Poster) -> Response:
    await addresses.try_again(server, caller)
    return pages.redirect("/settings", done="resent")


@router.post("/tokens")
async def issue_token(
    request: Request, server: TheServer, caller: Poster, form: Posted
) -> Response:
    name = _NAME.validate_python(form["token_name"] or "API")
    token = await tokens.issue_own(server, caller, name)
    return await pages.secret(request, "Your new API token", token, "/settings")


@router.post("/tokens/{token}/revoke")
async def revoke_token(server: TheServer, caller: Poster, token: PathId) -> Response:
    await tokens.revoke(server, caller, token)
    return pages.redirect("/" if token == caller.token_id else "/settings", done="saved")


@router.post("/webhooks")
async def add_webhook(
    request: Request, server: TheServer, caller: Poster, form: Posted
) -> Response:
    new = NewWebhook.model_validate(form.filled("url", "form"))
    made = await webhooks.add(server, caller.account(), new)
    return await pages.secret(request, "The webhook's signing secret", made.secret, "/settings")


@router.post("/webhooks/{webhook}/remove")
async def remove_webhook(server: TheServer, caller: Poster, webhook: PathId) -> Response:
    await webhooks.remove(server, caller.account(), webhook)
    return pages.redirect("/settings", done="saved")
