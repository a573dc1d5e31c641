"""Reopening a game's step after a restore that lost play.

Players may have seen how the step came out, and may still send orders for later ones. So it
opens again as after a rewind, with fresh dice, under a number that the lost play never reached.
"""

from dataclasses import replace
from datetime import datetime

from turnpost.engine.inputs import Leave, Rewind
from turnpost.service.games import audit_log
from turnpost.service.games.transaction import Transaction
from turnpost.store import entries, order_lists, outbox
from turnpost.store.game import Game, Pending

LEAST_SKIP = 1000

_STILL_TRUE = ("invitation", "link", "message")


async def reopen_once(tx: Transaction, restored_at: datetime) -> bool:
    """Record the inputs. False if the game is over, or this restore has reopened it already."""
    game = tx.game
    if game.phase is None or game.reopened_for == restored_at:
        return False
    game.reopened_for, rewind = restored_at, Rewind(game.step, _skip(game))
    for seat in game.seats:
        seat.misses = max(0, seat.misses - seat.overdue)
    await outbox.withdraw_for_game(await tx.connection(), game.id, but=_STILL_TRUE)
    # A rewind goes back to the step's start, so those who have left since must leave again.
    since = await entries.during(tx.db, game.id, game.step, game.step)
    left = [Pending(entry.input) for entry in since if isinstance(entry.input, Leave)]
    line = audit_log.line_of(game, "server", "restore", to_step=game.step)
    game.pending = [Pending(rewind, line), *left, *game.pending]
    if not game.phase.takes_file:
        for stored in (await order_lists.of_step(tx.db, game.id, game.step)).values():
            order_lists.put(tx, game.step + 1 + rewind.skip, replace(stored, committed_at=None))
    return True


def _skip(game: Game) -> int:
    """It grows with the backup's age, so a second restore of the same file reuses no number."""
    return LEAST_SKIP + int(game.seconds_lost // 60)
