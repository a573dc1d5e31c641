"""A league and a cup, which the conquest bot plays for four players of the demo's own."""

import asyncio
from pathlib import Path
from typing import Any

from turnpost.cli.client.terminal import say, section
from turnpost.cli.demo.scratch import Club, in_time, scratch_club
from turnpost.engine import Dice, codec
from turnpost.engine.saves import open_save
from turnpost.service.players import authentication

PLAYERS = [f"Demo {letter}" for letter in "ABCD"]
GAME = {
    "rules": "conquest",
    "options": {"turn_limit": 3},
    "clock": {"bank": {"start": "P3D", "increment": "P1D", "cap": "P7D"}, "on_timeout": "boot"},
}


async def play(folder: Path) -> None:
    async with scratch_club(folder) as club:
        say(f"A bot plays a season of short conquest games, as {', '.join(PLAYERS)}.")
        async with in_time():
            ids = [
                await club.add(name, f"demo-{name[-1].lower()}@club.example") for name in PLAYERS
            ]
            league = await _run(club, "Demo league", "round_robin", ids)
            seeds = [row["player"] for row in league["standings"]]
            cup = await _run(club, "Demo cup", "knockout", seeds)
        url = club.server.settings.base_url
        section("Sign in as the demo's admin", await authentication.admin_link(club.server))
        pages = [f"{one['name']}: {url}/competitions/{one['id']}" for one in (league, cup)]
        section("Then look round", "\n".join([*pages, f"Ratings: {url}/ratings"]))
        section("When you are done", "Ctrl-C stops the server, and deletes its folder.")
        await asyncio.shield(club.serving)


async def _run(club: Club, name: str, format: str, entrants: list[str]) -> Any:
    """Gives the competition once it is over."""
    new = {"name": name, "format": format, "game": GAME, "entrants": entrants}
    path = f"/competitions/{(await club.ask('admin', 'POST', '/competitions', json=new))['id']}"
    await club.ask("admin", "POST", f"{path}/start")
    while (shown := await club.ask("admin", "GET", path))["status"] != "finished":
        for game in shown["games"]:
            if game["status"] == "playing":
                await _play_turn(club, f"/games/{game['id']}")
        await asyncio.sleep(0.05)
    rows = (f"{row['place']}. {row['name']}" for row in shown["standings"])
    section(name, "\n".join(rows))
    return shown


async def _play_turn(club: Club, path: str) -> None:
    game = await club.ask("admin", "GET", path)
    step = f"{path}/steps/{game['step']}"
    for name in game["waiting_for"]:
        save = open_save((await club.request(name, "GET", f"{step}/save")).content)
        orders = save.rules.bot(save.view, Dice(step, name))
        sent = {"orders": codec.show_orders(save.rules, orders)}
        await club.ask(name, "PUT", f"{step}/orders", json=sent)
