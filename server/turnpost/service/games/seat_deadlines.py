"""Each seat's own deadline: the game's or its bank's, put off by late mail or an absence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from turnpost.service.common import Server
from turnpost.service.common.clock import QuietHours, after_vacations, outside
from turnpost.service.games import extra_time, open_step
from turnpost.store import absences, games, players, standstills
from turnpost.store.absences import Absences
from turnpost.store.game import Game, GameStatus, Seat

BATCH = 500

Cause = Literal["late_mail", "vacation", "quiet_hours"]


@dataclass(frozen=True)
class Deadline:
    at: datetime
    put_off_by: tuple[Cause, ...] = ()


async def of_seat(server: Server, game: Game, seat: Seat) -> Deadline | None:
    """When its time runs out, or None without a clock. While paused, compare with `paused_at`."""
    if game.deadline is None:
        return None
    extra = await extra_time_of(server, game, seat)
    return await with_extra_time(server, game, seat, extra.seconds * extra.is_worth_saying)


async def with_extra_time(server: Server, game: Game, seat: Seat, seconds: float) -> Deadline:
    return _put_off(game, seat, seconds, await absences_of(server, game, seat))


async def as_shown(
    server: Server, found: Sequence[Game], reader_id: str | None = None
) -> dict[str, dict[int, Deadline]]:
    """By game and seat, for the seats that running clocks wait for.

    Another seat's extra time counts only once the log has told of it. Until then it would give
    away when that player first looked at the step, which a timed step keeps secret.
    """
    running = [game for game in found if game.deadline and game.status == GameStatus.PLAYING]
    awaited = [(game, seat) for game in running for seat in game.seats if seat.waiting]
    shown: dict[str, dict[int, Deadline]] = {game.id: {} for game in found}
    for (game, seat), away in zip(awaited, await _absences(server, awaited), strict=True):
        seconds = seat.extra_seconds
        if seat is game.seat_of(reader_id):
            extra = await extra_time_of(server, game, seat)
            # That of a seat which has yet to be told grows by the second.
            seconds = extra.seconds if extra.is_told and extra.is_worth_saying else seconds
        shown[game.id][seat.number] = _put_off(game, seat, seconds, away)
    return shown


async def overdue_games(server: Server) -> list[str]:
    """The ids of those that wait for a seat whose own deadline has passed."""
    now = server.now()
    overdue, unsure = await games.past_deadline(server.db, now)
    for start in range(0, len(unsure), BATCH):
        shown = await as_shown(
            server, await games.get_many(server.db, unsure[start : start + BATCH])
        )
        overdue += [id for id, seats in shown.items() if any(d.at < now for d in seats.values())]
    return overdue


async def extra_time_of(server: Server, game: Game, seat: Seat) -> extra_time.ExtraTime:
    if seat.notice_step is None:
        return extra_time.ExtraTime()
    player = await players.get(server.db, seat.player_id)
    return await extra_time.of_seat(server, game, seat, player)


async def absences_of(server: Server, game: Game, seat: Seat) -> Absences:
    """A vacation can't stop a clock that stands still, so pauses and outages are cut out of it."""
    return (await _absences(server, [(game, seat)]))[0]


async def _absences(server: Server, seats: Sequence[tuple[Game, Seat]]) -> list[Absences]:
    of_players = await absences.of_players(server.db, {seat.player_id for _, seat in seats})
    found = [(game, of_players.get(seat.player_id or "", Absences())) for game, seat in seats]
    starts = [at for game, away in found for at, end in away.vacations if end > game.created_at]
    if not starts:
        return [away for _, away in found]
    still = await standstills.of_games(server.db, {game.id for game, _ in found}, min(starts))
    return [replace(one, vacations=outside(one.vacations, still[game.id])) for game, one in found]


def _put_off(game: Game, seat: Seat, extra_seconds: float, away: Absences) -> Deadline:
    started, deadline = open_step.time_for(game, seat)
    assert deadline is not None
    plain = _after_absences(game, started, deadline, away)
    if not extra_seconds:
        return plain
    extra = timedelta(seconds=extra_seconds)
    longer = _after_absences(game, started + extra, deadline + extra, away)
    # Extra time that carries a deadline past the quiet hours must not leave the seat with less.
    if plain.at >= longer.at:
        return plain
    if extra_seconds < extra_time.WORTH_SAYING:
        return longer
    return Deadline(longer.at, ("late_mail", *longer.put_off_by))


def _after_absences(game: Game, started: datetime, at: datetime, away: Absences) -> Deadline:
    clock = open_step.clock_of(game)
    assert clock is not None
    if clock.schedule:
        return Deadline(at)
    back = awake = after_vacations(started, at, away.vacations if clock.vacations else ())
    if away.quiet_hours:
        awake = QuietHours.model_validate(away.quiet_hours).put_off(back, away.time_zone)
    causes: dict[Cause, bool] = {"vacation": back > at, "quiet_hours": awake > back}
    return Deadline(awake, tuple(cause for cause, applies in causes.items() if applies))
