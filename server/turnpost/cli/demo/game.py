"""A short game over HTTP, with its turns and a turn mail shown."""

import asyncio
import email
import json
import shutil
import sys
import textwrap
from email import policy
from email.message import EmailMessage
from pathlib import Path

from turnpost.cli.client.terminal import say, section
from turnpost.cli.demo.scratch import Club, in_time, scratch_club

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


class _Table:
    """The demo's game, as its players reach it."""

    def __init__(self, club: Club) -> None:
        self._club, self.ask, self.game = club, club.ask, ""

    async def start(self) -> None:
        for seat in SEATS:
            await self._club.add(seat["name"], seat["email"])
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


async def play(folder: Path) -> None:
    async with scratch_club(folder) as club, in_time():
        say("Red and Blue play conquest on the world map, and send their orders over HTTP.")
        table = _Table(club)
        await table.start()
        for step, orders in enumerate(TURNS, 1):
            if step == MAILED_TURN:
                mail = await _turn_mail(club.server.settings.maildir)
            await table.play(step, orders)
        record = folder / "record.json"
        record.write_text(json.dumps(await table.ask("Red", "GET", f"{table.game}/record")))
    _show(mail, folder, record)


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
