"""Calling the admin to a competition's game that its players don't bring to an end.

A clock boots only the silent. A player who has lost a relayed game can go on sending files, and
only a person can tell that from a long game.
"""

from datetime import timedelta

from turnpost.service.common import alerts
from turnpost.service.games import competing
from turnpost.service.games.transaction import Transaction

LONG = timedelta(days=60)


async def note_dispute(tx: Transaction) -> None:
    """A proposal that names the winner has been turned down, or left unanswered."""
    if tx.game.competition_id and tx.game.phase:
        await _call(tx, "its players don't agree on who has won")


async def note_age(tx: Transaction) -> None:
    """As a span ends. So a game that goes on is brought up once in each `LONG`, and no more."""
    game = tx.game
    age, before = (at - game.created_at for at in (tx.now, game.clock_started_at or tx.now))
    if age // LONG > before // LONG and (cup := await competing.of(tx)) and not cup.is_ladder:
        await _call(tx, f"it has lasted {age.days} days")


async def _call(tx: Transaction, why: str) -> None:
    text = (
        f"A competition waits for {tx.game.name}, and {why}. "
        "If it is decided, end it and name the winner."
    )
    await alerts.raise_once(tx.server, await tx.connection(), alerts.undecided(tx.game), text)
