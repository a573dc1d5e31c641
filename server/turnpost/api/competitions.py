"""Competitions: cups, leagues and ladders."""

from fastapi import Response

from turnpost.http import downloads
from turnpost.http.dependencies import PageQuery, PathId, TheCaller, TheServer, routes
from turnpost.service.common.schemas import Page
from turnpost.service.competitions import entrants, organising, showing, spreadsheet
from turnpost.service.competitions.entrants import Joining, Withdrawal
from turnpost.service.competitions.organising import NewCompetition
from turnpost.service.competitions.showing import CompetitionInFull, CompetitionSummary

router = routes("Competitions", "/competitions")


@router.post("", status_code=201, responses={200: {"model": CompetitionInFull}})
async def create_competition(
    response: Response, server: TheServer, caller: TheCaller, new: NewCompetition
) -> CompetitionInFull:
    """Open a competition for entries. The same `ref` again gives that one, with 200."""
    id, is_new = await organising.create(server, caller, new)
    response.status_code = 201 if is_new else 200
    return await showing.one(server, caller, id)


@router.get("")
async def list_competitions(
    server: TheServer, caller: TheCaller, paging: PageQuery
) -> Page[CompetitionSummary]:
    """All the club's, newest first."""
    return await showing.listed(server, caller, paging)


@router.get("/{id}")
async def get_competition(server: TheServer, caller: TheCaller, id: PathId) -> CompetitionInFull:
    return await showing.one(server, caller, id)


@router.get(
    "/{id}/standings.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
async def download_standings(server: TheServer, caller: TheCaller, id: PathId) -> Response:
    competition = await showing.one(server, caller, id)
    return downloads.csv_response(competition.name, spreadsheet.standings(competition))


@router.post("/{id}/join")
async def join_competition(
    server: TheServer, caller: TheCaller, id: PathId, wanted: Joining | None = None
) -> CompetitionInFull:
    """Enter it before it starts, or a ladder at any time."""
    await entrants.join(server, caller, id, wanted or Joining())
    return await showing.one(server, caller, id)


@router.post("/{id}/withdraw")
async def withdraw_from_competition(
    server: TheServer, caller: TheCaller, id: PathId, wanted: Withdrawal | None = None
) -> CompetitionInFull:
    """Leave it, which forfeits my open games."""
    await entrants.withdraw(server, caller, id, wanted or Withdrawal())
    return await showing.one(server, caller, id)


@router.post("/{id}/start")
async def start_competition(server: TheServer, caller: TheCaller, id: PathId) -> CompetitionInFull:
    """For its organiser. From then on it runs by itself."""
    await organising.start(server, caller, id)
    return await showing.one(server, caller, id)


@router.delete("/{id}", status_code=204)
async def delete_competition(server: TheServer, caller: TheCaller, id: PathId) -> None:
    """For its organiser before the start, and the admin at any time. Its games stay."""
    await organising.delete(server, caller, id)
