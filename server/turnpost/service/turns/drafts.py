"""A stored list's version, and what became of a list that was never committed."""

from dataclasses import dataclass

from turnpost.engine.inputs import Orders
from turnpost.service.common import Conflict, Server
from turnpost.service.games import positions
from turnpost.service.games.transaction import Transaction
from turnpost.store import entries, order_lists
from turnpost.store.game import Game
from turnpost.store.order_lists import StoredList


@dataclass(frozen=True)
class PastDraft:
    turn: int
    played: bool


def version_of(stored: StoredList | None) -> str:
    return stored.digest if stored else "none"


async def require_version(tx: Transaction, step: int, new: StoredList, version: str) -> None:
    """Refuse to replace a list that the sender hasn't seen. Sending a list again is harmless."""
    # Saving a draft leaves the game's version as it is, so only the lock keeps two of them apart.
    await tx.connection()
    stored = await order_lists.of_seat(tx.db, tx.game.id, step, new.seat)
    if version_of(stored) not in {version, new.digest}:
        raise Conflict(
            "your orders were changed on another page or device, so these weren't stored"
        )


async def was_played(server: Server, game: Game, step: int, seat: int) -> bool:
    found = await entries.during(server.db, game.id, step, step) if step < game.step else []
    lists = (one for e in found if isinstance(e.input, Orders) for one in e.input.lists)
    return any(one.seat == seat and one.source != "bot" for one in lists)


async def last_draft(server: Server, game: Game, seat: int) -> PastDraft | None:
    """The seat's latest list in a past step, if that was still a draft when the step ended."""
    step = await order_lists.last_step_if_draft(server.db, game.id, game.step, seat)
    if step is None:
        return None
    then = await positions.opening(server, game, step)
    return PastDraft(then.entry.phase.turn, await was_played(server, game, step, seat))
