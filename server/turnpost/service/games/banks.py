"""Time banks. A seat's runs while the game waits for it, and is settled as each span ends."""

from dataclasses import replace
from datetime import datetime, timedelta

from turnpost.engine.inputs import Input, Rewind
from turnpost.service.common import Conflict, Server, outages
from turnpost.service.common.clock import span, time_away
from turnpost.service.games import extra_time, open_step, seat_deadlines
from turnpost.store.banks import NO_TIME, Bank, Run
from turnpost.store.game import Game, Seat


def held_by(game: Game, seat: Seat) -> timedelta | None:
    """As the open span began, so it gives away nothing of when its player looked."""
    if (terms := open_step.bank_terms(game)) is None:
        return None
    return seat.bank.time if seat.bank else span(terms.start)


async def keep_time(server: Server, game: Game, now: datetime) -> None:
    """Before any change is saved: start and stop the banks, and time the game by the first."""
    if game.phase is None or (terms := open_step.bank_terms(game)) is None:
        return
    start, has_started = game.paused_at or now, False
    for seat in game.seats:
        bank = seat.bank or Bank(span(terms.start))
        if seat.waiting and bank.run is None:
            remind_at = open_step.first_reminder(start + bank.allowed, start)
            seat.bank, has_started = replace(bank, run=Run(start, remind_at)), True
        elif not seat.waiting:
            await stop(server, game, seat, now)
    if (first := _first_to_run_out(game)) and (has_started or first != game.deadline):
        game.deadline = game.timeout_at = first
        game.remind_at = next_reminder(game)


def next_reminder(game: Game) -> datetime | None:
    runs = (seat.bank.run for seat in game.seats if seat.bank)
    return min((run.remind_at for run in runs if run), default=None)


async def stop(server: Server, game: Game, seat: Seat, at: datetime) -> None:
    """Count the time until `at`, but not that for which its player isn't to blame."""
    if (bank := seat.bank) is None or (run := bank.run) is None:
        return
    at, clock = min(at, game.paused_at or at), open_step.clock_of(game)
    extra = await seat_deadlines.extra_time_of(server, game, seat)
    excused = timedelta(seconds=extra.seconds)
    vacations = (await seat_deadlines.absences_of(server, game, seat)).vacations
    if vacations and clock and clock.vacations:
        told_at, until = run.started_at + excused, min(at, await outages.counted_until(server))
        excused += time_away(told_at, until, vacations)
    if game.paused_at is None:
        excused += await outages.lost_since(server, game.seconds_lost)
    used = (bank.used or NO_TIME) + max(NO_TIME, run.length(at) - excused)
    seat.bank = replace(bank, used=used, run=None)
    if seat.seated:
        # It is allowed for now, and mustn't be again if the bank runs once more in this span.
        extra_time.give(seat, extra)
        seat.notice_step, seat.extra_seconds = None, 0


def end_span(game: Game, given: Input) -> None:
    """A span that is undone, or that ends before the seat has moved, costs and earns nothing."""
    if (terms := open_step.bank_terms(game)) is None:
        return
    for seat in game.seats:
        if (bank := seat.bank) is None:
            continue
        if isinstance(given, Rewind):
            lost = bank.earned if given.taken_back_by == seat.number else NO_TIME
            # A step that is reopened after a restore keeps an extension that it had.
            seat.bank = Bank(bank.time - lost, extension=bank.extension if given.skip else NO_TIME)
        elif bank.run or bank.used is None:
            seat.bank = Bank(bank.time)
        else:
            left = max(NO_TIME, bank.time - bank.used)
            time = min(span(terms.cap), left + span(terms.increment))
            if _keeps_the_file(game, seat):
                time = min(time, max(left, span(terms.increment)))
            seat.bank = Bank(time, earned=time - left)


def _keeps_the_file(game: Game, seat: Seat) -> bool:
    """It has time for its next move, but mustn't save any up by sending files to itself."""
    phase = game.phase
    return phase is not None and phase.actors == (phase.may_take_back,) == (seat.number,)


def extend(game: Game, by: timedelta, now: datetime) -> None:
    """Time that has already gone by is no extension, so a late seat has `by` from now."""
    if (terms := open_step.bank_terms(game)) is None:
        return
    for seat in game.seats:
        bank = seat.bank or Bank(span(terms.start))
        left = bank.runs_out_at - now if bank.runs_out_at else bank.allowed
        run = bank.run and replace(
            bank.run, remind_at=open_step.first_reminder(now + max(left, NO_TIME) + by, now)
        )
        seat.bank = replace(bank, extension=bank.extension + by - min(left, NO_TIME), run=run)
    game.remind_at = next_reminder(game) or game.remind_at


def top_up(game: Game, seat: Seat) -> None:
    """A substitute doesn't pay for the slowness of the player before."""
    if seat.bank and (terms := open_step.bank_terms(game)):
        seat.bank = replace(seat.bank, time=max(seat.bank.time, span(terms.start)))


def require_time_to_take_back(game: Game, seat: Seat, *, is_played: bool) -> None:
    """Or the seat would time out that instant. A move that `is_played` has had its increment."""
    bank, clock = seat.bank, open_step.clock_of(game)
    if bank is None or clock is None or clock.on_timeout == "wait":
        return
    if (bank.time - bank.earned if is_played else bank.allowed) <= NO_TIME:
        raise Conflict("you have no time left in your bank, so this move can't be taken back")


def _first_to_run_out(game: Game) -> datetime | None:
    ends = (seat.bank.runs_out_at for seat in game.seats if seat.bank)
    return min(filter(None, ends), default=None)
