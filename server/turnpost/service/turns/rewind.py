"""Going back to an earlier position. Nothing is deleted: it opens as a new, higher step."""

from sqlalchemy import update

from turnpost.engine.inputs import Orders, Rewind
from turnpost.service.common.errors import Conflict
from turnpost.service.games.transaction import Transaction
from turnpost.service.turns import advance
from turnpost.store import entries, order_lists, tables
from turnpost.store.games import Seat

MAX_RECALLS = 3
"""Of one move, in a game with a clock: each starts the clock afresh."""

_files, _proposals = tables.files.c, tables.proposals.c


async def rewind(tx: Transaction, given: Rewind) -> None:
    await advance.apply(tx, given)
    if (await tx.rules()).passes_files:
        await _mark_rewound_files(tx)
    undecided = _proposals.game_id == tx.game.id, _proposals.state == "open"
    await tx.connection.execute(update(tables.proposals).where(*undecided).values(state="lapsed"))


async def may_recall(tx: Transaction, seat: Seat, step: int) -> bool:
    """Whether the seat may take back what it sent in a step that has resolved."""
    phase = tx.game.phase
    if phase is None or phase.may_take_back != seat.number or tx.game.closed:
        return False
    entry = (await tx.position()).entry
    if not isinstance(entry.input, Orders) or entry.step != step:
        return False
    answers = await order_lists.of_step(tx.connection, tx.game.id, tx.game.step)
    return not any(answer.committed_at for answer in answers.values())


async def recall(tx: Transaction, step: int) -> None:
    if tx.game.clock and await _reopened_too_often(tx, step):
        raise Conflict(f"with a clock, a move can be taken back only {MAX_RECALLS} times")
    await rewind(tx, Rewind(step))


async def _reopened_too_often(tx: Transaction, step: int) -> bool:
    for _ in range(MAX_RECALLS):
        opening = await entries.opening(tx.connection, tx.game.id, step)
        if opening is None or not isinstance(opening.input, Rewind):
            return False
        step = opening.input.to_step
    return True


async def _mark_rewound_files(tx: Transaction) -> None:
    """Only the files that led to the present position count as sent before."""
    game = tx.game
    led_here, step = [], game.step
    for entry in reversed(await entries.during(tx.connection, game.id, 0, game.step)):
        if entry.opens == step and isinstance(entry.input, Rewind):
            step = entry.input.to_step
        elif entry.opens == step:
            step = entry.step
            led_here.append(step)
    for was, now, where in (
        ("published", "rewound", _files.step.not_in(led_here)),
        ("rewound", "published", _files.step.in_(led_here)),
    ):
        moved = update(tables.files).where(_files.game_id == game.id, _files.state == was, where)
        await tx.connection.execute(moved.values(state=now))
