"""Where the links in mail lead. A GET changes nothing, since mail scanners open links."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from turnpost.http import cookies, dependencies
from turnpost.http.dependencies import ClientAddress, PathId, TheServer
from turnpost.service.common import Caller, Conflict, Server, access
from turnpost.service.games import summaries
from turnpost.service.games.summaries import GameSummary
from turnpost.service.hosting import lobby
from turnpost.service.players import addresses, authentication
from turnpost.service.players.mailed_codes import Code
from turnpost.web import game_context, pages
from turnpost.web.visitors import Posted

router = APIRouter()


@router.get("/play/{code}")
async def show_link(
    request: Request, server: TheServer, code: PathId, _: ClientAddress
) -> Response:
    link = await authentication.find_link(server, code)
    holder = await dependencies.browser(request, link.game_id)
    if holder and holder.player_id == link.player_id:
        return pages.redirect(f"/games/{link.game_id}")
    if not link.usable(server.now()):
        return await pages.render(request, "used_link.html")
    game = await _game_of(server, link)
    invited = _is_invited(game)
    settings = await game_context.settings(server, game) if invited else None
    return await pages.render(request, "link.html", game=game, invited=invited, settings=settings)


@router.post("/play/{code}")
async def open_link(
    request: Request, server: TheServer, code: PathId, _: ClientAddress, form: Posted
) -> Response:
    if form["renew"]:
        await authentication.renew_link(server, code)
        text = "It goes to the address that this seat's mail goes to."
        return await pages.notice(request, "A fresh link is on its way", text)
    opened = await authentication.open_link(server, code)
    if opened is None:
        return await show_link(request, server, code, _)
    game_id, token = opened
    response = pages.redirect(f"/games/{game_id}")
    cookies.keep_seat(request, response, game_id, token)
    if form["join"]:
        # The link is spent by now, so the browser gets its seat even if the game has ended.
        with suppress(Conflict):
            await lobby.join(server, await access.authenticate(server, token), game_id)
    return response


@router.get("/sign-in/{code}")
async def show_sign_in(request: Request, code: PathId) -> Response:
    text = "This link signs this browser in, and works once."
    return await pages.notice(request, "Welcome to Turnpost", text, "Sign in")


@router.post("/sign-in/{code}")
async def sign_in(
    request: Request, server: TheServer, code: PathId, _: ClientAddress, form: Posted
) -> Response:
    return await signed_in(request, server, code)


async def signed_in(request: Request, server: Server, code: str) -> Response:
    token = await authentication.redeem(server, code, "browser", browser=True)
    response = pages.redirect("/")
    cookies.write(request, response, cookies.ACCOUNT, token)
    return response


@router.get("/address/{code}")
async def show_address(request: Request, code: PathId) -> Response:
    text = "From now on, your game mail will go to the address that this link was sent to."
    return await pages.notice(request, "Confirm your new address", text, "Use this address")


@router.post("/address/{code}")
async def confirm_address(
    request: Request, server: TheServer, code: PathId, _: ClientAddress, form: Posted
) -> Response:
    await addresses.confirm(server, code)
    return await pages.notice(request, "Your address is changed", "Your mail goes there now.")


@router.get("/unsubscribe/{code}")
async def show_unsubscribe(request: Request, code: PathId) -> Response:
    text = "You will get no more game mail. Your games go on, and so do their clocks."
    return await pages.notice(request, "Stop all game mail?", text, "Unsubscribe")


@router.post("/unsubscribe/{code}")
async def unsubscribe(
    request: Request, server: TheServer, code: PathId, _: ClientAddress
) -> Response:
    """Mail providers post here with no cookie (RFC 8058), so the code alone is the proof."""
    await addresses.unsubscribe(server, code)
    text = "To get game mail again, sign in and turn it on in your settings."
    return await pages.notice(request, "You are unsubscribed", text)


async def _game_of(server: Server, link: Code) -> GameSummary:
    seat = Caller(link.player_id, only_game=link.game_id)
    return await summaries.one(server, seat, link.game_id or "")


def _is_invited(game: GameSummary) -> bool:
    mine = [seat.status for seat in game.seats if seat.name == game.you]
    return game.status != "finished" and mine in (["invited"], ["declined"])
