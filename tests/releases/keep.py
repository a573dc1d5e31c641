"""Keep what this version stores, for later ones to open: `python -m tests.releases.keep`."""

import asyncio
import gzip
import json
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.harness.club import open_club
from tests.harness.processes import turnpost

BOT = {"name": "Bot", "bot": True}
NEXT_ORDERS = {
    "conquest": "deploy 5 Alaska",
    "front": "end phase",
    "regimes": "end turn",
    "battle": "fight",
}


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


async def keep(folder, scratch):
    async with open_club(scratch / "data") as club:
        ann, games = await play(club)
        steps = {name: await club.step(path) for name, path in games.items()}
        for name, path in games.items():
            save = await ann.request("GET", f"{path}/steps/{steps[name]}/save")
            (folder / f"{name}.save.gz").write_bytes(gzip.compress(save.content, mtime=0))
        record = await ann.request("GET", f"{games['finished']}/record")
        (folder / "record.json.gz").write_bytes(gzip.compress(record.content, mtime=0))
    contents = {"token": ann.token, "games": games, "steps": steps}
    (folder / "contents.json").write_text(json.dumps(contents, indent=2) + "\n")
    turnpost(scratch, "backup", folder / "turnpost.backup").check_returncode()
    database = (scratch / "data" / "turnpost.db").read_bytes()
    (folder / "turnpost.db.gz").write_bytes(gzip.compress(database, mtime=0))


if __name__ == "__main__":
    kept = Path(__file__).parent / version("turnpost")
    if kept.exists():
        sys.exit(f"{kept} exists, and what a release stored is never rewritten")
    kept.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(keep(kept, Path(scratch)))
