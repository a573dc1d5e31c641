"""Storing a raw message."""

import asyncio
import hashlib
from email.utils import parseaddr

from turnpost.mail.incoming import HEAD, MAX_BYTES, Incoming, read_headers
from turnpost.service.common import Server
from turnpost.service.players import mailed_codes
from turnpost.service.players.mailed_codes import Code, Purpose
from turnpost.store import inbox
from turnpost.store.database import Connection

LOOP = "inbox"
CUT = "cut "
"""Starts the digest of a message that was too large, and of which only the start is kept."""


async def store_message(server: Server, raw: bytes, *, whole: bool = True) -> int:
    """Gives the message's id once it is stored for good."""
    whole = whole and len(raw) <= MAX_BYTES
    kept = raw if whole else raw[:HEAD]
    digest = ("" if whole else CUT) + (await asyncio.to_thread(hashlib.sha256, kept)).hexdigest()
    headers = await asyncio.to_thread(read_headers, kept, reply_address(server))
    async with server.db.write() as connection:
        code = await code_of(connection, headers)
        player_id = code.player_id if code else None
        stored = await inbox.add(connection, digest, kept, player_id, server.now())
    server.wake(LOOP)
    return stored


async def code_of(connection: Connection, incoming: Incoming | None) -> Code | None:
    """What the address that a message was sent to stands for."""
    if incoming is None or incoming.token is None:
        return None
    return await mailed_codes.find(connection, incoming.token, Purpose.REPLY, Purpose.SURRENDER)


def reply_address(server: Server) -> str:
    """A server that takes no orders by mail can still be handed its bounces."""
    return server.settings.reply_address or parseaddr(server.settings.sender)[1]
