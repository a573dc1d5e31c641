"""A seat's time starts once it has been told of its turn, so one that is told late gets more."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from turnpost.service.common import Server
from turnpost.service.games import open_step
from turnpost.store import told
from turnpost.store.database import Deleted, Unavailable
from turnpost.store.game import Game, Seat
from turnpost.store.players import Player

MOST = timedelta(days=7).total_seconds()
"""For one step, and for a whole game where only the seat's own mail fails."""
WORTH_SAYING = 60.0
"""Seconds. Every mail takes a moment to go."""


@dataclass(frozen=True)
class ExtraTime:
    seconds: float = 0
    is_told: bool = True
    is_own: bool = False
    """Only this player's mail has failed."""

    @property
    def is_worth_saying(self) -> bool:
        return self.seconds >= WORTH_SAYING or (self.seconds > 0 and not self.is_told)


def seconds_late(game: Game, seat: Seat, now: datetime) -> float:
    """How far past the deadline a clock would run that started now. With none, the step's age."""
    clock, now = open_step.clock_of(game), game.paused_at or now
    if (bank := seat.bank) and bank.run:
        return bank.run.length(now).total_seconds()
    if clock is None or game.deadline is None:
        return max(0, (now - (game.clock_started_at or now)).total_seconds())
    return max(0, (clock.deadline(now) - game.deadline).total_seconds())


async def of_seat(server: Server, game: Game, seat: Seat, player: Player | None) -> ExtraTime:
    """A seat that hasn't been told has what it would have if it were told now."""
    if seat.notice_step is None or player is None:
        return ExtraTime()
    ways = await told.seconds_late(server.db, game, seat)
    return given(game, seat, player, ways.values(), server.now())


def given(
    game: Game, seat: Seat, player: Player, told_late: Collection[float], now: datetime
) -> ExtraTime:
    """`told_late` has the seconds for each way in which the seat has been told."""
    if not player.gets_mail:
        return ExtraTime()
    alone, started = player.refused_alone_at, game.clock_started_at
    is_own = alone is not None and started is not None and alone >= started
    most = MOST - seat.own_extra_seconds + seat.extra_seconds if is_own else MOST
    seconds = min(MOST, most, seconds_late(game, seat, now), *told_late)
    return ExtraTime(seconds, bool(told_late), is_own)


def give(seat: Seat, extra: ExtraTime) -> None:
    if extra.is_worth_saying or seat.extra_seconds:
        seat.own_extra_seconds += max(0, extra.seconds - seat.extra_seconds) if extra.is_own else 0
        seat.extra_seconds = extra.seconds


async def note_fetch(server: Server, game: Game, seat: Seat) -> None:
    """Its player is looking at the open step."""
    if seat.notice_step and told.Way.FETCHED not in await told.seconds_late(server.db, game, seat):
        # A database that can't be written to is no reason to keep the position from them.
        with suppress(Unavailable, Deleted):
            async with server.db.write() as connection:
                late = seconds_late(game, seat, server.now())
                await told.add(connection, game, seat, told.Way.FETCHED, late)
