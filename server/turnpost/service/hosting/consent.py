"""Who may do an act alone, and whose consent it needs otherwise.

This is the table in docs/hosting-a-game.md. It only decides: it reads and changes nothing.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from turnpost.engine.words import time_in_words
from turnpost.service.common import Caller
from turnpost.service.common.clock import span
from turnpost.service.hosting import host_time
from turnpost.service.hosting.acts import (
    Act,
    Boot,
    Extend,
    Force,
    Pause,
    Replace,
    Resume,
    Rewind,
    SetClock,
    ToBot,
    ToHuman,
)
from turnpost.service.turns.attendance import LONG_SILENCE
from turnpost.store.game import Game, GameStatus, Seat, SeatStatus

NEEDS_CONSENT = "this needs the admin or the other seats' consent; propose it"


@dataclass(frozen=True)
class Voter:
    """A seat that is in play, or one that has surrendered and that the act would bring back."""

    seat: Seat
    agreed: bool
    late: bool
    silence: timedelta
    unanswered: timedelta
    """How long its player has had the proposal."""
    indispensable: bool
    """The rules can neither skip it nor have a bot play it."""

    @property
    def is_person(self) -> bool:
        return self.seat.player_id is not None and self.seat.status != SeatStatus.DECLINED

    @property
    def is_absent(self) -> bool:
        seat = self.seat
        unheld = not (seat.bot or (self.is_person and seat.seated))
        return self.late or seat.misses > 0 or unheld

    @property
    def has_vanished(self) -> bool:
        """Then nobody may hold the game for it, though its player may still come back."""
        return self.is_absent and self.silence >= LONG_SILENCE

    @property
    def is_present(self) -> bool:
        return not (self.is_absent or self.seat.bot or self.unanswered >= LONG_SILENCE)


def why_not_alone(game: Game, caller: Caller, act: Act, now: datetime) -> str | None:
    """None if the caller needs nobody's consent."""
    seat = game.seat_of(caller.player_id)
    if caller.admin or (isinstance(act, ToHuman) and act.about(game) is seat):
        return None
    if why_not := why_not_by_vote(game, act):
        return why_not
    # A host who is out must not be able to hold up those who play on.
    if not caller.hosts(game) or (seat and seat.out):
        return NEEDS_CONSENT
    left = host_time.left(game, now)
    match act:
        case Pause() if seat and not left and game.status == GameStatus.PLAYING:
            return "you have no time left to pause the game with; propose it"
        case Extend() if seat and span(act.by) > left:
            return f"you have {time_in_words(left, 2)} left to extend the game by; propose it"
        case Resume() if game.paused_by in {"admin", "seats"}:
            return "the admin or the seats paused this game; propose to resume it"
        case Pause() | Extend() | Resume():
            return None
        case Replace() if game.status == GameStatus.LOBBY:
            return None
    return NEEDS_CONSENT


def why_not_by_vote(game: Game, act: Act) -> str | None:
    """A competition's other players wait for this game, and have no vote in it."""
    if game.competition_id and isinstance(act, Pause | Extend | SetClock | Rewind):
        return "in a competition, only the admin may pause, extend or rewind, or change the clock"
    return None


def waiting_for(game: Game, act: Act, voters: list[Voter], now: datetime) -> list[Seat]:
    """Those who have yet to agree. With none, the act is carried out."""
    needed = _needed(game, act, voters, now)
    return [one.seat for one in voters if one in needed and one.is_person and not one.agreed]


def _needed(game: Game, act: Act, voters: list[Voter], now: datetime) -> list[Voter]:
    about = next((one for one in voters if one.seat is act.about(game)), None)
    match act:
        case Resume() if game.paused_by != "admin" and _paused_for(game, now) >= LONG_SILENCE:
            return []
        case ToHuman() if about and about.agreed:
            return []
        case ToBot() if about and about.has_vanished:
            return []
        case Boot() if about and about.has_vanished and about.indispensable:
            return []
        case Force() if _waits_only_for_the_vanished(voters):
            return []
        case Force():
            # An earlier miss doesn't count here, or a seat could be skipped again and again.
            return [one for one in voters if (not one.late if one.seat.waiting else one.is_present)]
        case Boot() | Replace() | ToBot() if about and about.is_absent:
            present = [one for one in voters if one.is_present]
            backers = [one for one in voters if one is not about and (one.is_present or one.agreed)]
            sides = {one.seat.team or one.seat.number for one in backers}
            # A player can take a seat back from a bot. The other two are for good.
            too_soon = len(sides) < 2 and about.silence < LONG_SILENCE
            return [*present, about] if too_soon and not isinstance(act, ToBot) else present
    return voters


def _waits_only_for_the_vanished(voters: list[Voter]) -> bool:
    awaited = [one for one in voters if one.seat.waiting]
    return bool(awaited) and all(one.late and one.has_vanished for one in awaited)


def soonest_change(game: Game, voters: list[Voter], now: datetime) -> timedelta:
    """The least time in which, deadlines aside, fewer may be needed."""
    waits = [_paused_for(game, now), *(t for one in voters for t in (one.silence, one.unanswered))]
    return min((LONG_SILENCE - t for t in waits if t < LONG_SILENCE), default=LONG_SILENCE)


def _paused_for(game: Game, now: datetime) -> timedelta:
    return now - (game.paused_at or now)
