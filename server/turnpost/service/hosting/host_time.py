"""The time by which a host who plays may hold up a game without anybody's consent."""

from datetime import datetime, timedelta

from turnpost.service.games import open_step
from turnpost.store.games import Game

ALLOWANCE = timedelta(days=7)
"""For all of a game's pauses and extensions."""


def is_running(game: Game) -> bool:
    """Whether the game is paused on the host's time. The log calls a host who plays a seat."""
    return game.paused_by == "seat"


def left(game: Game, now: datetime) -> timedelta:
    running = now - game.paused_at if game.paused_at and is_running(game) else timedelta(0)
    return max(timedelta(0), ALLOWANCE - timedelta(seconds=game.host_seconds) - running)


def pause_ends_at(game: Game, now: datetime) -> datetime | None:
    return now + left(game, now) if is_running(game) else None


def charge(game: Game, time: timedelta) -> None:
    game.host_seconds += time.total_seconds()


def resume(game: Game, now: datetime) -> None:
    was_running, paused_at, deadline = is_running(game), game.paused_at, game.deadline
    open_step.resume(game, now)
    if was_running and paused_at:
        # On a fixed schedule, the shortest pause moves the deadline to the next fixed time.
        charge(game, game.deadline - deadline if game.deadline and deadline else now - paused_at)
