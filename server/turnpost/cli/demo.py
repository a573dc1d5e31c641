"""`turnpost demo`: a short game over HTTP, on a scratch server of its own."""

import asyncio
import email
import json
import logging
import shutil
import socket
import sys
import tempfile
import textwrap
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from email import policy
from email.message import EmailMessage
from pathlib import Path
from typing import Any

import httpx
import structlog
import uvicorn

from turnpost.app import create_app
from turnpost.cli.client.terminal import say, section
from turnpost.service.common import Server
from turnpost.service.players import tokens
from turnpost.settings import Settings, SetupError

MAX_SECONDS = 120

SEATS = [{"name": name, "email": f"{name.lower()}@club.example"} for name in ("Red", "Blue")]
# With no luck, these orders end the same way whichever seat moves first.
GAME = {
    "name": "Demo",
    "rules": "conquest",
    "seats": SEATS,
    "options": {
        "luck": 0,
        "position": [
            {"territory": "Alaska", "owner": "Red", "armies": 18},
            {"territory": "Kamchatka", "owner": "Blue", "armies": 6},
        ],
    },
}
TURNS = [
    {
        "Red": ["deploy 5 Alaska", "attack 4 Alaska to Yukon"],
        "Blue": ["deploy 5 Kamchatka", "attack 4 Kamchatka to Yakutia"],
    },
    {"Red": ["deploy 5 Alaska"], "Blue": ["deploy 5 Kamchatka", "attack 11 Kamchatka to Alaska"]},
    {"Red": ["deploy 5 Alaska", "attack 21 Alaska to Kamchatka"], "Blue": ["deploy 5 Yakutia"]},
    {"Red": ["deploy 5 Kamchatka", "attack 24 Kamchatka to Yakutia"], "Blue": ["deploy 5 Yakutia"]},
]
MAILED_TURN = 2


def demo() -> None:
    """Play a short game over HTTP on a scratch server, and show its turns and a turn mail."""
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    folder = Path(tempfile.mkdtemp(prefix="turnpost-demo-"))
    try:
        asyncio.run(asyncio.wait_for(_play(folder), MAX_SECONDS))
    except TimeoutError:
        raise SetupError(f"the demo didn't finish in {MAX_SECONDS} seconds") from None


class _Table:
    """The demo's game, as its players reach it."""

    def __init__(self, http: httpx.AsyncClient, admin_token: str) -> None:
        self._http, self._tokens, self.game = http, {"admin": admin_token}, ""

    async def start(self) -> None:
        for seat in SEATS:
            made = await self.ask("admin", "POST", "/admin/players", json=seat)
            self._tokens[seat["name"]] = made["token"]
        made = await self.ask("Red", "POST", "/games", json=GAME)
        self.game = f"/games/{made['id']}"
        await self.ask("Blue", "POST", f"{self.game}/join")

    async def play(self, step: int, orders: dict[str, list[str]]) -> None:
        section(f"Turn {step}", "")
        for seat, lines in orders.items():
            text = {"Content-Type": "text/plain"}
            route = f"{self.game}/steps/{step}/orders"
            await self.ask(seat, "PUT", route, content="\n".join(lines), headers=text)
            say(f"  {seat} sends: {'; '.join(lines)}", "cyan")
        while (await self.ask("Red", "GET", self.game))["step"] == step:
            await asyncio.sleep(0.1)
        say("  Red's report:")
        for event in (await self.ask("Red", "GET", f"{self.game}/steps/{step}/report"))["events"]:
            say(f"    {event['text']}")

    async def ask(self, who: str, method: str, route: str, **options: Any) -> Any:
        headers = {"Authorization": f"Bearer {self._tokens[who]}", **options.pop("headers", {})}
        answer = await self._http.request(method, route, headers=headers, **options)
        if not answer.is_success:
            raise SetupError(f"the demo's {method} {route} failed: {answer.text}")
        return answer.json()


async def _play(folder: Path) -> None:
    async with _scratch_server(folder) as server:
        url = server.settings.base_url
        say(f"A scratch server is running at {url}, with its database and mail in {folder}")
        say("Red and Blue play conquest on the world map, and send their orders over HTTP.")
        async with httpx.AsyncClient(
            base_url=f"{url}/api/v1", trust_env=False, timeout=None
        ) as http:
            table = _Table(http, await tokens.issue_admin(server))
            await table.start()
            for step, orders in enumerate(TURNS, 1):
                if step == MAILED_TURN:
                    mail = await _turn_mail(server.settings.maildir)
                await table.play(step, orders)
            record = folder / "record.json"
            record.write_text(json.dumps(await table.ask("Red", "GET", f"{table.game}/record")))
    _show(mail, folder, record)


@asynccontextmanager
async def _scratch_server(folder: Path) -> AsyncIterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        # Built without reading the environment or .env, which may name a real database.
        server = Server(Settings.model_construct(data_dir=folder, listen_url=url))
        await server.open()
        web = uvicorn.Server(uvicorn.Config(create_app(server), log_config=None, access_log=False))
        serving = asyncio.create_task(web.serve([listening]))
        try:
            yield server
        finally:
            web.should_exit = True
            await serving


async def _turn_mail(maildir: Path) -> EmailMessage:
    """Waited for, since the server drops a turn's mail that a later turn has overtaken."""
    while True:
        for path in maildir.glob("new/*"):
            mail = email.message_from_bytes(path.read_bytes(), policy=policy.default)
            if SEATS[0]["email"] in mail["To"] and f"turn {MAILED_TURN} " in mail["Subject"]:
                return mail
        await asyncio.sleep(0.1)


def _show(mail: EmailMessage, folder: Path, record: Path) -> None:
    body = mail.get_body(("plain",))
    assert body is not None
    headers = "".join(f"{name}: {mail[name]}\n" for name in ("To", "Subject"))
    text = textwrap.indent(f"{headers}\n{body.get_content()}", "  | ", lambda line: True)
    section(f"Red's mail for turn {MAILED_TURN}", text)
    attached = next(p for p in mail.walk() if p.get_content_disposition() == "attachment")
    save = folder / str(attached.get_filename())
    save.write_bytes(attached.get_content())
    section("The server has stopped, and left these", f"Save file: {save}\nRecord: {record}")
    command = "turnpost" if shutil.which("turnpost") else f"{sys.executable} -m turnpost"
    section("Try them", f"{command} show {save}\n{command} verify {record} {save}")
