"""The worker's care of stored messages: telling their kinds apart, and setting some aside."""

import asyncio
import gc
from collections.abc import Awaitable
from dataclasses import replace
from datetime import timedelta

import structlog

from turnpost.mail.incoming import (
    MAX_BYTES,
    Incoming,
    Unreadable,
    read_headers,
    read_message,
    read_start,
)
from turnpost.service.common import Server, alerts, outages
from turnpost.service.games import positions
from turnpost.service.inbox import acknowledge, bounces, commands, receive
from turnpost.service.inbox.sender import Reply, identify, is_from
from turnpost.service.outbox.letters.reply_outcome import ReplyOutcome
from turnpost.service.players import mailed_codes
from turnpost.store import codes, inbox, keys, players
from turnpost.store.codes import Purpose
from turnpost.store.database import Connection, Unavailable
from turnpost.store.inbox import Claimed, State
from turnpost.store.outbox import Channel

CLAIM = timedelta(seconds=30)
MAX_ATTEMPTS = 5
"""A message that keeps killing its worker is set aside after this many."""
WAIT_FOR_JUDGE = 1.0
"""In seconds."""
ALERT = "inbox"

log = structlog.get_logger()


async def process_next(server: Server) -> bool:
    """Deal with one stored message. False if none is due."""
    message = await _claim(server)
    if message is None:
        return False
    await _or_set_aside(server, message, _act(server, message))
    if len(message.raw) >= inbox.CHUNK:
        # Circular references hold its files, and the collector counts objects, not bytes.
        gc.collect()
    return True


async def _or_set_aside(server: Server, message: Claimed, work: Awaitable[None]) -> None:
    try:
        await work
    except Unavailable:
        raise
    except Unreadable as error:
        await _set_aside(server, message, str(error))
    except Exception as error:
        log.exception("message_failed", message=message.id)
        # Its sender is told the cause, and a rule set's exception might quote the state.
        await _set_aside(server, message, f"the server failed on it ({type(error).__name__})")
    server.wake(Channel.MAIL)


async def _claim(server: Server) -> Claimed | None:
    now = server.now()
    async with server.db.read() as connection:
        if not await inbox.any_due(connection, now) or await outages.is_held(connection):
            return None
    async with server.db.write() as connection:
        return await inbox.claim(connection, now, now + CLAIM)


async def _read(server: Server, message: Claimed) -> Incoming:
    if message.digest.startswith(receive.CUT):
        raise Unreadable(f"the message has more than {MAX_BYTES:,} bytes")
    raw = await inbox.whole(server.db, message.id, message.raw)
    return await asyncio.to_thread(read_message, raw, receive.reply_address(server))


async def _act(server: Server, message: Claimed) -> None:
    if message.attempts > MAX_ATTEMPTS:
        raise Unreadable(f"the server was stopped {MAX_ATTEMPTS} times while working on it")
    incoming = await asyncio.to_thread(read_start, message.raw, receive.reply_address(server))
    if incoming.bounce:
        await bounces.note(server, message, incoming.bounce)
    elif isinstance(reply := await identify(server, message, incoming), Reply):
        await _answer(server, replace(reply, incoming=await _read(server, message)))
    else:
        async with server.db.write() as connection:
            player_id = await _spend_links_of_notice(server, connection, incoming)
            key = player_id and keys.hashed(f"{player_id} {incoming.message_id}")
            if key and await inbox.has_seen(connection, key):
                player_id = key = None
            outcome = "no_game" if player_id else f"ignored: {reply}"
            marked = await inbox.mark(connection, message.id, State.DONE, outcome, message_key=key)
            if marked and player_id:
                await acknowledge.queue_for_no_game(server, connection, player_id)


async def _answer(server: Server, reply: Reply) -> None:
    """A judge that is slow to check goes on by itself, so that other games' mail doesn't wait."""
    if positions.is_judged(reply.game):
        apart = server.spawn(_or_set_aside(server, reply.message, commands.answer(server, reply)))
        await asyncio.wait([apart], timeout=WAIT_FOR_JUDGE)
    else:
        await commands.answer(server, reply)


async def _spend_links_of_notice(
    server: Server, connection: Connection, incoming: Incoming
) -> str | None:
    """If this is a player's own answer to a mail about no one game, gives the player's id."""
    code = await mailed_codes.find(connection, incoming.token or "", Purpose.ANSWER)
    player = code and await players.by_id(connection, code.player_id or "")
    if not (code and player) or incoming.automatic or not is_from(incoming, player):
        return None
    await codes.spend_links_beside(connection, code, server.now())
    return player.id


async def _set_aside(server: Server, message: Claimed, cause: str) -> None:
    headers = await asyncio.to_thread(read_headers, message.raw, receive.reply_address(server))
    reply = headers and await identify(server, message, headers)
    async with server.db.write() as connection:
        if not await inbox.mark(connection, message.id, State.SET_ASIDE, cause):
            return
        text = (
            f"Incoming message {message.id} was set aside: {cause}. "
            "GET /api/v1/admin/mail/inbox?state=set_aside lists all such messages."
        )
        await alerts.raise_once(server, connection, ALERT, text)
        if headers:
            await _spend_links_of_notice(server, connection, headers)
        if isinstance(reply, Reply) and reply.from_its_player:
            await codes.spend_links_beside(connection, reply.code, server.now())
            told = ReplyOutcome("unreadable", reply.step, cause=cause)
            await acknowledge.queue(server, connection, reply, told)
