"""The worker's care of games: deadlines, reminders, and steps that nobody else resolved."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta

import structlog
from sqlalchemy import select

from turnpost.engine.inputs import End, Leave
from turnpost.service.common import outages
from turnpost.service.common.clock import Clock, QuietHours, after_vacations
from turnpost.service.common.errors import NotFound
from turnpost.service.common.server import Server
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.transaction import Transaction, locked
from turnpost.service.turns import advance, reminders, resolve
from turnpost.store import games, order_lists, players, tables
from turnpost.store.database import Unavailable
from turnpost.store.games import Game, GameStatus, Seat

CLAIM = timedelta(seconds=30)
LOOK_AGAIN = timedelta(hours=1)
"""A seat's quiet hours and vacation may change while they hold its timeout off."""

log = structlog.get_logger()


async def process_due_game(server: Server) -> bool:
    """See to one game that is due. False if none is."""
    now = server.now()
    async with server.db.read() as connection:
        if not await games.any_due(connection, now):
            return False
    async with server.db.write() as connection:
        game_id = await games.claim_due(connection, now, now + CLAIM)
    if game_id is None:
        return False
    with suppress(NotFound):
        game = await _tend(server, game_id)
        # Waiting for a slow step that is in hand already would in time tie up every loop.
        if not resolve.in_hand(server, game):
            await resolve.resolve(server, game)
    return True


async def _tend(server: Server, game_id: str) -> Game:
    # An outage may come between the beat and the lock, so deadlines are judged as of the beat.
    as_of = server.now()
    clocks_run = await outages.heartbeat(server)
    try:
        async with locked(server, game_id) as tx:
            await _watch_clock(tx, clocks_run, as_of)
            game = tx.game
            if game.closed and game.resolve_at and game.resolve_at <= tx.now:
                game.resolve_at = tx.now + CLAIM
    except (Unavailable, NotFound):
        raise
    except Exception as error:
        log.exception("timeout_failed", game=game_id)
        async with locked(server, game_id) as tx:
            tx.game.remind_at = None
            tx.game.timeout_at = await resolve.note_failure(tx, error)
    return tx.game


async def _watch_clock(tx: Transaction, clocks_run: bool, as_of: datetime) -> None:
    game, now = tx.game, tx.now
    if game.status != GameStatus.PLAYING or game.closed:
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
    awaited = [seat for seat in game.seats if seat.waiting and clock.on_timeout != "wait"]
    times = [(seat, await _timeout_of(tx, clock, seat)) for seat in awaited]
    later = [at for _, at in times if at > as_of]
    game.timeout_at = min(*later, tx.now + LOOK_AGAIN) if later else None
    late = [seat for seat, at in times if at <= as_of]
    if late:
        await _time_out(tx, late)
    await _boot(tx, [s for s in late if clock.boots_at and s.misses >= clock.boots_at])
    open_step.close_if_ready(game, tx.now)


async def _timeout_of(tx: Transaction, clock: Clock, seat: Seat) -> datetime:
    game, at = tx.game, tx.game.deadline
    assert at is not None and game.clock_started_at is not None
    player = await players.by_id(tx.connection, seat.player_id) if seat.player_id else None
    if player is None or clock.schedule:
        return at
    if clock.vacations:
        away = tables.vacations.c
        query = select(away.starts_at, away.ends_at).where(away.player_id == player.id)
        found = await tx.connection.execute(query.where(away.ends_at > game.clock_started_at))
        at = after_vacations(game.clock_started_at, at, ((row[0], row[1]) for row in found))
    if player.quiet_hours:
        at = QuietHours.model_validate(player.quiet_hours).put_off(at, player.time_zone)
    return at


async def _time_out(tx: Transaction, late: list[Seat]) -> None:
    position = await tx.position()
    drafts = await order_lists.of_step(tx.connection, tx.game.id, tx.game.step)
    for seat in late:
        draft = drafts.get(seat.number)
        played = draft is not None and await asyncio.to_thread(
            resolve.playable_draft, position, draft
        )
        seat.waiting, seat.overdue = False, True
        seat.misses = 0 if played else seat.misses + 1


async def _boot(tx: Transaction, seats: list[Seat]) -> None:
    game = tx.game
    if len(seats) > 1 and all(seat in seats or seat.out for seat in game.seats):
        # Booting them one by one would hand the game to whoever came last.
        await advance.apply(tx, End("abandoned"))
        return
    for seat in seats:
        if game.phase and not seat.out:
            step = game.step
            await advance.apply(tx, Leave(seat.number, "boot"))
            line = await audit_log.add(tx, "server", "boot", about=seat.number)
            if game.step == step:
                tx.mail("news", [seat], line=line)
