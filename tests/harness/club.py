"""A club on a server in this process, with the time passed in and the worker run by hand."""

import email
import re
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from email import policy

import httpx
from sqlalchemy import update

from tests.harness.processes import ADMIN_TOKEN
from turnpost.app import create_app
from turnpost.service.common.server import Server
from turnpost.service.competitions import new_games, running
from turnpost.service.hosting import reviews
from turnpost.service.outbox import send_mail
from turnpost.service.turns import deadlines, resolve
from turnpost.settings import Settings
from turnpost.store import tables

URL = "http://club.test"

FACE_OFF = {
    "position": [
        {"territory": "Alaska", "owner": "Ann", "armies": 10},
        {"territory": "Kamchatka", "owner": "Bob", "armies": 10},
    ]
}
"""Conquest options under which both can `deploy 5` at home for ever, or end it in a few turns."""
HOLD = {"Ann": "deploy 5 Alaska", "Bob": "deploy 5 Kamchatka"}
TRIO = ("Ann", "Bob", "Cat")


def statuses(game):
    return [seat["status"] for seat in game["seats"]]


class Caller:
    """Somebody with a token. Each call checks the status: any 2xx, unless one is given."""

    def __init__(self, http, token, **known):
        self.http, self.token = http, token
        vars(self).update(known)

    async def request(self, method, path, status=None, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        answer = await self.http.request(method, f"/api/v1{path}", headers=headers, **options)
        assert answer.status_code == status if status else answer.is_success, answer.text
        return answer

    async def json(self, method, path, body=None, status=None, **params):
        answer = await self.request(method, path, status, json=body, params=params or None)
        return answer.json() if answer.content else None

    async def get(self, path, status=None, **params):
        return await self.json("GET", path, None, status, **params)

    async def post(self, path, body=None, status=None):
        return await self.json("POST", path, body, status)

    async def send(self, game, step, orders, status=None, **fields):
        """Orders as text, or as a list."""
        path = f"{game}/steps/{step}/orders"
        if isinstance(orders, str):
            text = {"Content-Type": "text/plain"}
            return (await self.request("PUT", path, status, text, content=orders)).json()
        return await self.json("PUT", path, {"orders": orders, **fields}, status)


class Mail:
    def __init__(self, raw):
        self.raw = raw
        self.message = email.message_from_bytes(raw, policy=policy.default)
        self.to, self.subject = self.message["To"], self.message["Subject"]
        self.text = self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")
        self.html = self.message.get_body(("html",)).get_content()
        self.files = {
            part.get_filename(): part.get_payload(decode=True)
            for part in self.message.walk()
            if part.get_content_disposition() == "attachment"
        }
        self.links = re.findall(r"https?://\S+", self.text)

    @property
    def code(self):
        return re.search(r"Code: (\w+)", self.text)[1]

    @property
    def link_secret(self):
        return re.search(r"/play/(\w+)", self.text)[1]


class Postbag:
    """Stands where the SMTP server would, for tests that aren't about sending."""

    def __init__(self):
        self.mails = []

    async def send(self, envelope_from, to, raw):
        self.mails.append(Mail(raw))


class Club:
    routes = None
    """FastAPI takes long to prepare a route at its first use, so all clubs share the first's."""
    everyone_is_told = True
    """Of their turns, as time passes, whether or not the test has had the mail sent."""

    def __init__(self, settings):
        self.now = datetime(2030, 3, 4, 12, tzinfo=UTC)
        self.server = Server(settings, lambda: self.now)
        self.app = create_app(self.server, with_worker=False)
        Club.routes = Club.routes or self.app.router.routes
        # The first route serves the OpenAPI document, which belongs to its own app.
        self.app.router.routes[1:] = Club.routes[1:]
        self.http = httpx.AsyncClient(transport=httpx.ASGITransport(self.app), base_url=URL)
        self.admin = Caller(self.http, ADMIN_TOKEN)
        self.players = {}

    async def player(self, name):
        if name not in self.players:
            made = await self.admin.post(
                "/admin/players", {"name": name, "email": f"{name.lower()}@club.test"}
            )
            self.players[name] = Caller(
                self.http, made["token"], id=made["id"], name=name, email=made["email"]
            )
        return self.players[name]

    async def lobby(self, seats=("Ann", "Bob"), rules="conquest", **fields):
        """The path of a game hosted by the first seat. A seat is a name, or as in the API."""
        seats = [{"name": seat} if isinstance(seat, str) else dict(seat) for seat in seats]
        for seat in seats:
            if seat.keys() <= {"name", "team"}:
                seat["email"] = (await self.player(seat["name"])).email
        host = self.players.get(seats[0]["name"], self.admin)
        made = await host.post(
            "/games", {"name": "Test", "rules": rules, "seats": seats, **fields}, 201
        )
        return f"/games/{made['id']}"

    async def game(self, seats=("Ann", "Bob"), rules="conquest", **fields):
        """The path of a game that everybody has joined."""
        path = await self.lobby(seats, rules, **fields)
        for seat in (await self.admin.get(path))["seats"]:
            if seat["status"] == "invited":
                await self.players[seat["name"]].post(f"{path}/join")
        return path

    async def time_left(self, game):
        return datetime.fromisoformat((await self.admin.get(game))["deadline"]) - self.now

    async def step(self, game):
        return (await self.admin.get(game))["step"]

    async def log(self, game):
        """Oldest first."""
        return [line["text"] for line in reversed((await self.admin.get(f"{game}/log"))["items"])]

    async def work(self):
        """See to every game that is due."""
        await self.server.drain()
        while (
            await deadlines.process_due_game(self.server)
            or await resolve.start_next(self.server)
            or await reviews.review_next(self.server)
            or await running.advance_next(self.server)
            or await new_games.make_next(self.server)
        ):
            await self.server.drain()

    async def mail(self, to=None):
        """Send all that is due, and give what went out, or what of it went to one name."""
        await self.work()
        bag = Postbag()
        while await send_mail.send_next(self.server, bag):
            pass
        return [mail for mail in bag.mails if to is None or mail.to == f"{to.lower()}@club.test"]

    async def wait(self, **span):
        await self.pass_time(**span)
        await self.work()

    async def pass_time(self, **span):
        """With the server up. Moving `now` alone makes an outage."""
        self.now += timedelta(**span)
        async with self.server.db.write() as connection:
            await connection.execute(update(tables.server).values(alive_at=self.now))
            if self.everyone_is_told:
                await connection.execute(update(tables.seats).values(notice_step=None))


@asynccontextmanager
async def open_club(folder, database_url=None, **settings):
    chosen = {"admin_token": ADMIN_TOKEN, "public_url": URL, "rate_limit": 0, **settings}
    club = Club(Settings(_env_file=None, data_dir=folder, database_url=database_url, **chosen))
    await club.server.open()
    try:
        await club.wait()
        yield club
    finally:
        await club.server.close()
