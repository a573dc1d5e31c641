"""Storing a raw message."""

import asyncio
import hashlib
from collections.abc import Sequence
from datetime import datetime
from email.utils import parseaddr

from turnpost.engine import Problem, Refusal
from turnpost.mail.incoming import (
    HEAD,
    MAX_BYTES,
    Incoming,
    Unreadable,
    is_ours,
    posts,
    read_headers,
    without_body,
)
from turnpost.service.common import Server, alerts
from turnpost.service.players import mailed_codes
from turnpost.store import codes, inbox
from turnpost.store.codes import Code, Purpose
from turnpost.store.database import Connection

LOOP = "inbox"
ALERT = "inbound"
MAX_TOKENS = 50
CUT = "cut "
"""Starts the digest of a message of which only the start is kept."""


async def store_message(
    server: Server,
    raw: bytes | bytearray,
    *,
    whole: bool = True,
    arrived_at: datetime | None = None,
) -> int:
    """Gives the message's id once it is stored for good. Only a reply's body is kept."""
    head, address = bytes(raw[:HEAD]), reply_address(server)
    digest = (await asyncio.to_thread(hashlib.sha256, raw)).hexdigest()
    headers = await asyncio.to_thread(read_headers, head, address)
    async with server.db.read() as connection:
        code = await code_of(connection, headers)
    if headers:
        may_be_a_reply = code is not None and not headers.automatic
    else:
        may_be_a_reply = await asyncio.to_thread(is_ours, head, address)
    if not (whole and may_be_a_reply and len(raw) <= MAX_BYTES):
        digest, raw = CUT + digest, head if code else await asyncio.to_thread(without_body, head)
    async with server.db.write() as connection:
        player_id = code.player_id if code else None
        stored = await inbox.add(connection, digest, raw, player_id, server.now(), arrived_at)
    server.wake(LOOP)
    return stored


async def store_post(server: Server, body: bytearray, content_type: str) -> int:
    """A mail service tells nobody of a refusal, so the admin is alerted."""
    try:
        raw = await asyncio.to_thread(posts.message_in, body, content_type)
    except Unreadable as error:
        async with server.db.write() as connection:
            await alerts.raise_once(server, connection, ALERT, f"Posted mail was refused: {error}.")
        raise Refusal(Problem("no_message", str(error))) from None
    async with server.db.write() as connection:
        await alerts.clear(connection, ALERT)
    return await store_message(server, raw)


async def any_issued(server: Server, tokens: Sequence[str]) -> bool:
    """Whether one of these was in the reply address or the envelope of a mail of ours."""
    return await codes.any_issued(server.db, tokens[:MAX_TOKENS])


async def code_of(connection: Connection, incoming: Incoming | None) -> Code | None:
    """What the address that a message was sent to stands for."""
    if incoming is None or incoming.token is None:
        return None
    return await mailed_codes.find(connection, incoming.token, Purpose.REPLY, Purpose.SURRENDER)


def reply_address(server: Server) -> str:
    """A server that takes no orders by mail can still be handed its bounces."""
    return server.settings.reply_address or parseaddr(server.settings.sender)[1]
