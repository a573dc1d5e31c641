"""The list of competitions, and each one's page."""

from fastapi import APIRouter, Request, Response

from turnpost.club import formats
from turnpost.engine import registry
from turnpost.http import downloads
from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.competitions import entrants, organising, showing, spreadsheet
from turnpost.service.competitions.entrants import Joining, Withdrawal
from turnpost.service.games import catalogue, option_words
from turnpost.web import competition_tables, pages
from turnpost.web.visitors import PageCursor, Posted, Poster, Visitor

router = APIRouter(prefix="/competitions")


@router.get("")
async def list_competitions(
    request: Request, server: TheServer, caller: Visitor, paging: PageCursor
) -> Response:
    return await pages.render(
        request,
        "competitions/list.html",
        page=await showing.listed(server, caller, paging),
        may_organise=await organising.may_organise(server, caller),
    )


@router.get("/{id}")
async def show_competition(
    request: Request, server: TheServer, caller: Visitor, id: PathId
) -> Response:
    snapshot = await showing.snapshot(server, caller, id)
    shown, terms = snapshot.shown, snapshot.shown.game
    is_drawn = shown.format in formats.BRACKETS and shown.status != "open"
    schema = catalogue.summary(terms.rules).options if registry.is_installed(terms.rules) else {}
    return await pages.render(
        request,
        "competitions/one.html",
        snapshot=snapshot,
        sides=competition_tables.bracket(snapshot) if is_drawn else [],
        cross_table=competition_tables.cross_table(snapshot),
        tie_breaks=spreadsheet.tie_breaks(shown.format),
        settings=option_words.described(schema, terms.options),
        most_games=entrants.MAX_GAMES_AT_ONCE,
    )


@router.get("/{id}/standings.csv")
async def download_standings(server: TheServer, caller: Visitor, id: PathId) -> Response:
    competition = await showing.one(server, caller, id)
    return downloads.csv_response(competition.name, spreadsheet.standings(competition))


@router.post("/{id}/join")
async def join(server: TheServer, caller: Poster, form: Posted, id: PathId) -> Response:
    await entrants.join(server, caller, id, Joining.model_validate(form.filled("games")))
    return pages.redirect(f"/competitions/{id}", done="done")


@router.post("/{id}/withdraw")
async def withdraw(server: TheServer, caller: Poster, form: Posted, id: PathId) -> Response:
    await entrants.withdraw(server, caller, id, Withdrawal(player=form["entrant"] or None))
    return pages.redirect(f"/competitions/{id}", done="done")


@router.post("/{id}/start")
async def start(server: TheServer, caller: Poster, id: PathId) -> Response:
    await organising.start(server, caller, id)
    return pages.redirect(f"/competitions/{id}")


@router.post("/{id}/delete")
async def delete(server: TheServer, caller: Poster, id: PathId) -> Response:
    await organising.delete(server, caller, id)
    return pages.redirect("/competitions", done="done")
