"""Storing a raw message."""

import asyncio
import hashlib
from datetime import timedelta
from email.utils import parseaddr

from sqlalchemy import bindparam, select

from turnpost.mail.incoming import HEAD, MAX_BYTES, Incoming, read_headers
from turnpost.service.common.server import Server
from turnpost.service.players import mailed_codes
from turnpost.service.players.mailed_codes import Code, Purpose
from turnpost.store import inbox, tables
from turnpost.store.database import Connection

JOB = "inbox"
CUT = "cut "
"""Starts the digest of a message that was too large, and of which only the start is kept."""
GRACE = timedelta(minutes=1)
"""How long after its arrival a message may keep a timeout waiting."""

_inbox, _seats, _games = tables.inbox.c, tables.seats.c, tables.games.c
_IN_TIME = (
    select(_inbox.id)
    .join(tables.seats, _seats.player_id == _inbox.player_id)
    .join(tables.games)
    .where(_inbox.due_at.is_not(None), _inbox.received_at > bindparam("since"), _seats.waiting)
    .where(_games.timeout_at.between(_inbox.received_at, bindparam("now")))
    .limit(1)
)


async def store_message(server: Server, raw: bytes, *, whole: bool = True) -> int:
    """Gives the message's id once it is stored for good."""
    whole = whole and len(raw) <= MAX_BYTES
    kept = raw if whole else raw[:HEAD]
    digest = (await asyncio.to_thread(hashlib.sha256, kept)).hexdigest()
    headers = await asyncio.to_thread(read_headers, kept, reply_address(server))
    async with server.db.write() as connection:
        code = await code_of(connection, headers)
        stored = await inbox.add(
            connection,
            digest if whole else CUT + digest,
            kept,
            code.player_id if code else None,
            server.now(),
        )
    server.wake(JOB)
    return stored


async def holds_a_deadline(server: Server) -> bool:
    """Whether a seat is about to time out, though its player's mail came in time and is queued."""
    now = server.now()
    async with server.db.read() as connection:
        return await connection.scalar(_IN_TIME, {"since": now - GRACE, "now": now}) is not None


async def code_of(connection: Connection, incoming: Incoming | None) -> Code | None:
    """What the address that a message was sent to stands for."""
    if incoming is None or incoming.token is None:
        return None
    return await mailed_codes.find(connection, incoming.token, Purpose.REPLY, Purpose.SURRENDER)


def reply_address(server: Server) -> str:
    """A server that takes no orders by mail can still be handed its bounces."""
    return server.settings.reply_address or parseaddr(server.settings.sender)[1]
