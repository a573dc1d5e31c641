"""The log that every seat can read: each use of power, and each look at hidden state."""

from datetime import datetime
from typing import Any

from turnpost.engine import Event
from turnpost.service.common import Caller, Server
from turnpost.service.common.access import my_game
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import log_words
from turnpost.service.games.transaction import Transaction
from turnpost.store import log
from turnpost.store.game import Game
from turnpost.store.log import StoredLine

# `log_words` fills in the blanks. A wording that starts with a capital has its own subject.
_WORDING = {
    "start": "started the game without those who hadn't joined",
    "drop": "dropped a request ({kind}) at which the rules kept failing",
    "cancel": "cancelled the game",
    "private_messages": "turned private messages {state}",
    "delay": "There is a delay, since the judge failed at {turn}. All orders are kept, and the "
    "admin has been told",
    "send_back": "sent {about}'s orders for {turn} back, since the judge can't play them",
    "pause": "paused the game",
    "missing_rules": "paused the game until its rule set is installed again",
    "resume": "resumed the game{why}",
    "extend": "extended {turn} by {by}",
    "clock": "changed the clock{clock}",
    "force": "went on with {turn} without the missing seats",
    "rewind": "rewound the game to {position}{returning}",
    "restore": "reopened {position} after a restore from a backup",
    "replace": "gave {about}'s seat to {newcomer}",
    "bot": "handed {about}'s seat to a bot",
    "human": "handed {about}'s seat back to its player",
    "boot": "booted {about}",
    "extra_time": "gave {about} extra time for {turn}, since {why}",
    "end": "ended the game{winners}",
    "correct": "corrected the result{winners}: “{reason}”",
    "void": "declared the result void: “{reason}”",
    "inspect": "looked at the hidden state of {turn}",
    "token": "issued a token for {about}'s player",
    "address": "changed the address of {about}'s player",
    "read_mail": "read a mail that was meant for {about}",
    "take_back": "took back what they sent in {turn}",
    "ask_substitute": "asked for a substitute",
    "keep_seat": "no longer asks for a substitute",
    "decline": "The player who was invited to {about}'s seat declined. Any member may take it",
    "forfeit": "forfeited the game for {about}, who has withdrawn from its competition",
    "give_up": "gave the game up as void, since its competition can't wait any longer",
    "surrender": "surrendered",
    "substitute": "took over this seat as a substitute",
    "erase": "erased the personal data of {about}'s player",
    "download": "downloaded the file of {turn} ({count} so far)",
    "propose": "proposed to {proposal}",
    "reject": "turned down the proposal to {proposal}",
    "withdraw": "withdrew the proposal to {proposal}",
    "lapse": "A proposal lapsed: to {proposal}",
}


class LogLine(ResponseModel):
    id: int
    at: datetime
    by: str
    """A seat's name, or `admin`, `host`, `seats` (by consent) or `server`."""
    act: str
    """`event` is something that the rules want noted, such as a save that was sent anyway."""
    text: str


def actor_of(game: Game, caller: Caller) -> str:
    return "admin" if caller.admin else "seat" if game.seat_of(caller.player_id) else "host"


def line_of(game: Game, by: Caller | str, act: str, /, **data: Any) -> dict[str, Any]:
    """`by` is a caller, `server` or `seats`. Gives the line as `describe` takes it."""
    line: dict[str, Any] = {"actor": by, "seat": None, "act": act, "data": data}
    if isinstance(by, Caller):
        seat = game.seat_of(by.player_id)
        line["actor"], line["seat"] = actor_of(game, by), seat and seat.number
    return line


def write(tx: Transaction, line: dict[str, Any]) -> dict[str, Any]:
    log.add(tx, line, tx.now)
    tx.touch()
    return line


def add(tx: Transaction, by: Caller | str, act: str, /, **data: Any) -> dict[str, Any]:
    return write(tx, line_of(tx.game, by, act, **data))


def add_event(tx: Transaction, event: Event) -> None:
    if event.logged and event.audience is None:
        actor = "server" if event.seat is None else "seat"
        data = {"kind": event.kind, "data": event.data}
        write(tx, {"actor": actor, "seat": event.seat, "act": "event", "data": data})


async def describe(server: Server, game: Game, line: dict[str, Any]) -> tuple[str, str]:
    """Who did it, and the whole sentence."""
    by = line["actor"] if line["actor"] != "seat" else game.names[line["seat"]]
    if line["act"] == "event":
        return by, await log_words.narrate(server, game, Event(seat=line["seat"], **line["data"]))
    wording = _WORDING[line["act"]]
    said = await log_words.fill_in(server, game, wording, line["data"])
    subject = by if line["actor"] == "seat" else f"The {by}"
    return by, f"{said}." if wording[0].isupper() else f"{subject} {said}."


async def read(server: Server, caller: Caller, game_id: str, paging: Paging) -> Page[LogLine]:
    """Newest first."""
    game = await my_game(server, caller, game_id)

    async def shown(line: StoredLine) -> LogLine:
        by, text = await describe(server, game, vars(line))
        return LogLine(id=line.id, at=line.at, by=by, act=line.act, text=text)

    found = await log.newest(server.db, game_id, paging.number, paging.limit + 1)
    page = paging.page(found, lambda line: line.id)
    return Page(items=[await shown(line) for line in page.items], next=page.next)
