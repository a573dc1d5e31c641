"""Reopening a game's step after a restore that lost play.

Players may have seen how the step came out, and may still send orders for later ones. So it
opens again as after a rewind, with fresh dice, under a number that the lost play never reached.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from sqlalchemy import select, update

from turnpost.engine import codec
from turnpost.engine.inputs import Leave, Rewind
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.positions import Position
from turnpost.service.games.transaction import Transaction
from turnpost.service.turns import advance, rewind
from turnpost.store import entries, order_lists, tables
from turnpost.store.games import Game
from turnpost.store.order_lists import StoredList
from turnpost.store.outbox import Channel, State

LEAST_SKIP = 1000

_STILL_TRUE = ("invitation", "link", "message")
_log, _outbox = tables.log.c, tables.outbox.c


async def reopen_once(tx: Transaction, restored_at: datetime) -> bool:
    """False if the game is over, or its log shows that this restore has reopened it already."""
    game, mark = tx.game, restored_at.isoformat()
    servers_acts = select(_log.data).where(_log.game_id == game.id, _log.actor == "server")
    marks = [data.get("restored_at") for data in await tx.connection.scalars(servers_acts)]
    if game.phase is None or mark in marks:
        return False
    step, deadline = game.step, game.deadline
    lists = await order_lists.of_step(tx.connection, game.id, step)
    for seat in game.seats:
        seat.misses = max(0, seat.misses - seat.overdue)
    await _drop_stale_notices(tx)
    await _rewind_without_leavers(tx)
    if deadline and game.deadline and deadline > game.deadline:
        open_step.set_deadline(game, deadline, game.paused_at or tx.now)
    await _keep_as_drafts(tx, lists.values())
    await audit_log.add(tx, "server", "restore", to_step=step, restored_at=mark)
    return True


def _skip(game: Game) -> int:
    """It grows with the backup's age, so a second restore of the same file reuses no number."""
    return LEAST_SKIP + int(game.seconds_lost // 60)


async def _drop_stale_notices(tx: Transaction) -> None:
    stale = update(tables.outbox).where(
        _outbox.game_id == tx.game.id,
        _outbox.state.in_([State.QUEUED, State.BLOCKED]),
        _outbox.kind.not_in(_STILL_TRUE),
    )
    await tx.connection.execute(stale.values(state=State.DROPPED, due_at=None))


async def _rewind_without_leavers(tx: Transaction) -> None:
    """A rewind goes back to the step's start, so those who have left since must leave again."""
    game = tx.game
    since = await entries.during(tx.connection, game.id, game.step, game.step)
    await rewind.rewind(tx, Rewind(game.step, _skip(game)))
    for given in (entry.input for entry in since):
        if isinstance(given, Leave) and game.phase:
            await advance.apply(tx, given)
    out = {seat.player_id for seat in game.seats if seat.out and game.phase}
    tx.notices = [
        one for one in tx.notices if one.channel == Channel.MAIL or one.player_id not in out
    ]


async def _keep_as_drafts(tx: Transaction, lists: Iterable[StoredList]) -> None:
    game, position = tx.game, await tx.position()
    if game.phase is None or game.phase.takes_file:
        return
    for stored in lists:
        if stored.seat in game.phase.actors and await asyncio.to_thread(_fits, position, stored):
            draft = replace(stored, committed_at=None)
            await order_lists.put(tx.connection, game.id, game.step, draft)


def _fits(position: Position, stored: StoredList) -> bool:
    orders = codec.load_orders(position.rules, stored.orders)
    problems = position.rules.check(position.view(stored.seat), orders)
    return all(problem.incomplete for problem in problems)
