"""The admin's care of players, and of their mail."""

from typing import Annotated

from fastapi import Body, Query, Request

from turnpost.api.accounts import OutboxQuery
from turnpost.http import bodies
from turnpost.http.dependencies import PathId, PathNumber, TheAdmin, TheServer, routes
from turnpost.service.admin import members
from turnpost.service.admin.members import NewPlayer, PlayerChanges, PlayerFilter, PlayerWithToken
from turnpost.service.common.schemas import Id, Page, Paging
from turnpost.service.members import importing
from turnpost.service.members.importing import ImportCounts, ImportOptions
from turnpost.service.outbox import history
from turnpost.service.outbox.history import OutboxItem
from turnpost.service.players.accounts import Profile

router = routes("Admin: players", "/admin")


class PlayersQuery(PlayerFilter, Paging):
    pass


class AdminOutboxQuery(OutboxQuery):
    player: Id | None = None


@router.post("/players", status_code=201)
async def create_player(
    server: TheServer,
    admin: TheAdmin,
    new: Annotated[NewPlayer, Body(examples=[{"email": "red@club.example", "name": "Red"}])],
) -> PlayerWithToken:
    return await members.create(server, admin, new)


@router.post("/players/import", openapi_extra=bodies.raw("A CSV file"))
async def import_players(
    request: Request, server: TheServer, admin: TheAdmin, options: Annotated[ImportOptions, Query()]
) -> ImportCounts:
    """Add the members of a list with addresses and, if it has them, names and time zones.

    One bad row refuses all, and each error gives its `line`.
    """
    data = await bodies.read(request, what="a list of members")
    return (await importing.run(server, admin, data, options)).counts


@router.get("/players")
async def list_players(
    server: TheServer, admin: TheAdmin, asked: Annotated[PlayersQuery, Query()]
) -> Page[Profile]:
    return await members.every(server, admin, asked, asked)


@router.get("/players/{id}")
async def get_player(server: TheServer, admin: TheAdmin, id: PathId) -> Profile:
    return await members.show(server, admin, id)


@router.patch("/players/{id}")
async def change_player(
    server: TheServer,
    admin: TheAdmin,
    id: PathId,
    changes: Annotated[PlayerChanges, Body(examples=[{"disabled": True}])],
) -> Profile:
    """Disable a player, let them invite newcomers, or set their address or time zone."""
    return await members.change(server, admin, id, changes)


@router.post("/players/{id}/token", status_code=201)
async def reissue_token(server: TheServer, admin: TheAdmin, id: PathId) -> PlayerWithToken:
    """Revoke all of a player's tokens and issue one. The logs of their games say so."""
    return await members.reissue_token(server, admin, id)


@router.delete("/players/{id}", status_code=204)
async def erase_player(server: TheServer, admin: TheAdmin, id: PathId) -> None:
    """Erase a player's personal data. Their games go on without them."""
    await members.erase(server, admin, id)


@router.get("/outbox")
async def list_outbox(
    server: TheServer, admin: TheAdmin, asked: Annotated[AdminOutboxQuery, Query()]
) -> Page[OutboxItem]:
    """Every mail and webhook call, newest first, with its state and last error."""
    return await history.items(server, asked.player, asked, asked.state)


@router.post("/outbox/{id}/resend")
async def resend(server: TheServer, admin: TheAdmin, id: PathNumber) -> OutboxItem:
    return await history.resend(server, admin, id)
