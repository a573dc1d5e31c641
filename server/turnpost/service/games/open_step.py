"""The open step: whom it waits for, until when, and when it closes."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from turnpost.engine import Gate, Phase, Problem, Refusal
from turnpost.engine.contract import Rules
from turnpost.engine.inputs import Leave
from turnpost.service.common import Conflict
from turnpost.service.common.clock import Clock, TimeBank
from turnpost.store import standstills
from turnpost.store.game import Game, GameStatus, Seat
from turnpost.store.game_writer import GameWriter

NUDGE_AFTER = timedelta(days=3)
"""When a step with no deadline sends its first reminder."""
MAX_WARNING = timedelta(days=1)
SHORTEST_WARNING = timedelta(minutes=5)


def clock_of(game: Game) -> Clock | None:
    return None if game.clock is None else Clock.model_validate(game.clock)


def bank_terms(game: Game) -> TimeBank | None:
    terms = game.clock and game.clock.get("bank")
    return TimeBank.model_validate(terms) if terms else None


def check_clock(rules: Rules, clock: Clock | None) -> None:
    if clock and clock.on_timeout == "bot" and not rules.has_bot():
        message = f"{rules.name} has no bot, so none can play for a late seat"
        raise Refusal(Problem("no_bot", message, field="clock.on_timeout"))
    if clock and clock.skips and not rules.can_skip():
        message = "this game can't go on past a skipped seat, so its clock must wait or boot"
        raise Refusal(Problem("cannot_skip", message, field="clock.on_timeout"))


def require_boot(clock: Clock | None) -> Clock:
    """For a competition, which must be able to go on without anybody."""
    if clock is None or not clock.boots_at:
        message = "a competition's clock must boot a silent player, at once or after some misses"
    elif clock.on_timeout == "bot":
        message = "no bot may play for a late seat in a competition"
    else:
        return clock
    raise Refusal(Problem("bad_clock", message, field="clock.on_timeout"))


def start_clock(game: Game, now: datetime, seats: Iterable[Seat]) -> None:
    """A deadline is everybody's. With banks, only `seats` get back what they have used."""
    # A paused game's times move on by the length of the pause when it resumes.
    game.clock_started_at = start = game.paused_at or now
    for seat in game.seats:
        seat.move_since = None
    for seat in seats:
        seat.bank = seat.bank and replace(seat.bank, used=None, run=None)
    clock = clock_of(game)
    set_deadline(game, clock.deadline(start) if clock else None, start)


def set_deadline(game: Game, deadline: datetime | None, now: datetime) -> None:
    game.deadline = game.timeout_at = deadline
    game.remind_at = first_reminder(deadline, now) if deadline else now + NUDGE_AFTER


def first_reminder(deadline: datetime, now: datetime) -> datetime:
    warning = min((deadline - now) / 4, MAX_WARNING)
    return deadline - warning if warning >= SHORTEST_WARNING else now + NUDGE_AFTER


def time_for(game: Game, seat: Seat) -> tuple[datetime, datetime | None]:
    """When the seat's clock started, and its deadline before any extra time or absence."""
    if (bank := seat.bank) and bank.run:
        return bank.run.started_at, bank.runs_out_at
    assert game.clock_started_at is not None
    return game.clock_started_at, game.deadline


def stop_clock(game: Game) -> None:
    game.deadline = game.timeout_at = game.remind_at = None


def resume(writer: GameWriter, now: datetime) -> None:
    """With the time that was left."""
    game = writer.game
    if game.paused_at:
        game.move_clock(now - game.paused_at)
        standstills.add_pause(writer, game.paused_at, max(game.paused_at, now))
    game.status, game.paused_at, game.paused_by = GameStatus.PLAYING, None, None
    clock = clock_of(game)
    if clock and clock.schedule and game.timeout_at and game.deadline:
        set_deadline(game, clock.schedule.first_from(game.deadline), now)
    close_if_ready(game)


def close_if_ready(game: Game) -> None:
    """Close the step if it waits for nobody, and for no fixed time."""
    phase = game.phase
    if game.status != GameStatus.PLAYING or phase is None or game.closed:
        return
    scheduled = game.clock is not None and game.clock["schedule"] is not None
    # A timeout past the deadline is one seat's extra time, for which nobody else need wait.
    before_its_time = game.timeout_at and game.deadline and game.timeout_at <= game.deadline
    too_early = scheduled and before_its_time and phase.actors and not phase.immediate
    if not (too_early or any(seat.waiting for seat in game.seats)):
        close(game)


def close(game: Game) -> None:
    game.closed = True
    for seat in game.seats:
        seat.waiting = False


def must_begin(game: Game, seat: Seat) -> bool:
    phase = game.phase
    if phase is None or phase.gate is Gate.NONE or seat.number not in phase.actors:
        return False
    return seat.began_at is None


def require_begun(game: Game, seat: Seat) -> None:
    if must_begin(game, seat):
        raise Conflict("you have to begin first: the position is hidden until you do")


def require_under_way(game: Game) -> Phase:
    if game.phase is None:
        in_lobby = game.status == GameStatus.LOBBY
        raise Conflict("the game hasn't started" if in_lobby else "the game is over")
    return game.phase


def require_open(game: Game, step: int) -> Phase:
    phase = require_under_way(game)
    if step != game.step:
        raise Conflict(f"that move isn't open; the game is in turn {phase.turn} now")
    # A seat's leaving may keep the step open. Any other input ends it.
    if game.closed or any(not isinstance(one.input, Leave) for one in game.pending):
        raise Conflict("that move has closed, and is being resolved")
    return phase
