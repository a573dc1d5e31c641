"""The admin's look into the Maildir, where mail goes while no SMTP server is set."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage
from email.parser import BytesParser
from pathlib import Path

from turnpost.service.admin import members
from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.common.schemas import Page, Paging
from turnpost.service.games import audit_log
from turnpost.service.games.transaction import transaction
from turnpost.store import keys, outbox_history, players
from turnpost.store.game import GameStatus

_PARSER = BytesParser(EmailMessage, policy=policy.default)
_HEADER_BYTES = 16_384


@dataclass(frozen=True)
class Envelope:
    id: str
    to: str
    subject: str
    at: datetime


@dataclass(frozen=True)
class Opened:
    envelope: Envelope
    text: str
    files: dict[str, bytes]


async def envelopes(server: Server, caller: Caller, paging: Paging) -> Page[Envelope]:
    """Newest first. The cursor is the number of messages passed over."""
    caller.require_admin()
    start = paging.number or 0

    def work() -> list[Envelope]:
        newest = sorted(_files(server), key=lambda file: -file.stat().st_mtime_ns)
        return [_envelope(file) for file in newest[start : start + paging.limit + 1]]

    return paging.page(await asyncio.to_thread(work), lambda last: start + paging.limit)


async def read(server: Server, caller: Caller, message_id: str) -> Opened:
    """A mail holds a position or a way in, so the games that it bears on log the look first."""
    caller.require_admin()

    def work() -> tuple[Envelope, EmailMessage]:
        file = next((file for file in _files(server) if _id(file) == message_id), None)
        if file is None:
            raise NotFound("the Maildir has no such message")
        return _envelope(file), _PARSER.parsebytes(file.read_bytes())

    envelope, message = await asyncio.to_thread(work)
    key = str(message["Message-ID"]).strip("<>").partition("@")[0]
    await _log_look(server, caller, key, envelope.to)
    body = message.get_body(("plain",))
    files = {
        name: data
        for part in message.walk()
        if (name := part.get_filename())
        and isinstance(data := part.get_payload(decode=True), bytes)
    }
    return Opened(envelope, body.get_content() if body else "", files)


async def _log_look(server: Server, caller: Caller, key: str, address: str) -> None:
    async with server.db.read() as connection:
        notice = await outbox_history.player_and_game(connection, key)
        # A message that was sent again, or is old, is no longer in the outbox under its key.
        addressee = await players.by_email(connection, address)
    player_id, game_id = notice or (addressee.id if addressee else None, None)
    if game_id:
        async with transaction(server, game_id) as tx:
            seat = tx.game.seat_of(player_id)
            if tx.game.status != GameStatus.FINISHED and seat:
                audit_log.add(tx, caller, "read_mail", about=seat.number)
            elif tx.game.status != GameStatus.FINISHED:
                audit_log.add(tx, caller, "inspect", step=tx.game.step)
    elif player_id:
        await members.tell_their_games(server, caller, player_id, "read_mail")


def _files(server: Server) -> list[Path]:
    folder = server.settings.maildir
    return [file for name in ("new", "cur") for file in (folder / name).glob("[!.]*")]


def _id(file: Path) -> str:
    """A mail program that has seen a message adds flags after a colon."""
    return keys.hashed(file.name.partition(":")[0])[:24]


def _envelope(file: Path) -> Envelope:
    with file.open("rb") as opened:
        headers = _PARSER.parsebytes(opened.read(_HEADER_BYTES), headersonly=True)
    at = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    return Envelope(_id(file), str(headers["To"]), str(headers["Subject"]), at)
