"""Making games, finding them, and taking a seat."""

from typing import Annotated, Literal

from fastapi import Query, Response

from turnpost.engine import Model, Name
from turnpost.http.dependencies import PathId, TheCaller, TheServer, routes
from turnpost.service.common.schemas import Page, Paging
from turnpost.service.games import summaries
from turnpost.service.games.summaries import GameSummary
from turnpost.service.hosting import creation, lobby, mail_choice, substitutes
from turnpost.service.hosting.creation import NewGame
from turnpost.service.hosting.mail_choice import MailWanted

router = routes("Games", "/games")


class GamesQuery(Paging):
    waiting: Literal["me"] | None = None
    """Only those that wait for my orders."""
    open: bool = False
    """Instead of mine: games with a seat that any member may take."""
    public: bool = False
    """Instead of mine: the public games that are being played."""


class SeatRequest(Model):
    seat: Name | None = None
    """Which vacant seat to take, if I have no invitation."""


@router.post("", status_code=201, responses={200: {"model": GameSummary}})
async def create_game(
    response: Response, server: TheServer, caller: TheCaller, new: NewGame
) -> GameSummary:
    """Create a game and invite its seats. The same `ref` again gives that game, with 200."""
    game, is_new = await creation.create(server, caller, new)
    response.status_code = 201 if is_new else 200
    return await summaries.one(server, caller, game)


@router.get("")
async def list_games(
    server: TheServer, caller: TheCaller, asked: Annotated[GamesQuery, Query()]
) -> Page[GameSummary]:
    """My games, newest first."""
    if asked.public:
        return await summaries.public(server, caller, asked)
    if asked.open:
        return await summaries.with_vacant_seats(server, caller, asked)
    return await summaries.mine(server, caller, asked, waiting=asked.waiting is not None)


@router.get("/{id}")
async def get_game(server: TheServer, caller: TheCaller, id: PathId) -> GameSummary:
    """One of mine, or a public one."""
    return await summaries.followed(server, caller, id)


@router.post("/{id}/join")
async def join(
    server: TheServer, caller: TheCaller, id: PathId, wanted: SeatRequest | None = None
) -> GameSummary:
    """Accept my invitation, or take a vacant seat. The last join starts the game."""
    game = await lobby.join(server, caller, id, wanted.seat if wanted else None)
    return await summaries.one(server, caller, game)


@router.post("/{id}/decline")
async def decline(server: TheServer, caller: TheCaller, id: PathId) -> GameSummary:
    """Turn my invitation down, or leave the lobby. The host is told."""
    return await summaries.one(server, caller, await lobby.decline(server, caller, id))


@router.post("/{id}/start")
async def start(server: TheServer, caller: TheCaller, id: PathId) -> GameSummary:
    """For the host: start without the seats that haven't joined.

    The options stay as the invitation showed them. It is refused if too few seats or teams would
    be left, or if an option names a seat that would be dropped.
    """
    game = await lobby.start_without_absentees(server, caller, id)
    return await summaries.one(server, caller, game)


@router.post("/{id}/cancel")
async def cancel(server: TheServer, caller: TheCaller, id: PathId) -> GameSummary:
    """For the host: call off a game that is still in the lobby."""
    return await summaries.one(server, caller, await lobby.cancel(server, caller, id))


@router.post("/{id}/substitute")
async def ask_for_substitute(server: TheServer, caller: TheCaller, id: PathId) -> GameSummary:
    """Offer my seat to any member. It stays mine until one joins."""
    game = await substitutes.ask_for_substitute(server, caller, id, True)
    return await summaries.one(server, caller, game)


@router.delete("/{id}/substitute")
async def keep_my_seat(server: TheServer, caller: TheCaller, id: PathId) -> GameSummary:
    """Withdraw the offer of my seat."""
    game = await substitutes.ask_for_substitute(server, caller, id, False)
    return await summaries.one(server, caller, game)


@router.put("/{id}/mail")
async def choose_mail(
    server: TheServer, caller: TheCaller, id: PathId, wanted: MailWanted
) -> GameSummary:
    """Choose how much of this game's mail I get."""
    game = await mail_choice.choose(server, caller, id, wanted.mail)
    return await summaries.one(server, caller, game)
