"""The competitions of a run. The server makes their games, and the players find and play them."""

import asyncio
import random
import time

from tests.harness.processes import ADMIN_TOKEN
from tests.soak.players import PEOPLE, SLOW_BANK, SLOW_CLOCK, Kind

ENTRANTS = 4
"""So that no format has a bye."""
ONE_TURN = Kind("cup, conquest", options={"turn_limit": 1}, clock=SLOW_CLOCK)
ONE_FILE = Kind("cup, relay", "relay", {"copy_to_all": True}, clock=SLOW_BANK, last_file=1)
FORMATS = {
    "round_robin": ONE_FILE,
    "knockout": ONE_TURN,
    "swiss": ONE_TURN,
    "double_knockout": ONE_FILE,
    "ladder": ONE_TURN,
}
LADDER_GAMES = 6
"""A ladder never ends, so after this many its players leave it."""


class Cup:
    def __init__(self, league, number):
        self._league, self._ref = league, f"{league.seed}-cup-{number}"
        self._dice = random.Random(self._ref)
        self._format, self._kind = list(FORMATS.items())[number % len(FORMATS)]
        self._path = "/competitions"

    async def start(self):
        kind, ids = self._kind, self._league.ids
        new = {"name": f"Cup {self._ref}", "ref": self._ref, "format": self._format}
        new["entrants"] = [ids[name] for name in self._dice.sample(PEOPLE, ENTRANTS)]
        new["game"] = {"rules": kind.rules, "options": kind.options, "clock": kind.clock}
        cup_id = (await self._ask("POST", json=new))["id"]
        self._league.ledger.cups.add(cup_id)
        self._path += f"/{cup_id}"
        await self._ask("POST", "/start")

    async def play(self):
        while True:
            shown = await self._ask("GET")
            tables = self._new_tables(shown)
            if self._format == "ladder" and len(shown["games"]) > LADDER_GAMES:
                await self._leave(shown)
                break
            if not tables and shown["status"] == "finished":
                break
            await asyncio.gather(asyncio.sleep(0.2), *(table.play() for table in tables))
        self._league.moved_at = time.monotonic()

    async def _leave(self, shown):
        """That forfeits their open games."""
        for row in shown["standings"]:
            await self._ask("POST", "/withdraw", json={"player": row["player"]})
        shown = await self._ask("GET")
        while any(game["outcome"] is None for game in shown["games"]):
            await asyncio.sleep(0.2)
            shown = await self._ask("GET")
        self._new_tables(shown)

    def _new_tables(self, shown):
        league = self._league
        names = {player: name for name, player in league.ids.items()}
        return [
            league.table_at(game["id"], self._kind, [names[one] for one in game["players"]])
            for game in shown["games"]
            if game["id"] not in league.ledger.games
        ]

    async def _ask(self, method, route="", **options):
        ask = self._league.client.ask
        return (await ask(self._dice, ADMIN_TOKEN, method, self._path + route, **options)).json()
