"""The games of a run, and the players who play them over HTTP."""

import asyncio
import hashlib
import random
import time
from dataclasses import dataclass, field
from itertools import count

from tests.harness.processes import ADMIN_TOKEN
from tests.saves import made
from tests.soak.client import GaveUp
from tests.soak.ledger import Receipt
from turnpost.engine import Dice, codec
from turnpost.engine.judged import TextOrder
from turnpost.engine.saves import open_save

PEOPLE = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal")
MAX_LOOKS = 5000
LAST_STEP = 10
"""The hex games are long, so a seat surrenders here."""
SLOW_CLOCK = {"limit": "PT1H", "on_timeout": "boot"}
SLOW_BANK = {"bank": {"start": "PT1H", "increment": "PT1M", "cap": "PT2H"}, "on_timeout": "boot"}
UNITS = [{"name": "Spears", "offense": 2, "defense": 2, "ht": 3}]
FACTIONS = [{"name": n, "order_skill": 1, "characters": 1, "units": UNITS} for n in ("A", "B")]
PLACES = [{"type": "place", "faction": n, "side": s} for n, s in (("A", "left"), ("B", "right"))]
PRESSES = [
    [*PLACES, {"type": "start"}, {"type": "fight"}],
    [{"type": "stop"}],
    [{"type": "finish"}],
]


@dataclass(frozen=True)
class Kind:
    name: str
    rules: str = "conquest"
    options: dict = field(default_factory=lambda: {"turn_limit": 4})
    teams: tuple = (None, None)
    bots: int = 0
    clock: dict | None = None
    sleeper: bool = False
    """Its first seat never plays over HTTP."""
    last_file: int = 5
    """In a relay, the step whose file gives up."""
    has_real_saves: bool = False


def _sleeper(on_timeout):
    clock = {"limit": "PT8S", "on_timeout": on_timeout}
    return Kind(f"sleeper, {on_timeout}", options={"turn_limit": 1}, clock=clock, sleeper=True)


DUEL = Kind("duel")
SLEEPERS = [_sleeper(on_timeout) for on_timeout in ("skip", "bot", "boot")]
KINDS = [
    DUEL,
    Kind("teams", teams=("East", "West", "East", "West"), clock=SLOW_CLOCK),
    Kind("relay", "relay", {"copy_to_all": True}),
    Kind("no luck", options={"turn_limit": 4, "move_order": "no_luck_cycle"}, clock=SLOW_CLOCK),
    Kind("front", "front", {}),
    Kind("picks", options={"turn_limit": 3, "preset": "strategic_1v1"}, clock=SLOW_BANK),
    Kind("regimes", "regimes", {}),
    Kind("with a bot", options={"turn_limit": 4, "luck": 0.5}, bots=1),
    Kind("battle", "battle", {"factions": FACTIONS}),
    Kind("judge", "judge", {"judge": "tally"}, clock=SLOW_BANK),
    Kind("read saves", "relay", {"copy_to_all": True}, last_file=3, has_real_saves=True),
    SLEEPERS[0],
]


def address(name):
    return f"{name.lower()}@club.test"


class League:
    def __init__(self, client, ledger, seed):
        self.client, self.ledger, self.seed = client, ledger, seed
        self.tokens, self.ids = {}, {}
        self.moved_at = time.monotonic()
        """When any game was last seen at a new step."""
        self._numbers = count()

    async def enrol(self):
        for name in PEOPLE:
            person = {"name": name, "email": address(name)}
            new = await self.client.ask(
                random.Random(name), ADMIN_TOKEN, "POST", "/admin/players", json=person
            )
            self.tokens[name], self.ids[name] = new.json()["token"], new.json()["id"]

    def table(self, kinds):
        number = next(self._numbers)
        return Table(self, number, kinds[number % len(kinds)])

    def table_at(self, game_id, kind, names):
        """For a game that the server made."""
        self.ledger.games[game_id] = kind
        return Table(self, game_id, kind, game_id, names)


class Table:
    def __init__(self, league, number, kind, game_id=None, names=None):
        self._league, self._ledger, self._kind = league, league.ledger, kind
        self._ref = f"{league.seed}-{number}"
        self._dice = random.Random(self._ref)
        self._names = names or self._dice.sample(PEOPLE, len(kind.teams))
        self._id = game_id
        self.name, self.first_seat = f"Game {self._ref}", self._names[0]

    async def start(self):
        kind = self._kind
        seats = [
            {"name": name, "email": address(name), "team": team}
            for name, team in zip(self._names, kind.teams, strict=True)
        ]
        seats += [{"name": f"Bot {n}", "bot": True} for n in range(kind.bots)]
        game = {"name": self.name, "ref": self._ref, "rules": kind.rules, "seats": seats}
        game |= {"options": kind.options, "clock": kind.clock}
        self._id = (await self._ask(self._names[0], "POST", "", json=game)).json()["id"]
        self._ledger.games[self._id] = kind
        await asyncio.gather(*(self._ask(name, "POST", "/join") for name in self._names[1:]))

    async def play(self):
        """To the end. The seats of a step act at once, so that they race for the game's lock."""
        step = None
        for _ in range(MAX_LOOKS):
            game = (await self._ask(self._names[0], "GET", "")).json()
            if game["step"] != step:
                step, self._league.moved_at = game["step"], time.monotonic()
            if game["status"] == "finished":
                return
            awake = [n for n in game["waiting_for"] if n in self._names[self._kind.sleeper :]]
            if awake and step >= LAST_STEP:
                await self._ask(awake[0], "POST", "/surrender")
            else:
                moves = await asyncio.gather(*(self._prepare(name, step) for name in awake))
                await asyncio.gather(*(self._send(step, *move) for move in moves if move))
            await asyncio.sleep(self._dice.uniform(0.1, 0.3) if awake else 0.5)
        raise GaveUp(f"game {self._id} didn't end in {MAX_LOOKS} looks")

    async def first_list_as_text(self):
        """What the sleeper would play, for a reply."""
        name = self.first_seat
        self._ledger.fetched.setdefault((self._id, 1, name), time.time())
        save = open_save((await self._ask(name, "GET", "/steps/1/save")).content)
        orders = save.rules.bot(save.view, Dice(self._ref, "reply"))
        self._ledger.replies[self._id] = name, codec.orders_digest(save.rules, orders)
        return "\n".join(save.rules.write(save.view, order) for order in orders)

    async def _prepare(self, name, step):
        """The seat, the route, the digest and the request of a move; None if it had to begin."""
        if self._kind.rules == "relay":
            # Some are larger than one stored chunk.
            size = self._dice.choice([300, 20_000, 20_000, 600_000])
            file = random.Random(f"{self._ref}/{step}").randbytes(size)
            params = {"filename": f"{step}.sav"}
            if self._kind.has_real_saves:
                file = made.civ5(step // 2, step % 2, made.LEADERS[:2], body=file)
                params = {"filename": f"{step}.Civ5Save"}
            if step >= self._kind.last_file:
                [params["winners"]] = set(self._names) - {name}
            digest = hashlib.sha256(file).hexdigest()
            return name, "save", digest, {"content": file, "params": params}
        if self._kind.rules == "judge":
            ends = step >= 2 and name == self.first_seat
            order = TextOrder(text='{"winners": [0]}\n' if ends else f"{name} in {step}\n")
            sent = [order.model_dump()]
            request = {"json": {"orders": sent}}
            return name, "orders", codec.digest(sent), request, order.as_file().digest
        self._ledger.fetched.setdefault((self._id, step, name), time.time())
        answer = await self._ask(name, "GET", f"/steps/{step}/save")
        if answer.status_code == 409:
            await self._ask(name, "POST", "/begin")
            return None
        self._ledger.saves[self._id].append(answer.content)
        save = open_save(answer.content)
        if self._kind.rules == "battle":
            orders = codec.load_orders(save.rules, PRESSES[step - 1])
        else:
            orders = save.rules.bot(save.view, Dice(self._ref, f"{step}/{name}"))
        body = {"orders": codec.show_orders(save.rules, orders)}
        return name, "orders", codec.orders_digest(save.rules, orders), {"json": body}

    async def _send(self, step, name, route, digest, request, as_played=None):
        """Now and then twice, as from a double click."""
        copies = 2 if self._dice.random() < 0.15 else 1
        path = f"/steps/{step}/{route}"
        answers = await asyncio.gather(
            *(self._ask(name, "PUT", path, **request) for _ in range(copies))
        )
        for answer in answers:
            if answer.is_success:
                receipt = Receipt(step, name, digest, answer.json()["committed_at"], as_played)
                self._ledger.receipts[self._id].append(receipt)
                self._ledger.count["receipts"] += 1
            elif not self._kind.sleeper:
                self._ledger.find("answers", f"{name}'s move in game {self._id}: {answer.text}")

    async def _ask(self, name, method, route, **options):
        path = f"/games/{self._id}{route}" if self._id else "/games"
        token = self._league.tokens[name]
        return await self._league.client.ask(self._dice, token, method, path, **options)
