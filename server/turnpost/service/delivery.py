"""Sending what is in the outbox. A notice is marked sent only after it has gone."""

import asyncio
from datetime import timedelta
from email.utils import parseaddr

import structlog
from sqlalchemy import update

from turnpost.mail.letter import Letter, serialise
from turnpost.mail.transport import AddressRefused, MessageRefused, ServerFault, Transport, TryLater
from turnpost.service import addresses, alerts, downtime, quotas
from turnpost.service.codes import Mint, Purpose
from turnpost.service.errors import TooOften
from turnpost.service.letters import KINDS
from turnpost.service.letters.draft import Draft, Pointless
from turnpost.service.server import Server
from turnpost.store import outbox, players, tables
from turnpost.store.database import Connection, Unavailable
from turnpost.store.outbox import Channel, Claimed, State
from turnpost.store.players import Player

CLAIM = timedelta(seconds=50)
"""After this, mail that a killed process had claimed goes out by another."""
FIRST_GAP = timedelta(seconds=2)
LONGEST_GAP = timedelta(hours=2)
LONGEST_GAP_WHILE_DOWN = timedelta(minutes=5)
GIVE_UP_AFTER = 72
"""Attempts, which take about five days."""

log = structlog.get_logger()


class Blocked(Exception):
    """This reader gets no mail for now."""


async def claim_next(server: Server, channel: Channel) -> Claimed | None:
    now = server.now()
    async with server.db.read() as connection:
        if not await outbox.any_due(connection, channel, now) or await downtime.is_held(connection):
            return None
    async with server.db.write() as connection:
        return await outbox.claim(connection, channel, now, now + CLAIM)


def gap_after(attempts: int, longest: timedelta = LONGEST_GAP) -> timedelta:
    return min(FIRST_GAP * (1 << min(attempts - 1, 20)), longest)


async def send_next(server: Server, transport: Transport) -> bool:
    """Deal with one mail that is due. False if none is, or if the mail server is down."""
    notice = await claim_next(server, Channel.MAIL)
    if notice is None:
        return False
    try:
        await _send(server, transport, notice)
    except Unavailable:
        raise
    except Exception as error:
        async with server.db.write() as connection:
            await _not_sent(server, connection, notice, error)
        return not isinstance(error, ServerFault)
    return True


async def _send(server: Server, transport: Transport, notice: Claimed) -> None:
    kind = KINDS[notice.kind]
    async with server.db.read() as connection:
        player = await players.by_id(connection, notice.player_id) if notice.player_id else None
        to = _recipient(server, notice, player)
        draft = Draft(server, connection, notice, player, Mint(server.now(), notice.player_id))
        await kind.write(draft)
    raw = await asyncio.to_thread(_serialise, draft, to, may_unsubscribe=not kind.asked_for)
    async with server.db.write() as connection:
        # Marking the row waits for an act that is withdrawing it, or makes that act wait.
        if not await outbox.address_to(connection, notice.id, to):
            return
        if draft.unanswered_since is not None and notice.attempts == 1:
            subject = f"{notice.game_id} {notice.player_id} {draft.unanswered_since}"
            await quotas.charge(server, connection, quotas.UNANSWERED_MAILS, subject)
        await draft.mint.store(connection)
    await transport.send(_envelope_from(server, notice), to, raw)
    async with server.db.write() as connection:
        await _note_sent(connection, draft)


def _recipient(server: Server, notice: Claimed, player: Player | None) -> str:
    if to := notice.data.get("to"):
        return str(to)
    if player is None and server.settings.admin_email:
        return parseaddr(server.settings.admin_email)[1]
    if player is None or player.email is None or player.disabled:
        raise Pointless
    if player.mail_problem:
        raise Blocked(player.mail_problem)
    if player.unsubscribed and not KINDS[notice.kind].asked_for:
        raise Blocked("the player has unsubscribed")
    return player.email


def _serialise(draft: Draft, to: str, *, may_unsubscribe: bool) -> bytes:
    settings, notice = draft.server.settings, draft.notice
    domain = parseaddr(settings.sender)[1].partition("@")[2]
    unsubscribe = None
    if may_unsubscribe:
        unsubscribe = draft.url("unsubscribe", draft.mint.code(Purpose.UNSUBSCRIBE))
    text, html = draft.body.render()
    letter = Letter(
        to=to,
        subject=draft.subject,
        text=text,
        html=html,
        message_id=f"{notice.key}@{domain}",
        date=draft.mint.now,
        thread=notice.game_id and f"game.{notice.game_id}@{domain}",
        reply_to=draft.reply_token and _plus(settings.reply_address or "", draft.reply_token),
        unsubscribe_url=unsubscribe,
        attachments=draft.attachments,
        picture=draft.picture,
    )
    return serialise(letter, settings.sender)


def _envelope_from(server: Server, notice: Claimed) -> str:
    """Where replies are read, a bounce comes back with the notice's key in its address."""
    replies = server.settings.reply_address
    return _plus(replies, notice.key) if replies else parseaddr(server.settings.sender)[1]


def _plus(address: str, token: str) -> str:
    return address.replace("@", f"+{token}@")


async def _note_sent(connection: Connection, draft: Draft) -> None:
    notice, seats, now = draft.notice, tables.seats.c, draft.server.now()
    if draft.mails_through is not None:
        theirs = seats.game_id == notice.game_id, seats.player_id == notice.player_id
        behind = update(tables.seats).where(*theirs, seats.mailed_entry < draft.mails_through)
        await connection.execute(behind.values(mailed_entry=draft.mails_through))
    await downtime.mail_is_up(connection, now)
    await outbox.settle(connection, notice.id, State.SENT, sent_at=now, last_error=None)


async def _not_sent(
    server: Server, connection: Connection, notice: Claimed, error: Exception
) -> None:
    now, cause = server.now(), str(error)
    match error:
        case Pointless():
            await outbox.settle(connection, notice.id, State.DROPPED)
        case Blocked():
            await outbox.settle(connection, notice.id, State.BLOCKED, last_error=cause)
        case TooOften():
            until = now + timedelta(seconds=error.retry_after)
            await outbox.put_off(connection, notice.id, until, cause, attempts=0)
        case ServerFault():
            await downtime.mail_went_down(server, connection, cause)
            until = now + gap_after(notice.attempts, LONGEST_GAP_WHILE_DOWN)
            # The server's fault never uses up a notice's attempts.
            await outbox.put_off(
                connection, notice.id, until, cause, attempts=min(notice.attempts, 10)
            )
        case AddressRefused():
            await fail_for_address(server, connection, notice.id, cause)
        case MessageRefused(too_large=True) if not notice.data.get("too_large"):
            linked = {**notice.data, "too_large": True}
            await outbox.put_off(connection, notice.id, now, cause, data=linked)
        case _:
            await _retry_or_fail(server, connection, notice, error)


async def _retry_or_fail(
    server: Server, connection: Connection, notice: Claimed, error: Exception
) -> None:
    cause = str(error)
    if not isinstance(error, TryLater | MessageRefused):
        # Its reader can see `last_error`, and a rule set's exception might quote the state.
        log.error("letter_failed", notice=notice.id, exc_info=error)
        cause = f"it could not be written ({type(error).__name__})"
    if isinstance(error, MessageRefused) or notice.attempts >= GIVE_UP_AFTER:
        await outbox.settle(connection, notice.id, State.FAILED, last_error=cause)
    else:
        await outbox.put_off(
            connection, notice.id, server.now() + gap_after(notice.attempts), cause
        )
        if isinstance(error, TryLater):
            return
    if notice.kind != "alert":
        await alerts.raise_once(server, connection, "outbox", f"Mail {notice.id} failed: {cause}")


async def fail_for_address(
    server: Server, connection: Connection, notice_id: int, cause: str
) -> None:
    """The address was refused, at once or by a bounce. The mail goes again if that is mended."""
    row = await outbox.settle(connection, notice_id, State.BLOCKED, last_error=cause)
    if row is not None and ("to" in row.data or row.player_id is None):
        await outbox.settle(connection, notice_id, State.FAILED)
    elif row is not None:
        await addresses.mark_dead(server, connection, row.player_id, row.sent_to, cause)
