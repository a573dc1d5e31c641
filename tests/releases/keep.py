"""Keep what this version stores, for later ones to open: `python -m tests.releases.keep`."""

import asyncio
import gzip
import json
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.harness import judges, results
from tests.harness.club import open_club
from tests.harness.cups import CLOCK, Cup
from tests.harness.processes import turnpost
from tests.saves.made import civ6

_PROJECT = Path(__file__).parents[2] / "pyproject.toml"
VERSION = tomllib.loads(_PROJECT.read_text("utf-8"))["project"]["version"]

BOT = {"name": "Bot", "bot": True}
NEXT_ORDERS = {
    "conquest": "deploy 5 Alaska",
    "front": "end phase",
    "regimes": "end turn",
    "battle": "fight",
}
STANDING = ("place", "points", "rating")


async def play(club):
    """A game of each rule set that waits for Ann, and a finished one."""
    ann, bob = await club.player("Ann"), await club.player("Bob")
    homes = {"Alaska": "Ann", "Peru": "Bot"}
    start = [{"territory": home, "owner": seat, "armies": 4} for home, seat in homes.items()]
    games = {
        "conquest": await club.game(["Ann", BOT], options={"position": start}),
        "front": await club.game(["Ann", BOT], "front"),
        "regimes": await club.game(["Ann", BOT], "regimes"),
        "battle": await club.game(["Ann"], "battle"),
        "relay": await club.game(["Bob", "Ann"], "relay"),
        "finished": await club.game(["Ann", BOT], options={"position": start, "luck": 0.5}),
    }
    for name in ("conquest", "finished"):
        await ann.send(games[name], 1, "deploy 5 Alaska\nattack 8 Alaska to Yukon")
    await ann.send(games["front"], 1, "end phase")
    await ann.post(f"{games['regimes']}/begin")
    left, right, *_ = (await ann.get(f"{games['battle']}/view"))["factions"]
    await ann.send(
        games["battle"], 1, f"place {left['name']} left\nplace {right['name']} right\nstart"
    )
    await bob.request("PUT", f"{games['relay']}/steps/1/save?filename=one.sav", content=b"\0one")
    await ann.post(f"{games['finished']}/surrender")
    await club.work()
    return ann, games


async def play_read_saves(club):
    """A relay in which each seat has its side, and Ann is to move."""
    game = await club.game(["Ann", "Bob"], "relay")
    await judges.upload(club.players["Ann"], game, 1, "one.Civ6Save", civ6(1, [1]))
    await club.work()
    await judges.upload(club.players["Bob"], game, 2, "two.Civ6Save", civ6(2, [0]))
    return game


async def play_judged(club):
    """For each form of orders, a game in whose second turn only Bob has sent his."""
    ann, bob, data = club.players["Ann"], club.players["Bob"], club.server.settings.data_dir
    games = {}
    for form in ("text", "file"):
        judges.install(data, orders=form, sandbox=False)
        (data / "judges/tally.toml").rename(data / f"judges/{form}.toml")
        game = games[form] = await club.game(rules="judge", options={"judge": form})
        for player, step in (ann, 1), (bob, 1), (bob, 2):
            await club.work()
            await judges.upload(player, game, step, "mine.ord", f"{player.name} {step}\n".encode())
    return games


async def judged_record(club):
    """Of a finished game, with one of its reports."""
    ann, game = club.players["Ann"], await club.game(["Ann"], "judge", options={"judge": "text"})
    await club.work()
    await ann.send(game, 1, '{"winners": [0]}\n')
    await club.work()
    record = await ann.request("GET", f"{game}/record")
    return record.content, (await judges.reports(ann, game, 1))["report-0.txt"]


async def play_rated(club):
    """Ann wins the first, and the second by a correction."""
    games = [await results.decided(club, winners=[name]) for name in ("Ann", "Bob")]
    await results.correct(club, games[1], "Ann")
    return games


async def play_competitions(club):
    """A cup of which Cat has lost a semi-final, and a ladder in its second game."""
    relay = {"rules": "relay", "clock": CLOCK}
    cup, ladder = (
        await Cup.start(club, "knockout", 4, relay),
        await Cup.start(club, "ladder", 2, relay),
    )
    await cup.loses("Cat")
    await ladder.loses("Bob")
    return {
        name: {"id": one.id, "playing": await one.playing(), "table": await one.table(*STANDING)}
        for name, one in {"cup": cup, "ladder": ladder}.items()
    }


async def keep(folder, scratch):
    def pack(name, data):
        (folder / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))

    async with open_club(scratch / "data") as club:
        ann, games = await play(club)
        steps = {name: await club.step(path) for name, path in games.items()}
        for name, path in games.items():
            save = await ann.request("GET", f"{path}/steps/{steps[name]}/save")
            pack(f"{name}.save", save.content)
        pack("record.json", (await ann.request("GET", f"{games['finished']}/record")).content)
        contents = {"token": ann.token, "games": games, "steps": steps}
        contents["read_saves"] = await play_read_saves(club)
        contents["judged"] = await play_judged(club)
        record, report = await judged_record(club)
        pack("judged-record.json", record)
        pack("judged-report.txt", report)
        contents["rated"] = await play_rated(club)
        contents["competitions"] = await play_competitions(club)
        contents["ratings"] = await results.ratings(club)
        contents["players"] = {
            name: {"id": one.id, "token": one.token} for name, one in club.players.items()
        }
    (folder / "contents.json").write_text(json.dumps(contents, indent=2) + "\n")
    shutil.copytree(scratch / "data" / "judges", folder / "judges")
    turnpost(scratch, "backup", folder / "turnpost.backup").check_returncode()
    pack("turnpost.db", (scratch / "data" / "turnpost.db").read_bytes())


if __name__ == "__main__":
    kept = Path(__file__).parent / VERSION
    if kept.exists():
        sys.exit(f"{kept} exists, and what a release stored is never rewritten")
    with tempfile.TemporaryDirectory() as scratch:
        (made := Path(scratch, VERSION)).mkdir()
        asyncio.run(keep(made, Path(scratch)))
        shutil.move(made, kept)
