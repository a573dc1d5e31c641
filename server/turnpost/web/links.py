"""Where the links in mail lead.

Mail scanners open links, so a GET changes nothing unless it carries a cookie of the link's owner.
"""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from turnpost.http import cookies, dependencies
from turnpost.http.dependencies import ClientAddress, PathId, TheServer
from turnpost.service.common import Caller, Conflict, Server, access
from turnpost.service.games import summaries
from turnpost.service.games.summaries import GameSummary
from turnpost.service.hosting import newcomers
from turnpost.service.players import addresses, authentication
from turnpost.store.codes import Code
from turnpost.web import game_context, pages, visitors
from turnpost.web.invitations import Answer
from turnpost.web.visitors import Posted

router = APIRouter()


@router.get("/play/{code}")
async def show_link(
    request: Request, server: TheServer, code: PathId, _: ClientAddress
) -> Response:
    return await _follow(request, server, code)


@router.post("/play/{code}")
async def open_link(
    request: Request, server: TheServer, code: PathId, _: ClientAddress, form: Posted
) -> Response:
    if form["renew"]:
        await authentication.renew_link(server, code)
        text = "It goes to the address that this seat's mail goes to."
        return await pages.notice(request, "A fresh link is on its way", text)
    return await _follow(
        request, server, code, pressed=True, answer=Answer(form) if form["answer"] else None
    )


async def _follow(
    request: Request,
    server: Server,
    code: str,
    *,
    pressed: bool = False,
    answer: Answer | None = None,
) -> Response:
    link = await authentication.find_link(server, code)
    game_id, known = link.game_id or "", await dependencies.cookie_holders(request)
    owners = [caller for caller in known.values() if caller.player_id == link.player_id]
    response = pages.redirect(f"/games/{game_id}")
    if any(caller.only_game in {None, game_id} for caller in owners):
        await authentication.spend_link(server, code)
        if (seat := known.get(cookies.seat(game_id))) and seat not in owners:
            await visitors.forget(request, response, [cookies.seat(game_id)])
    elif not link.usable(server.now()):
        return await pages.render(request, "used_link.html")
    else:
        await authentication.refuse_other_seats(server, link, known.values())
        if not (pressed or owners):
            return await _offer(request, server, link)
        opened = await authentication.open_link(server, code)
        if opened is None:
            return await pages.render(request, "used_link.html")
        cookies.keep_seat(request, response, *opened)
    if answer:
        # The link is spent by now, so the browser gets its seat even if the game has ended.
        with suppress(Conflict):
            await answer.give(server, _seat_of(link), game_id)
    return response


async def _offer(request: Request, server: Server, link: Code) -> Response:
    game = await summaries.one(server, _seat_of(link), link.game_id or "")
    invited, unnamed = _is_invited(game), await newcomers.is_unnamed(server, _seat_of(link))
    settings = await game_context.settings(server, game) if invited else None
    return await pages.render(
        request, "link.html", game=game, invited=invited, unnamed=unnamed, settings=settings
    )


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
    player_id = (await access.authenticate(server, token)).player_id
    known = await dependencies.cookie_holders(request)
    others = [name for name, one in known.items() if one.only_game and one.player_id != player_id]
    await visitors.forget(request, response, others)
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


def _seat_of(link: Code) -> Caller:
    return Caller(link.player_id, only_game=link.game_id)


def _is_invited(game: GameSummary) -> bool:
    mine = [seat.status for seat in game.seats if seat.name == game.you]
    return game.status != "finished" and mine in (["invited"], ["declined"])
