"""Acting on a report that one of our mails didn't arrive."""

from turnpost.mail.incoming import Bounce
from turnpost.service.common import Server
from turnpost.service.outbox import failures
from turnpost.store import inbox, new_browsers, outbox_history
from turnpost.store.database import Connection
from turnpost.store.inbox import Claimed, State

MAX_KEYS = 50


async def note(server: Server, message: Claimed, bounce: Bounce) -> None:
    async with server.db.write() as connection:
        notice_id = await _failed_notice(connection, bounce) if bounce.permanent else None
        if notice_id is not None:
            outcome = f"bounce of mail {notice_id}"
        elif bounce.permanent:
            outcome = "ignored: a bounce, but of no mail that we sent to that address"
        else:
            outcome = "ignored: a report of delay"
        if await inbox.mark(connection, message.id, State.DONE, outcome) and notice_id:
            await failures.bounced(server, connection, notice_id, bounce)
            await new_browsers.tell_again(connection, notice_id)


async def _failed_notice(connection: Connection, bounce: Bounce) -> int | None:
    """Only a mail's reader knows its key, so nobody else can have their address taken for dead."""
    keys = [*bounce.tokens, *(one.partition("@")[0].lower() for one in bounce.message_ids)]
    sent_to = await outbox_history.lock_sent(connection, keys[:MAX_KEYS])
    # If a player forwards the mail and that bounces, the report has our key and another address.
    return next((id for id, to in sent_to.items() if to and bounce.names(to)), None)
