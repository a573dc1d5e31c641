"""The open step: whom it waits for, until when, and when it closes."""

from datetime import datetime, timedelta

from turnpost.engine import Gate, Phase, Problem, Refusal
from turnpost.engine.contract import Rules
from turnpost.service.common.clock import Clock
from turnpost.service.common.errors import Conflict
from turnpost.store.games import Game, GameStatus, Seat

NUDGE_AFTER = timedelta(days=3)
"""When a step with no deadline sends its first reminder."""
MAX_WARNING = timedelta(days=1)
SHORTEST_WARNING = timedelta(minutes=5)


def clock_of(game: Game) -> Clock | None:
    return None if game.clock is None else Clock.model_validate(game.clock)


def check_clock(rules: Rules, clock: Clock | None) -> None:
    if clock and clock.on_timeout == "bot" and not rules.has_bot():
        message = f"{rules.name} has no bot, so on_timeout can't be `bot`"
        raise Refusal(Problem("no_bot", message, field="clock.on_timeout"))
    if clock and clock.skips and not rules.can_skip():
        message = "this game can't go on past a skipped seat, so its clock must wait or boot"
        raise Refusal(Problem("cannot_skip", message, field="clock.on_timeout"))


def start_clock(game: Game, now: datetime) -> None:
    # A paused game's times move on by the length of the pause when it resumes.
    game.clock_started_at = start = game.paused_at or now
    clock = clock_of(game)
    set_deadline(game, clock.deadline(start) if clock else None, start)


def set_deadline(game: Game, deadline: datetime | None, now: datetime) -> None:
    game.deadline = game.timeout_at = deadline
    if deadline is None:
        game.remind_at = now + NUDGE_AFTER
    else:
        warning = min((deadline - now) / 4, MAX_WARNING)
        game.remind_at = deadline - warning if warning >= SHORTEST_WARNING else now + NUDGE_AFTER


def stop_clock(game: Game) -> None:
    game.deadline = game.timeout_at = game.remind_at = game.resolve_at = None


def close_if_ready(game: Game, resolve_at: datetime) -> None:
    """Close the step if it waits for nobody, and for no fixed time."""
    phase = game.phase
    if game.status != GameStatus.PLAYING or phase is None or game.closed:
        return
    scheduled = game.clock is not None and game.clock["schedule"] is not None
    too_early = scheduled and game.timeout_at and phase.actors and not phase.immediate
    if not (too_early or any(seat.waiting for seat in game.seats)):
        close(game, resolve_at)


def close(game: Game, resolve_at: datetime) -> None:
    game.closed, game.resolve_at = True, resolve_at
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
        raise Conflict(f"step {step} isn't open; the game is at step {game.step}")
    if game.closed:
        raise Conflict(f"step {step} has closed, and is being resolved")
    return phase
