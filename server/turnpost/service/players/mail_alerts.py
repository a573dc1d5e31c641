"""Telling the admin whose mail fails, why, in which games, and what to do about it."""

from turnpost.service.common import Server, alerts
from turnpost.store import erasure, game_lists, outbox, players
from turnpost.store.database import Connection
from turnpost.store.players import Player

MAX_GAMES = 20


async def dead(server: Server, connection: Connection, player: Player, cause: str) -> None:
    remedy = (
        "Their clocks keep running. Ask them for an address that works, and set it with "
        f"`turnpost admin change-player {player.id} --email ADDRESS`."
    )
    text = await _text(connection, player, f"has stopped, as there is no such mailbox: {cause}")
    await alerts.raise_once(server, connection, f"address {player.id}", f"{text} {remedy}")


async def refused(server: Server, connection: Connection, player: Player, cause: str) -> None:
    remedy = (
        "It is tried again for a week, and they get extra time meanwhile. Run `turnpost mail "
        "check`, and look at your provider's limits and the sender's SPF and DKIM records. If "
        "only their mail fails, ask them to look at their mailbox."
    )
    await players.note_refusal(connection, player.id, server.now())
    text = await _text(connection, player, f"doesn't get through: {cause}")
    await alerts.raise_once(server, connection, f"refusal {player.id}", f"{text} {remedy}")


async def still_queued(server: Server, connection: Connection, player: Player) -> None:
    """One alert stands for all who wait in the queue."""
    remedy = "Whoever waits in the queue gets extra time. Look at the outbox, or add a worker."
    text = await _text(connection, player, "hadn't gone out by a deadline")
    await alerts.raise_once(server, connection, alerts.QUEUE, f"{text} {remedy}")


async def end_refusal(connection: Connection, player_id: str) -> None:
    """Unless a mail of theirs that failed still waits."""
    # Or two workers with their last two mails would each leave it to the other.
    await players.lock(connection, player_id)
    if not await outbox.any_failing(connection, player_id):
        await players.change(connection, player_id, refused_at=None)
        await alerts.clear(connection, f"refusal {player_id}")


async def erase(connection: Connection, player_id: str) -> None:
    """Alerts hold a name and an address, and so does the mail that told of them."""
    await erasure.remove_alerts_saying(connection, f"player {player_id}")


async def _text(connection: Connection, player: Player, trouble: str) -> str:
    names = ", ".join(await game_lists.unfinished_names(connection, player.id, MAX_GAMES)) or "none"
    who = f"{player.name} <{player.email}> (player {player.id})"
    return f"Mail to {who} {trouble.rstrip('.')}. Their games: {names}."
