"""A player's address: changing it, finding it dead, mending it, and unsubscribing."""

from turnpost.service.common import Caller, Conflict, NotFound, Server, alerts, quotas
from turnpost.service.players import mail_alerts, mailed_codes
from turnpost.store import codes, keys, outbox, players
from turnpost.store.codes import Purpose
from turnpost.store.database import Connection
from turnpost.store.outbox import Channel, Notice


async def ask_to_change(server: Server, caller: Caller, email: str) -> None:
    """Nothing changes until the code that goes to the new address comes back.

    An earlier request is cancelled, since it may have gone to a stranger by a slip.
    """
    player_id = caller.account()
    async with server.db.write() as connection:
        await quotas.charge(server, connection, quotas.ADDRESS_CHANGES, player_id)
        await quotas.charge(
            server, connection, quotas.SIGN_INS_RECEIVED, quotas.normalised_address(email)
        )
        # The outbox before the codes: a mail that is going out this instant has stored its own.
        await outbox.withdraw(connection, player_id, "address")
        await codes.cancel(connection, player_id, Purpose.ADDRESS)
        notice = Notice("address", player_id, data={"to": email})
        await outbox.enqueue(connection, [notice], server.now())
    server.wake(Channel.MAIL)


async def confirm(server: Server, secret: str) -> None:
    async with server.db.write() as connection:
        code = await mailed_codes.use(connection, secret, server.now(), Purpose.ADDRESS)
        if code is None or code.player_id is None or code.email is None:
            raise NotFound("this code is wrong, used or too old; ask for a new one")
        await move(server, connection, code.player_id, code.email)
    server.wake(Channel.MAIL)


async def is_new(connection: Connection, player_id: str, email: str) -> bool:
    """False if it is theirs already. Raises if it is another player's."""
    holder = await players.by_email(connection, email)
    if holder and holder.id != player_id:
        raise Conflict("another player has that address")
    return holder is None


async def move(server: Server, connection: Connection, player_id: str, email: str) -> None:
    player = await players.by_id(connection, player_id)
    if await is_new(connection, player_id, email) and player is not None:
        # Whoever reads the old mailbox must no longer get in by what is in it.
        await codes.cancel_all_but(connection, player_id, Purpose.REPLY)
        await players.change(connection, player_id, mail_key=keys.new_secret())
        if player.email and not player.mail_problem:
            farewell = Notice("moved", player_id, data={"to": player.email})
            await outbox.enqueue(connection, [farewell], server.now())
    await players.change(connection, player_id, **players.address(email))
    await clear_mail_problem(server, connection, player_id)


async def mark_dead(
    server: Server, connection: Connection, player_id: str, email: str, cause: str
) -> bool:
    """False if `email`, the address that failed, is no longer the player's."""
    player = await players.by_id(connection, player_id)
    if player is None or player.email_key != email.lower():
        return False
    await players.change(connection, player_id, mail_problem=cause)
    await mail_alerts.dead(server, connection, player, cause)
    return True


async def clear_mail_problem(server: Server, connection: Connection, player_id: str) -> None:
    await players.change(connection, player_id, mail_problem=None)
    await alerts.clear(connection, f"address {player_id}")
    await resend_blocked(server, connection, player_id)


async def try_again(server: Server, caller: Caller) -> None:
    """The player says that their mailbox works again."""
    async with server.db.write() as connection:
        await quotas.charge(server, connection, quotas.ADDRESS_CHANGES, caller.account())
        await clear_mail_problem(server, connection, caller.account())
    server.wake(Channel.MAIL)


async def resend_blocked(server: Server, connection: Connection, player_id: str) -> None:
    """What has gone stale in the meantime is dropped as it comes up."""
    for notice_id in await outbox.blocked(connection, player_id):
        await outbox.queue_afresh(connection, notice_id, server.now())


async def unsubscribe(server: Server, secret: str) -> None:
    async with server.db.write() as connection:
        player_id = await mailed_codes.unsubscriber(connection, secret)
        if player_id is None:
            raise NotFound("this link is unknown")
        await players.change(connection, player_id, unsubscribed=True)
