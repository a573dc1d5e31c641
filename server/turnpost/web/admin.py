"""The admin's pages: the server's status, games and players."""

import json
from typing import Literal, get_args

from fastapi import APIRouter, Request, Response

from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.admin import game_list, manage_games, members, restore, send_back, status
from turnpost.service.admin.game_list import GameFilter, Trouble
from turnpost.service.admin.members import NewPlayer, PlayerChanges, PlayerFilter
from turnpost.service.admin.restore import Release
from turnpost.service.common import Caller, Server, access
from turnpost.store.game import GameStatus
from turnpost.web import game_context, hosting, pages
from turnpost.web.visitors import Admin, AdminPoster, PageCursor, Posted, given

router = APIRouter(prefix="/admin")


@router.get("")
async def show_status(request: Request, server: TheServer, admin: Admin) -> Response:
    return await pages.render(
        request, "admin/status.html", state=await status.status(server, admin)
    )


@router.post("/alerts/dismiss")
async def dismiss_alert(server: TheServer, admin: AdminPoster, form: Posted) -> Response:
    await status.dismiss(server, admin, form["subject"].replace("\0", ""))
    return pages.redirect("/admin")


@router.post("/release")
async def release(server: TheServer, admin: AdminPoster, form: Posted) -> Response:
    await restore.release(server, admin, Release(play_lost=form["play_lost"] != "no"))
    return pages.redirect("/admin")


@router.get("/games")
async def list_games(
    request: Request,
    server: TheServer,
    admin: Admin,
    paging: PageCursor,
    only: GameStatus | Trouble | None = None,
    search: str = "",
) -> Response:
    asked = given(only=only, search=search)
    narrowed = {"status" if isinstance(only, GameStatus) else "trouble": only}
    wanted = GameFilter(order="waiting", search=asked.get("search"), **narrowed)
    page = await game_list.listed(server, admin, paging, wanted)
    kinds = [*GameStatus, *get_args(Trouble)]
    return await pages.render(request, "admin/games.html", page=page, asked=asked, kinds=kinds)


@router.get("/games/{game}")
async def show_game(request: Request, server: TheServer, admin: Admin, game: PathId) -> Response:
    return await _game(request, server, admin, game)


@router.post("/games/{game}/acts")
async def step_in(server: TheServer, admin: AdminPoster, game: PathId, form: Posted) -> Response:
    await hosting.perform(server, admin, game, form)
    return pages.redirect(f"/admin/games/{game}", done="done")


@router.post("/games/{game}/send-back")
async def send_orders_back(
    server: TheServer, admin: AdminPoster, game: PathId, form: Posted
) -> Response:
    await send_back.send_back(server, admin, game, form["seat"])
    return pages.redirect(f"/admin/games/{game}", done="done")


@router.post("/games/{game}/inspect")
async def inspect(
    request: Request, server: TheServer, admin: AdminPoster, game: PathId
) -> Response:
    found = await manage_games.inspect(server, admin, game, hidden=True)
    secrets = {key: found.get(key) for key in ("orders", "state")}
    hidden = json.dumps(secrets, indent=1, ensure_ascii=False)
    return await _game(request, server, admin, game, hidden)


@router.post("/games/{game}/delete")
async def delete_game(server: TheServer, admin: AdminPoster, game: PathId) -> Response:
    await manage_games.delete_game(server, admin, game)
    return pages.redirect("/admin/games", done="done")


@router.get("/players")
async def list_players(
    request: Request,
    server: TheServer,
    admin: Admin,
    paging: PageCursor,
    only: Literal["dead_address", "disabled"] | None = None,
    search: str = "",
) -> Response:
    asked = given(only=only, search=search)
    page = await members.every(server, admin, paging, PlayerFilter(**asked))
    return await pages.render(request, "admin/players.html", page=page, asked=asked)


@router.post("/players")
async def add_player(
    request: Request, server: TheServer, admin: AdminPoster, form: Posted
) -> Response:
    new = NewPlayer(name=form["name"], email=form["email"])
    return await _token(request, await members.create(server, admin, new))


@router.get("/players/{player}")
async def show_player(
    request: Request, server: TheServer, admin: Admin, player: PathId
) -> Response:
    found = await members.show(server, admin, player)
    return await pages.render(request, "admin/player.html", player=found)


@router.post("/players/{player}")
async def change_player(
    server: TheServer, admin: AdminPoster, player: PathId, form: Posted
) -> Response:
    typed = form.filled("name", "email", "time_zone")
    changes = PlayerChanges(may_invite=bool(form["may_invite"]), **typed)
    await members.change(server, admin, player, changes)
    return pages.redirect(f"/admin/players/{player}", done="saved")


@router.post("/players/{player}/access")
async def set_access(
    server: TheServer, admin: AdminPoster, player: PathId, form: Posted
) -> Response:
    await members.change(server, admin, player, PlayerChanges(disabled=form["disabled"] == "yes"))
    return pages.redirect(f"/admin/players/{player}", done="saved")


@router.post("/players/{player}/token")
async def reissue_token(
    request: Request, server: TheServer, admin: AdminPoster, player: PathId
) -> Response:
    return await _token(request, await members.reissue_token(server, admin, player))


@router.post("/players/{player}/erase")
async def erase_player(server: TheServer, admin: AdminPoster, player: PathId) -> Response:
    await members.erase(server, admin, player)
    return pages.redirect("/admin/players", done="done")


async def _game(
    request: Request, server: Server, admin: Caller, game_id: str, hidden: str = ""
) -> Response:
    return await pages.render(
        request,
        "admin/game.html",
        **await game_context.of(server, admin, await access.my_game(server, admin, game_id)),
        health=await manage_games.inspect(server, admin, game_id, hidden=False),
        hidden=hidden,
    )


async def _token(request: Request, player: members.PlayerWithToken) -> Response:
    title, back = f"{player.name}'s API token", f"/admin/players/{player.id}"
    return await pages.secret(request, title, player.token, back)
