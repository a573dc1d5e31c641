"""Adding an entry to a game, with all that follows from it: the next step, its clock, its mail."""

import asyncio
from collections.abc import Mapping
from functools import partial

from sqlalchemy import update

from turnpost.engine import GameOver, Gate, Phase, journal
from turnpost.engine.inputs import Input, Leave, Orders, Rewind
from turnpost.service.common import alerts
from turnpost.service.common.errors import Conflict
from turnpost.service.games import open_step, webhook_events
from turnpost.service.games.positions import Position
from turnpost.service.games.transaction import Change, Transaction, save_at_once
from turnpost.store import entries, tables
from turnpost.store.games import Game, GameStatus, Seat, SeatStatus
from turnpost.store.order_lists import StoredList

_LEFT = {"surrender": SeatStatus.SURRENDERED, "boot": SeatStatus.BOOTED}
_FEW_EVENTS = 200
"""Fewer than this are written out sooner than a thread could take them."""


async def start(tx: Transaction) -> None:
    rules = await tx.rules()
    entry = await asyncio.to_thread(journal.start, rules, tx.game.seed)
    tx.game.status = GameStatus.PLAYING
    await record(tx, Position(rules, entry))


async def apply(tx: Transaction, given: Input) -> None:
    """Play an input other than orders. These are rare and short, so the lock is kept."""
    game, back = tx.game, None
    open_step.require_under_way(game)
    if isinstance(given, Rewind):
        back = await entries.opening(tx.connection, game.id, given.to_step)
        if back is None:
            raise Conflict(f"this game has had no step {given.to_step}")
    rules, last = await tx.rules(), (await tx.position()).entry
    entry = await asyncio.to_thread(journal.advance, rules, game.seed, last, given, back)
    await record(tx, Position(rules, entry))


async def record(
    tx: Transaction, position: Position, lists: Mapping[int, StoredList] | None = None
) -> None:
    """`lists` are the stored lists of the step that the entry resolved."""
    game, entry = tx.game, position.entry
    await entries.add(tx.connection, game.id, entry, tx.now)
    if game.failures and entry.opens:
        await alerts.clear(tx.connection, alerts.about_step(game))
    await webhook_events.your_turn(tx, _move_on(tx, position, lists or {}))
    if isinstance(entry.phase, GameOver):
        await finish(tx)


async def record_at_once(
    change: Change, position: Position, lists: Mapping[int, StoredList]
) -> bool:
    """False, with nothing stored, if it takes `record` and the lock."""
    game, entry = change.game, position.entry
    if game.failures or isinstance(entry.phase, GameOver):
        return False
    await webhook_events.your_turn_unlocked(change, _move_on(change, position, lists))
    write = partial(entries.row_of, game.id, entry, change.now)
    row = write() if len(entry.events) < _FEW_EVENTS else await asyncio.to_thread(write)
    return await save_at_once(change, {tables.entries: [row]})


async def finish(tx: Transaction) -> None:
    game = tx.game
    game.status, game.finished_at = GameStatus.FINISHED, tx.now
    game.closed, game.paused_at, game.failures = False, None, 0
    open_step.stop_clock(game)
    for seat in game.seats:
        seat.waiting = seat.vacant = False
    # The counter's row stays locked until the commit, so a league's cursor can skip no game.
    counter = tables.server.c.games_finished
    counted = update(tables.server).values(games_finished=counter + 1).returning(counter)
    game.finish_number = await tx.connection.scalar(counted)
    if game.entry is not None:
        tx.mail("end", tx.seated)
    await webhook_events.game_over(tx)


def _move_on(change: Change, position: Position, lists: Mapping[int, StoredList]) -> list[Seat]:
    """Bring the game up to a new entry. Gives the seats whose webhooks are to be called."""
    game, entry, before = change.game, position.entry, change.game.phase
    change.advanced_to = position
    game.entry, game.step = entry.number, entry.open_step
    game.set_phase(entry.phase)
    _mark_who_is_out(game, entry.input, entry.phase.out)
    called = []
    if entry.opens and isinstance(entry.phase, Phase):
        _open(change, before, entry.phase, rewound=isinstance(entry.input, Rewind))
        called = _notify(change, before, entry.input, entry.phase, lists)
    open_step.close_if_ready(game, change.now)
    return called


def _mark_who_is_out(game: Game, given: Input, out: tuple[int, ...]) -> None:
    for seat in game.seats:
        if isinstance(given, Leave) and given.seat == seat.number:
            seat.status = _LEFT[given.reason]
        elif seat.number in out and not seat.out:
            seat.status = SeatStatus.ELIMINATED
        elif isinstance(given, Rewind) and seat.number not in out and seat.out:
            seat.status, seat.misses = SeatStatus.JOINED, 0
        if seat.out:
            seat.waiting = seat.vacant = False


def _open(change: Change, before: Phase | None, phase: Phase, *, rewound: bool) -> None:
    game = change.game
    game.closed, game.resolve_at, game.failures = False, None, 0
    same_span = before is not None and phase.span is not None and phase.span == before.span
    if rewound or not same_span:
        open_step.start_clock(game, change.now)
    game.timeout_at = game.deadline
    for seat in game.seats:
        seat.overdue = seat.overdue and same_span and not rewound
        seat.began_at = None
        seat.waiting = seat.number in phase.actors and not (seat.bot or seat.overdue)
        if rewound and phase.gate is Gate.TIMER:
            seat.timing = None


def _notify(
    change: Change,
    before: Phase | None,
    given: Input,
    phase: Phase,
    lists: Mapping[int, StoredList],
) -> list[Seat]:
    def goes_on_alone(seat: Seat) -> bool:
        """It has the answer to what it just did, or a receipt if it did that by mail."""
        if before is None or not isinstance(given, Orders) or phase.gate is not Gate.NONE:
            return False
        own = lists.get(seat.number)
        played = own is not None and own.committed_at is not None
        return played and before.actors == phase.actors == (seat.number,)

    actors = [seat for seat in change.seated if seat.waiting and not goes_on_alone(seat)]
    told = [
        seat
        for seat in change.seated
        if seat in actors
        or seat.number in phase.tell
        or (seat.out and before is not None and seat.number not in before.out)
        or isinstance(given, Rewind)
    ]
    change.mail("turn", told)
    just_began = before is not None and before.gate is Gate.TURN and before.actors == phase.actors
    return [] if just_began else actors
