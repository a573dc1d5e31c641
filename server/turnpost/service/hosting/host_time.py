"""The time by which a host who plays may hold up a game without anybody's consent.

A host with no seat has no limit, but their time is counted too, since they may come to play.
"""

from datetime import datetime, timedelta

from turnpost.service.games import open_step
from turnpost.service.games.transaction import Transaction
from turnpost.store.game import Game, Seat

ALLOWANCE = timedelta(days=7)
"""For all of a game's pauses and extensions."""


def is_running(game: Game) -> bool:
    """Whether the game is paused on the host's time. The log calls a host who plays a seat."""
    return game.paused_by == "seat"


def is_counted(game: Game) -> bool:
    return game.paused_by in {"seat", "host"}


def used(game: Game, now: datetime) -> timedelta:
    running = now - game.paused_at if game.paused_at and is_counted(game) else timedelta(0)
    return timedelta(seconds=game.host_seconds) + running


def left(game: Game, now: datetime) -> timedelta:
    return max(timedelta(0), ALLOWANCE - used(game, now))


def note_new_player(game: Game, seat: Seat, now: datetime) -> None:
    """If that is the host, their pause is from now on that of a host who plays."""
    if seat.player_id == game.host_id and game.paused_by == "host":
        game.paused_by, game.review_at = "seat", now


def pause_ends_at(game: Game, now: datetime) -> datetime | None:
    return now + left(game, now) if is_running(game) else None


def charge(game: Game, time: timedelta) -> None:
    game.host_seconds += time.total_seconds()


def resume(tx: Transaction) -> None:
    game, now = tx.game, tx.now
    was_counted, paused_at, deadline = is_counted(game), game.paused_at, game.deadline
    open_step.resume(tx, now)
    if was_counted and paused_at:
        # On a fixed schedule, the shortest pause moves the deadline to the next fixed time.
        charge(game, game.deadline - deadline if game.deadline and deadline else now - paused_at)
