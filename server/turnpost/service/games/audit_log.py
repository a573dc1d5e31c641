"""The log that every seat can read: each use of power, and each look at hidden state."""

from datetime import datetime
from typing import Any

from sqlalchemy import select

from turnpost.service.common import Caller, Server
from turnpost.service.common.access import my_game
from turnpost.service.common.clock import in_words
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games.transaction import Transaction
from turnpost.store import tables
from turnpost.store.games import Game

_log = tables.log.c

# `about` is a seat's number in the data, and its name here.
_WORDING = {
    "start": "started the game without those who hadn't joined",
    "drop": "dropped a request ({kind}) at which the rules kept failing",
    "cancel": "cancelled the game",
    "private_messages": "turned private messages {state}",
    "pause": "paused the game",
    "missing_rules": "paused the game until its rule set is installed again",
    "resume": "resumed the game",
    "extend": "extended step {step} by {by}",
    "clock": "changed the clock",
    "force": "forced step {step}",
    "rewind": "rewound the game to step {to_step}",
    "restore": "reopened step {to_step} after a restore from a backup",
    "replace": "gave {about}'s seat to another player",
    "bot": "handed {about}'s seat to a bot",
    "human": "handed {about}'s seat back to its player",
    "boot": "booted {about}",
    "extra_time": "gave {about} extra time for step {step}, since {why}",
    "end": "ended the game",
    "inspect": "looked at the hidden state of step {step}",
    "token": "issued a token for {about}'s player",
    "address": "changed the address of {about}'s player",
    "read_mail": "read a mail that was meant for {about}",
    "take_back": "took back what they sent in step {step}",
    "ask_substitute": "asked for a substitute",
    "substitute": "took over this seat as a substitute",
    "erase": "erased the personal data of {about}'s player",
    "download": "downloaded the file of step {step} ({count} so far)",
    "propose": "proposed to {proposal}",
    "reject": "turned down the proposal to {proposal}",
}


class LogLine(ResponseModel):
    id: int
    at: datetime
    by: str
    """A seat's name, or `admin`, `host`, `seats` (by consent) or `server`."""
    act: str
    text: str


def line_of(game: Game, by: Caller | str, act: str, /, **data: Any) -> dict[str, Any]:
    """`by` is a caller, `server` or `seats`. Gives the line as `describe` takes it."""
    line: dict[str, Any] = {"actor": by, "seat": None, "act": act, "data": data}
    if isinstance(by, Caller):
        seat = game.seat_of(by.player_id)
        line["actor"] = "admin" if by.admin else "seat" if seat else "host"
        line["seat"] = seat and seat.number
    return line


def write(tx: Transaction, line: dict[str, Any]) -> dict[str, Any]:
    tx.add(tables.log, {**line, "game_id": tx.game.id, "at": tx.now})
    tx.touch()
    return line


def add(tx: Transaction, by: Caller | str, act: str, /, **data: Any) -> dict[str, Any]:
    return write(tx, line_of(tx.game, by, act, **data))


def describe(game: Game, line: dict[str, Any]) -> tuple[str, str]:
    """Who did it, and the whole sentence."""
    data = dict(line["data"])
    if data.get("about") is not None:
        data["about"] = game.names[data["about"]]
    if "by" in data:
        data["by"] = in_words(data["by"])
    if "proposal" in data:
        data["proposal"] = data["proposal"].replace("{about}", data["about"] or "")
    by = line["actor"] if line["actor"] != "seat" else game.names[line["seat"]]
    subject = by if line["actor"] == "seat" else f"The {by}"
    return by, f"{subject} {_WORDING[line['act']].format_map(data)}."


async def read(server: Server, caller: Caller, game_id: str, paging: Paging) -> Page[LogLine]:
    """Newest first."""
    game = await my_game(server, caller, game_id)

    def line(row: Any) -> LogLine:
        by, text = describe(game, row._asdict())
        return LogLine(id=row.id, at=row.at, by=by, act=row.act, text=text)

    query = select(tables.log).where(_log.game_id == game_id)
    return await paging.fetch(server.db, query, _log.id, line)
