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
from turnpost.service import game_log, rewinding, steps, waiting
from turnpost.service.locking import Locked
from turnpost.service.positions import Position
from turnpost.store import entries, order_lists, tables
from turnpost.store.games import Game
from turnpost.store.order_lists import StoredList
from turnpost.store.outbox import Channel, State

LEAST_SKIP = 1000

_STILL_TRUE = ("invitation", "link", "message")
_log, _outbox = tables.log.c, tables.outbox.c


async def reopen_once(held: Locked, restored_at: datetime) -> bool:
    """False if the game is over, or its log shows that this restore has reopened it already."""
    game, mark = held.game, restored_at.isoformat()
    servers_acts = select(_log.data).where(_log.game_id == game.id, _log.actor == "server")
    marks = [data.get("restored_at") for data in await held.connection.scalars(servers_acts)]
    if game.phase is None or mark in marks:
        return False
    step, deadline = game.step, game.deadline
    lists = await order_lists.of_step(held.connection, game.id, step)
    for seat in game.seats:
        seat.misses = max(0, seat.misses - seat.overdue)
    await _drop_stale_notices(held)
    await _rewind_without_leavers(held)
    if deadline and game.deadline and deadline > game.deadline:
        waiting.set_deadline(game, deadline, game.paused_at or held.now)
    await _keep_as_drafts(held, lists.values())
    await game_log.add(held, "server", "restore", to_step=step, restored_at=mark)
    return True


def _skip(game: Game) -> int:
    """It grows with the backup's age, so a second restore of the same file reuses no number."""
    return LEAST_SKIP + int(game.seconds_lost // 60)


async def _drop_stale_notices(held: Locked) -> None:
    stale = update(tables.outbox).where(
        _outbox.game_id == held.game.id,
        _outbox.state.in_([State.QUEUED, State.BLOCKED]),
        _outbox.kind.not_in(_STILL_TRUE),
    )
    await held.connection.execute(stale.values(state=State.DROPPED, due_at=None))


async def _rewind_without_leavers(held: Locked) -> None:
    """A rewind goes back to the step's start, so those who have left since must leave again."""
    game = held.game
    since = await entries.during(held.connection, game.id, game.step, game.step)
    await rewinding.rewind(held, Rewind(game.step, _skip(game)))
    for given in (entry.input for entry in since):
        if isinstance(given, Leave) and game.phase:
            await steps.apply(held, given)
    out = {seat.player_id for seat in game.seats if seat.out and game.phase}
    held.notices = [
        one for one in held.notices if one.channel == Channel.MAIL or one.player_id not in out
    ]


async def _keep_as_drafts(held: Locked, lists: Iterable[StoredList]) -> None:
    game, position = held.game, await held.position()
    if game.phase is None or game.phase.takes_file:
        return
    for stored in lists:
        if stored.seat in game.phase.actors and await asyncio.to_thread(_fits, position, stored):
            draft = replace(stored, committed_at=None)
            await order_lists.put(held.connection, game.id, game.step, draft)


def _fits(position: Position, stored: StoredList) -> bool:
    orders = codec.load_orders(position.rules, stored.orders)
    problems = position.rules.check(position.view(stored.seat), orders)
    return all(problem.incomplete for problem in problems)
