"""Games whose rule set has been uninstalled. They are paused until it is back."""

from contextlib import suppress

from turnpost.engine import registry
from turnpost.service.common import NotFound, Server, alerts, outages
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.store import game_lists
from turnpost.store.game import GameStatus


async def pause_or_resume(server: Server) -> bool:
    """For the worker, as it starts."""
    await outages.heartbeat(server)  # The time since the last worker stopped is given back first.
    for game_id in await game_lists.with_rules_gone_or_back(server.db, registry.names()):
        with suppress(NotFound):
            async with transaction(server, game_id) as tx:
                await _pause_or_resume(tx)
    return False


async def _pause_or_resume(tx: Transaction) -> None:
    game, installed = tx.game, registry.is_installed(tx.game.rules)
    connection, subject = await tx.connection(), f"rules {game.rules}"
    if installed and game.paused_by == "server":
        open_step.resume(tx, tx.now)
        await alerts.clear(connection, subject)
        line = audit_log.add(tx, "server", "resume")
        tx.mail("news", [seat for seat in tx.seated if not seat.out], line=line)
    elif not installed and game.status == GameStatus.PLAYING:
        game.status, game.paused_at, game.paused_by = GameStatus.PAUSED, tx.now, "server"
        audit_log.add(tx, "server", "missing_rules")
        text = f"The rule set {game.rules} isn't installed. Its games are paused until it is."
        await alerts.raise_once(tx.server, connection, subject, text)
