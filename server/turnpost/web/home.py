"""My games, and signing in and out."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from turnpost.http import cookies, dependencies
from turnpost.http.dependencies import ClientAddress, PathId, TheServer
from turnpost.service.common import NotFound, NotSignedIn, Server
from turnpost.service.common.schemas import Address, Paging
from turnpost.service.games import summaries
from turnpost.service.games.summaries import GameSummary
from turnpost.service.players import accounts, authentication
from turnpost.web import errors, links, pages, visitors
from turnpost.web.visitors import PageCursor, Posted

router = APIRouter()

_SHELVES = ("Waiting for you", "Invitations", "Under way", "Not started yet", "Finished")


@router.get("/")
async def show_home(
    request: Request, server: TheServer, paging: PageCursor, _: ClientAddress
) -> Response:
    caller = await dependencies.browser(request)
    games, page, vacant, me = await _linked_games(request, server), None, [], None
    if caller:
        page = await summaries.mine(server, caller, paging)
        waiting = await summaries.mine(server, caller, Paging(), waiting=True)
        games = [*waiting.items, *page.items, *games]
        open_games = await summaries.with_vacant_seats(server, caller, Paging(limit=30))
        vacant = [game for game in open_games.items if game.you is None]
        me = await accounts.show(server, caller)
    elif not games:
        return await pages.render(request, "welcome.html")
    shelves: dict[str, list[GameSummary]] = {title: [] for title in _SHELVES}
    for game in sorted({game.id: game for game in games}.values(), key=_urgency):
        shelves[_shelf(game)].append(game)
    return await pages.render(
        request, "home.html", shelves=shelves, vacant=vacant, page=page, me=me
    )


@router.get("/sign-in")
async def show_sign_in(request: Request) -> Response:
    return await pages.render(request, "sign_in.html", email="", sent=False)


@router.post("/sign-in")
async def sign_in(
    request: Request, server: TheServer, asker: ClientAddress, form: Posted
) -> Response:
    sent = "code" in form.data
    with errors.shown_on_form(request, NotSignedIn):
        if sent:
            return await links.signed_in(request, server, form["code"][:100])
        await authentication.ask_for_code(server, Address(email=form["email"]).email, asker)
        sent = True
    return await pages.render(request, "sign_in.html", email=form["email"], sent=sent)


@router.post("/sign-out")
async def sign_out(request: Request, form: Posted) -> Response:
    response = pages.redirect("/")
    await visitors.forget(request, response, cookies.names(request))
    return response


@router.post("/games/{id}/forget")
async def forget_seat(request: Request, id: PathId, form: Posted) -> Response:
    response = pages.redirect("/")
    if id in cookies.seats(request):
        await visitors.forget(request, response, [cookies.seat(id)])
    return response


async def _linked_games(request: Request, server: Server) -> list[GameSummary]:
    """Those that mailed links have opened in this browser."""
    found = []
    for game_id in cookies.seats(request):
        if seat := await dependencies.cookie_holder(request, cookies.seat(game_id)):
            with suppress(NotFound):
                found.append(await summaries.one(server, seat, game_id))
    return found


def _urgency(game: GameSummary) -> float:
    return game.due.timestamp() if game.due else float("inf")


def _shelf(game: GameSummary) -> str:
    waiting, invited, under_way, not_started, finished = _SHELVES
    if game.status == "finished":
        return finished
    if any(seat.name == game.you and seat.status == "invited" for seat in game.seats):
        return invited
    if game.status == "lobby":
        return not_started
    return waiting if game.you in game.waiting_for else under_way
