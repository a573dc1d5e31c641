"""The worker's care of clocks: reminders, timeouts and boots."""

from contextlib import suppress
from datetime import datetime, timedelta

import structlog

from turnpost.engine.inputs import End, Leave
from turnpost.service.common import NotFound, Server, outages
from turnpost.service.common.clock import Clock
from turnpost.service.games import (
    audit_log,
    extra_time,
    jobs,
    open_step,
    positions,
    runner,
    seat_deadlines,
)
from turnpost.service.games.transaction import Transaction, change, transaction
from turnpost.service.players import mail_alerts
from turnpost.service.turns import advance, attendance, reminders, resolve, unread_replies
from turnpost.store import games, order_lists, players, reliability
from turnpost.store.database import Unavailable
from turnpost.store.game import Game, Pending, Seat
from turnpost.store.players import Player

CLAIM = timedelta(seconds=30)
LOOK_AGAIN = timedelta(hours=1)
"""A seat's quiet hours and vacation may change while they hold its timeout off."""

log = structlog.get_logger()


async def process_due_game(server: Server) -> bool:
    """See to one game whose clock is due. False if none is."""
    # An outage may come between the beat and the save, so deadlines are judged as of the beat.
    as_of = server.now()
    claimed = await games.claim(server.db, "clocks", as_of, as_of + CLAIM)
    if claimed:
        with suppress(NotFound):
            await _process(server, claimed, as_of)
    return claimed is not None


async def _process(server: Server, claimed: Game, as_of: datetime) -> None:
    clocks_run = await outages.heartbeat(server)
    try:
        # Read again, since the beat may have given its deadlines some time back.
        game = await games.get(server.db, claimed.id) or claimed
        if judged_at := await unread_replies.judging_time(server, game, as_of):
            await change(server, game, lambda tx: _watch_clock(tx, clocks_run, judged_at))
    except (Unavailable, NotFound):
        raise
    except Exception as error:
        log.exception("timeout_failed", game=claimed.id)
        async with transaction(server, claimed.id) as tx:
            tx.game.remind_at = None
            tx.game.timeout_at = await resolve.note_failure(tx, error)


async def _watch_clock(tx: Transaction, clocks_run: bool, as_of: datetime) -> None:
    game, now = tx.game, tx.now
    if not game.clock_is_watched:
        return
    if not clocks_run:
        soon = now + outages.BEAT
        game.timeout_at = game.timeout_at and max(game.timeout_at, soon)
        game.remind_at = game.remind_at and max(game.remind_at, soon)
        return
    clock = open_step.clock_of(game)
    if clock and game.timeout_at and game.timeout_at <= as_of:
        await _expire(tx, clock, as_of)
    if game.remind_at and game.remind_at <= as_of and not game.closed:
        await reminders.remind(tx)


async def _expire(tx: Transaction, clock: Clock, as_of: datetime) -> None:
    game = tx.game
    awaited = [seat for seat in game.seats if seat.waiting]
    times = []
    for seat in awaited:
        at = await _timeout_of(tx, seat, as_of)
        if await unread_replies.is_queued(tx.server, seat, at, as_of):
            at = max(at, unread_replies.next_look(at, as_of))
        times.append((seat, at))
    later = [at for _, at in times if at > as_of]
    game.timeout_at = min(*later, tx.now + LOOK_AGAIN) if later else None
    late = [seat for seat, at in times if at <= as_of and clock.on_timeout != "wait"]
    if late:
        await _time_out(tx, late)
    # A draft that was played is no miss, and a substitute who hasn't joined has promised nothing.
    missed = [s for s, at in times if at <= as_of and s.seated and (s.misses or s.waiting)]
    if missed := [seat for seat in missed if seat.player_id]:
        await reliability.note_misses(await tx.connection(), game, missed)
    _boot(tx, [s for s in late if clock.boots_at and s.misses >= clock.boots_at])
    game.resolve_at = None  # What comes of it is left to the loop that starts jobs.
    open_step.close_if_ready(game)


async def _timeout_of(tx: Transaction, seat: Seat, as_of: datetime) -> datetime:
    # Extra time is told of once it matters, since it shows when the player first looked.
    if seat.bank and (runs_out_at := seat.bank.runs_out_at) and runs_out_at > as_of:
        return runs_out_at
    extra = await _give_extra_time(tx, seat, await players.get(tx.db, seat.player_id))
    return (await seat_deadlines.with_extra_time(tx.server, tx.game, seat, extra)).at


async def _give_extra_time(tx: Transaction, seat: Seat, player: Player | None) -> float:
    extra = await extra_time.of_seat(tx.server, tx.game, seat, player)
    if player and extra.is_worth_saying and not seat.extra_seconds:
        why = "their mail is being refused" if player.refused_at else "their mail is still queued"
        why = "they were told of it late" if extra.is_told else why
        audit_log.add(tx, "server", "extra_time", about=seat.number, step=tx.game.step, why=why)
        if not (extra.is_told or player.refused_at):
            await mail_alerts.still_queued(tx.server, await tx.connection(), player)
    extra_time.give(seat, extra)
    return extra.seconds


async def _time_out(tx: Transaction, late: list[Seat]) -> None:
    drafts = await order_lists.of_step(tx.db, tx.game.id, tx.game.step)
    for seat in late:
        played = False
        if draft := drafts.get(seat.number):
            now = await positions.latest(tx.server, tx.game)
            asked = now.rules, now.state, seat.number, draft.orders
            played = await runner.in_place(tx.server, jobs.is_playable, *asked)
        await attendance.go_on_without(tx.server, tx.game, seat, tx.now)
        seat.overdue, seat.misses = True, seat.misses + 1
        if played:
            seat.forget_absence()


def _boot(tx: Transaction, seats: list[Seat]) -> None:
    if len(seats) > 1 and all(seat in seats or seat.out for seat in tx.game.seats):
        # Booting them one by one would hand the game to whoever came last.
        advance.record(tx, Pending(End("abandoned")))
        return
    for seat in seats:
        line = audit_log.line_of(tx.game, "server", "boot", about=seat.number)
        advance.record(tx, Pending(Leave(seat.number, "boot"), line))
