"""Going back to an earlier position. Nothing is deleted: it opens as a new, higher step."""

from turnpost.engine.inputs import Orders, Rewind
from turnpost.service.common import Conflict
from turnpost.service.games import positions
from turnpost.service.games.transaction import Transaction
from turnpost.store import entries, game_files, order_lists, proposals
from turnpost.store.game import Seat

MAX_RECALLS = 3
"""Of one move. Each starts the wait for it afresh."""


async def may_recall(tx: Transaction, seat: Seat, step: int) -> bool:
    """Whether the seat may take back what it sent in a step that has resolved."""
    game = tx.game
    if game.phase is None or game.phase.may_take_back != seat.number or game.next_input:
        return False
    entry = (await positions.latest(tx.server, game)).entry
    if not isinstance(entry.input, Orders) or entry.step != step:
        return False
    answers = await order_lists.of_step(tx.db, game.id, game.step)
    if any(answer.committed_at for answer in answers.values()):
        return False
    if await _reopened_too_often(tx, step):
        raise Conflict(f"a move can be taken back only {MAX_RECALLS} times")
    return True


async def undo_side_effects(tx: Transaction, to_step: int) -> None:
    """Proposals lapse, waits start afresh, and only the files that led there count as sent."""
    await proposals.overtake(await tx.connection(), tx.game.id)
    for seat in tx.game.seats:
        seat.awaited_since = None
    if positions.rule_set_of(tx.game).passes_files:
        await _mark_rewound_files(tx, to_step)


async def _reopened_too_often(tx: Transaction, step: int) -> bool:
    for _ in range(MAX_RECALLS):
        opening = await entries.opening(tx.db, tx.game.id, step)
        if opening is None or not isinstance(opening.input, Rewind):
            return False
        step = opening.input.to_step
    return True


async def _mark_rewound_files(tx: Transaction, step: int) -> None:
    game, led_here = tx.game, []
    for entry in reversed(await entries.during(tx.db, game.id, 0, step)):
        if entry.opens == step and isinstance(entry.input, Rewind):
            step = entry.input.to_step
        elif entry.opens == step:
            step = entry.step
            led_here.append(step)
    await game_files.mark_rewound(tx, standing=led_here)
