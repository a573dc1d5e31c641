"""A judge that fails: the admin gets its output, and the seats hear of a delay."""

from datetime import datetime

from turnpost.service.common import alerts
from turnpost.service.games import audit_log, turn_names
from turnpost.service.games.transaction import RETRY_GAPS, Transaction
from turnpost.service.judging import folders


async def announce(tx: Transaction, error: Exception) -> datetime:
    """Says when to try again. That never stops, so mending the judge is all that it takes."""
    game = tx.game
    turn = await turn_names.of_step(tx.server, game, game.step)
    text = (
        f"Game {game.id} is stuck at {turn}: {error}. Its orders are kept, and it is tried again "
        "at least hourly. Once the judge is mended, force it on to try at once. If one seat's "
        f"orders are the cause, send them back.{folders.output_of(error)}"
    )
    await alerts.raise_once(tx.server, await tx.connection(), alerts.about_game(game), text)
    if game.failures == 1:
        line = audit_log.add(tx, "server", "delay", step=game.step)
        tx.mail("news", [seat for seat in tx.seated if not seat.out], line=line)
    return tx.now + RETRY_GAPS[min(game.failures, len(RETRY_GAPS)) - 1]
