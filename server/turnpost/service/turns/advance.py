"""Recording an input, and storing its result with the next step, its clock and its mail."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from turnpost.engine import GameOver, Gate, Phase
from turnpost.engine.inputs import Begin, End, Input, Leave, Orders, Rewind
from turnpost.engine.journal import Entry
from turnpost.service.common import alerts
from turnpost.service.games import (
    adjudication,
    audit_log,
    banks,
    competing,
    files,
    open_step,
    positions,
    proposing,
    webhook_events,
)
from turnpost.service.games.transaction import Transaction
from turnpost.service.ratings import counting
from turnpost.service.turns import misses, rewind
from turnpost.store import entries, game_files, results, told
from turnpost.store.game import Game, GameStatus, Pending, Seat, SeatStatus
from turnpost.store.order_lists import StoredList

LEASE = timedelta(seconds=5)
"""How long workers leave an input to the process that is playing it, unless that renews it."""

_LEFT = {"surrender": SeatStatus.SURRENDERED, "boot": SeatStatus.BOOTED}


def record(tx: Transaction, pending: Pending) -> None:
    """Queue an input other than orders."""
    game, given = tx.game, pending.input
    open_step.require_under_way(game)
    positions.rule_set_of(game)
    tx.recorded = given
    if given in (earlier.input for earlier in game.pending):
        return
    if game.failures and game.pending and isinstance(given, End | Rewind):
        # These are the ways out of an input at which the rules keep failing.
        audit_log.add(tx, "server", "drop", kind=game.pending[0].input.kind)
        game.pending = [pending, *game.pending[1:]]
    else:
        waits = game.closed and not isinstance(given, Rewind)
        game.pending = [*game.pending, replace(pending, after_step=game.step if waits else None)]
    take_lease(tx)


def take_lease(tx: Transaction) -> None:
    """This process will play the game's next input, if it has one, as soon as it has committed."""
    tx.game.resolve_at = tx.now + LEASE


async def store_result(
    tx: Transaction, entry: Entry, body: bytes, lists: Mapping[int, StoredList]
) -> None:
    """`entry` is what came of the game's next input, and `lists` are those that it played."""
    game, given, before = tx.game, entry.input, tx.game.phase
    was_queued = game.pending and not isinstance(game.next_input, Orders)
    played, *later = game.pending if was_queued else [Pending(given), *game.pending]
    entries.add(tx, entry, body, tx.now)
    if game.failures and was_queued:
        # Nobody is to lose the time that the fault took.
        open_step.start_clock(game, tx.now, [seat for seat in game.seats if seat.waiting])
    await forget_failures(tx)
    await _settle_files(tx, entry)
    if isinstance(given, Rewind):
        await rewind.undo_side_effects(tx, given.to_step)
    if game.status == GameStatus.LOBBY:
        game.status = GameStatus.PLAYING
    game.entry, game.step, game.resolve_at = entry.number, entry.open_step, None
    game.set_phase(entry.phase)
    _mark_who_is_out(game, given, entry.phase.out)
    game.pending = [one for one in later if _still_applies(game, one.input, entry)]
    if played.log_line:
        audit_log.write(tx, played.log_line)
    for event in entry.events:
        audit_log.add_event(tx, event)
    if isinstance(given, Leave) and given.reason == "boot" and played.log_line:
        booted = [seat for seat in tx.seated if seat.number == given.seat]
        tx.mail("booted", booted, by=played.log_line["actor"])
    absent = misses.note(game, before, entry, lists)
    for number, winners in entry.proposed:
        await proposing.put_end(tx, number, winners)
    if isinstance(entry.phase, GameOver):
        await finish(tx, entry)
    elif entry.opens:
        new_clock = await _open(tx, before, given, entry.phase)
        mailed = await _notify(tx, before, given, entry.phase, lists, absent)
        for seat in game.seats if new_clock else ():
            untold = seat.number in mailed or await _awaits_invitation(tx, seat)
            seat.notice_step = game.step if untold and seat.mail != "none" else None
            seat.extra_seconds = 0
    elif played.log_line:
        # No step opens, so no turn mail tells the others. A missed deadline is no news to them.
        readers = [s for s in tx.seated if not (s.out or played.log_line["actor"] == "server")]
        tx.mail("news", readers, line=played.log_line)
    open_step.close_if_ready(game)


async def finish(tx: Transaction, last: Entry | None = None) -> None:
    """A game that is cancelled has no `last` entry."""
    game = tx.game
    pool = await counting.pool_of(tx, last) if game.rated and last else None
    await forget_failures(tx)
    game.status, game.finished_at = GameStatus.FINISHED, tx.now
    game.closed, game.paused_at, game.paused_by = False, None, None
    open_step.stop_clock(game)
    for seat in game.seats:
        seat.waiting = seat.vacant = False
    game.finish_number = await results.next_number(await tx.connection())
    if pool:
        await counting.count(tx, pool)
    await competing.note_result(tx)
    if game.entry is not None:
        tx.mail("end", tx.seated)
    await webhook_events.queue(tx, "game_over", tx.seated)


async def _settle_files(tx: Transaction, entry: Entry) -> None:
    if entry.files:
        await files.add_made(tx, entry.step, entry.files)
    phase = tx.game.phase
    if phase and phase.takes_file and entry.opens and isinstance(entry.input, Leave | End):
        await game_files.mark_unplayed(tx, entry.step)


async def _awaits_invitation(tx: Transaction, seat: Seat) -> bool:
    """A substitute gets no turn mail before joining, so only the invitation can tell them."""
    if seat.seated or seat.notice_step is None:
        return False
    return not await told.seconds_late(tx.db, tx.game, seat)


async def forget_failures(tx: Transaction) -> None:
    if tx.game.failures:
        await alerts.clear(await tx.connection(), alerts.about_game(tx.game))
        tx.game.failures = 0


def _still_applies(game: Game, given: Input, entry: Entry) -> bool:
    if isinstance(given, Leave) and game.seats[given.seat].out:
        return False
    return game.phase is not None and not (isinstance(given, Begin) and entry.opens)


def _mark_who_is_out(game: Game, given: Input, out: tuple[int, ...]) -> None:
    for seat in game.seats:
        if isinstance(given, Leave) and given.seat == seat.number:
            seat.status = _LEFT[given.reason]
        elif seat.number in out and not seat.out:
            seat.status = SeatStatus.ELIMINATED
        elif isinstance(given, Rewind) and seat.number not in out and seat.out:
            seat.status = SeatStatus.JOINED
            seat.forget_absence()
        if seat.out:
            seat.waiting = seat.vacant = False


async def _open(tx: Transaction, before: Phase | None, given: Input, phase: Phase) -> bool:
    """Says whether the clock has started afresh."""
    game, rewound, deadline = tx.game, isinstance(given, Rewind), tx.game.deadline
    game.closed = False
    same_span = before is not None and phase.span is not None and phase.span == before.span
    if rewound or not same_span:
        await adjudication.note_age(tx)
        banks.end_span(game, given)
        open_step.start_clock(game, tx.now, game.seats)
    # A step that is reopened after a restore keeps an extension that it had.
    if isinstance(given, Rewind) and given.skip and deadline and game.deadline:
        open_step.set_deadline(game, max(deadline, game.deadline), game.paused_at or tx.now)
    game.timeout_at = game.deadline
    stays_overdue = same_span and not rewound and await _goes_on_without_the_late(tx)
    for seat in game.seats:
        seat.overdue = seat.overdue and stays_overdue
        seat.began_at = None
        seat.waiting = seat.number in phase.actors and not (seat.bot or seat.overdue)
        if rewound and phase.gate is Gate.TIMER:
            seat.timing = None
    return rewound or not same_span


async def _goes_on_without_the_late(tx: Transaction) -> bool:
    """If not, a seat whose draft left its span unfinished is awaited again, and so times out."""
    if not any(seat.overdue for seat in tx.game.seats):
        return True
    clock, rules = open_step.clock_of(tx.game), await positions.rules_of(tx.server, tx.game)
    return rules.can_skip() or (clock is not None and clock.on_timeout == "bot")


async def _notify(
    tx: Transaction,
    before: Phase | None,
    given: Input,
    phase: Phase,
    lists: Mapping[int, StoredList],
    absent: list[Seat],
) -> set[int]:
    """Gives the numbers of the seats that have yet to hear that it is their turn."""

    def goes_on_alone(seat: Seat) -> bool:
        """It has the answer to what it just did, or a receipt if it did that by mail."""
        if before is None or phase.gate is not Gate.NONE:
            return False
        if not isinstance(given, Orders):
            return given == Begin(seat.number)
        own = lists.get(seat.number)
        committed = own is not None and own.committed_at is not None
        return committed and before.actors == phase.actors == (seat.number,)

    actors = [seat for seat in tx.seated if seat.waiting and not goes_on_alone(seat)]
    awaited = {seat.number for seat in actors}
    readers = [
        seat
        for seat in tx.seated
        if seat.number in awaited
        or seat.number in phase.tell
        or (seat in absent and not seat.overdue)  # A missed span is told of once, as it ends.
        or (seat.out and before is not None and seat.number not in before.out)
        or isinstance(given, Rewind)
    ]
    tx.mail("turn", readers)
    await webhook_events.queue(tx, "your_turn", actors)
    return awaited
