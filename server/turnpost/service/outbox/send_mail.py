"""Sending what is in the outbox. A notice is marked sent only after it has gone."""

from datetime import timedelta
from email.utils import parseaddr

from turnpost.mail import fingerprint, own_addresses
from turnpost.mail.letter import Letter, serialise
from turnpost.mail.smtp_errors import ServerFault
from turnpost.mail.transport import Transport
from turnpost.service.common import Server, outages, quotas
from turnpost.service.games import extra_time, runner
from turnpost.service.outbox import failures
from turnpost.service.outbox.dispatcher import OnClaim
from turnpost.service.outbox.failures import Blocked
from turnpost.service.outbox.letters import KINDS, browser_news
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete
from turnpost.service.players import mail_alerts
from turnpost.service.players.mailed_codes import CodeIssuer, unsubscribe_code
from turnpost.store import (
    games,
    messages,
    new_browsers,
    outbox,
    outbox_claims,
    players,
    told,
)
from turnpost.store.database import Connection, Unavailable
from turnpost.store.outbox import Channel, Claimed
from turnpost.store.players import Player

CLAIM = timedelta(seconds=50)
"""After this, mail that a killed process had claimed goes out by another."""
RENEW_AFTER = 15.0
"""Seconds between renewals of the claim on a mail that is slow to go."""


async def claim_next(server: Server, channel: Channel) -> Claimed | None:
    now = server.now()
    return await outbox_claims.claim(server.db, channel, now, now + CLAIM)


async def send_next(server: Server, transport: Transport, on_claim: OnClaim = lambda: None) -> bool:
    """Deal with one mail that is due. False if none is, or if the mail server takes none."""
    notice = await claim_next(server, Channel.MAIL)
    if notice is None:
        return False
    on_claim()
    try:
        # A large picture, or a large file on a slow line, can take longer than a claim lasts.
        await server.while_renewing(
            _send(server, transport, notice),
            RENEW_AFTER,
            lambda connection: outbox.renew(connection, notice, server.now() + CLAIM),
        )
    except Unavailable:
        raise
    except Exception as error:
        async with server.db.write() as connection:
            await failures.not_sent(server, connection, notice, error)
        return not isinstance(error, ServerFault)
    return True


async def compose(server: Server, notice: Claimed) -> tuple[LetterBuilder, str]:
    """The letter and its recipient. This changes nothing."""
    player = await players.get(server.db, notice.player_id)
    to = _recipient(server, notice, player)
    kind, codes = KINDS[notice.kind], CodeIssuer(server.now(), notice.player_id)
    letter = LetterBuilder(
        server, notice, player, codes, "none" if kind.asked_for else kind.goes_with
    )
    await browser_news.add_to(letter)
    await kind.write(letter)
    return letter, to


async def _send(server: Server, transport: Transport, notice: Claimed) -> None:
    letter, to = await compose(server, notice)
    raw = await runner.in_place(server, _serialise, letter, to)
    async with server.db.write() as connection:
        # Marking the row waits for an act that is withdrawing it, or makes that act wait.
        if not await outbox.address_to(connection, notice.id, to):
            return
        if letter.unanswered_since is not None and notice.attempts == 1:
            # A call to move is counted apart, so that no talk can hold it up.
            seat = f"{notice.game_id} {notice.player_id}"
            subject = f"{seat} {letter.unanswered_since} {letter.calls_to_move}"
            await quotas.charge(server, connection, quotas.UNANSWERED_MAILS, subject)
            await quotas.charge(server, connection, quotas.UNANSWERED_A_DAY, subject)
        await letter.codes.store(connection)
    await transport.send(own_addresses.for_answers(server.settings, notice.key), to, raw)
    async with server.db.write() as connection:
        await _note_sent(connection, letter)


def _recipient(server: Server, notice: Claimed, player: Player | None) -> str:
    if to := notice.data.get("to"):
        return str(to)
    if player is None and server.settings.admin_email:
        return parseaddr(server.settings.admin_email)[1]
    if player is None or player.email is None or player.disabled:
        raise Obsolete
    if KINDS[notice.kind].asked_for or notice.data.get("asked_for"):
        return player.email
    if player.mail_problem:
        raise Blocked(player.mail_problem)
    if player.unsubscribed:
        raise Blocked("the player has unsubscribed")
    return player.email


def _serialise(letter: LetterBuilder, to: str) -> bytes:
    settings, notice = letter.server.settings, letter.notice
    unsubscribe = None
    if letter.player and not KINDS[notice.kind].asked_for:
        unsubscribe = letter.url("unsubscribe", unsubscribe_code(letter.player))
    if letter.reply_token:
        # The position may be huge, and whoever reads the reply can describe it again.
        words = f"{letter.subject}\n{letter.body.without_position()}"
        letter.codes.add_fingerprint(letter.reply_token, fingerprint.of(words))
    text, html = letter.body.render()
    finished = Letter(
        to=to,
        subject=letter.subject,
        text=text,
        html=html,
        message_id=own_addresses.message_id(settings, notice.key),
        date=letter.codes.now,
        thread=notice.game_id and own_addresses.message_id(settings, f"game.{notice.game_id}"),
        reply_to=letter.reply_token and own_addresses.for_answers(settings, letter.reply_token),
        unsubscribe_url=unsubscribe,
        attachments=letter.attachments,
        picture=letter.picture,
    )
    return serialise(finished, settings.sender)


async def _note_sent(connection: Connection, letter: LetterBuilder) -> None:
    notice, now = letter.notice, letter.server.now()
    await outages.mail_is_up(connection, now)
    data = {**notice.data, "events_after": letter.events_after}
    if not await outbox.mark_sent(connection, notice, now, data=data):
        return
    for column, last in letter.mails_through.items():
        await games.mark_mailed(connection, notice.game_id, notice.player_id, column, last)
    if letter.last_message:
        await messages.mark_mailed(connection, notice.player_id, letter.last_message)
    if (game := letter.announces) and (seat := game.seat_of(notice.player_id)):
        late = extra_time.seconds_late(game, seat, now)
        await told.add(connection, game, seat, told.Way.MAILED, late, notice.id)
    await new_browsers.mark_told(connection, letter.new_browsers, notice.id)
    if letter.player and letter.player.refused_at:
        await mail_alerts.end_refusal(connection, letter.player.id)
    await outbox.enqueue(connection, letter.delayed_turns, now)
