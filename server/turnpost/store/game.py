"""A game and its seats, as one value. `games` reads and writes it."""

from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

from pydantic import TypeAdapter

from turnpost.engine.inputs import Input, Leave, Orders, SetUp
from turnpost.engine.journal import PhaseOrResult
from turnpost.engine.phase import GameOver, Phase
from turnpost.engine.seats import SeatInfo
from turnpost.store import tables
from turnpost.store.banks import Bank


class GameStatus(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    PAUSED = "paused"
    FINISHED = "finished"


class SeatStatus(StrEnum):
    OPEN = "open"
    INVITED = "invited"
    DECLINED = "declined"
    JOINED = "joined"
    ELIMINATED = "eliminated"
    SURRENDERED = "surrendered"
    BOOTED = "booted"


MailChoice = Literal["all", "turns", "none"]
Rows = tuple[dict[str, Any], list[dict[str, Any]]]
"""A game's row, and those of its seats."""

NOT_SEATED = {SeatStatus.OPEN, SeatStatus.INVITED, SeatStatus.DECLINED}
OUT = {SeatStatus.ELIMINATED, SeatStatus.SURRENDERED, SeatStatus.BOOTED}


@dataclass
class Seat:
    number: int
    name: str
    team: str | None
    player_id: str | None
    status: str
    bot: bool = False
    vacant: bool = False
    """Any member may take it: it is open, or its player has asked for a substitute."""
    waiting: bool = False
    """The open step waits for its commit."""
    overdue: bool = False
    """Its time ran out, so no step waits for it until the clock starts again."""
    misses: int = 0
    """Deadlines missed in a row."""
    began_at: datetime | None = None
    """When it passed the open step's gate."""
    timing: dict[str, Any] | None = None
    """Its times in the timed step, once that has resolved."""
    mailed_entry: int = -1
    """The last entry whose events it has been mailed."""
    former_players: list[str] | None = None
    """The ids of those who gave it up or lost it during play, oldest first."""
    notice_step: int | None = None
    """Its time starts once its player has been told of this step. None if they know already."""
    extra_seconds: float = 0
    """How far its timeout is past the deadline, since it wasn't told in time."""
    own_extra_seconds: float = 0
    """All the extra time that it has had in this game while only its own mail failed."""
    silent_seconds: float = 0
    """How long it was awaited in the steps that have gone on without it since it last played."""
    awaited_since: datetime | None = None
    """Set while it keeps the game waiting. Pauses and outages move it, like the deadline."""
    move_since: datetime | None = None
    """Like `awaited_since`, but a commit ends it only if the game then waits for another seat."""
    mail: MailChoice = "all"
    """How much of the game's mail its player wants."""
    seen_at: datetime | None = None
    """When its player last played or looked, other than by mail. Kept up only among bots."""
    missed: dict[str, Any] | None = None
    """The `turn` and `entry` that went on without its commit, `how`, and if it was `late`."""
    mailed_terms: int | None = None
    """The notice whose mail told its player the game's terms."""
    stored_bank: str | None = None
    """`bank`, as JSON."""

    @property
    def bank(self) -> Bank | None:
        """None without a time bank, and until its bank first runs."""
        return _read_bank(self.stored_bank) if self.stored_bank else None

    @bank.setter
    def bank(self, bank: Bank | None) -> None:
        self.stored_bank = _BANK.dump_json(bank, exclude_defaults=True).decode() if bank else None

    @property
    def seated(self) -> bool:
        return self.status not in NOT_SEATED

    @property
    def out(self) -> bool:
        return self.status in OUT

    @property
    def has_quit(self) -> bool:
        return self.status in {SeatStatus.SURRENDERED, SeatStatus.BOOTED}

    def forget_absence(self) -> None:
        self.misses, self.silent_seconds, self.awaited_since = 0, 0, None


@dataclass(frozen=True)
class Pending:
    """An input that is recorded, and waits to be played."""

    input: Input
    log_line: dict[str, Any] | None = None
    """Written once the input has been played."""
    after_step: int | None = None
    """A step that had closed already, and is played first unless it is paused or fails."""


@dataclass
class Game:
    id: str
    name: str
    rules: str
    options: str
    """As JSON, secrets included."""
    material_id: str | None
    clock: dict[str, Any] | None
    seed: str
    host_id: str | None
    """None if the admin created it."""
    ref: str | None
    ref_key: str | None
    """`ref` and its creator, which are unique together."""
    created_at: datetime
    private_messages: bool = True
    status: str = GameStatus.LOBBY
    version: int = 0
    """Goes up with every change, so that a copy read without the lock can be trusted under it."""
    step: int = 0
    entry: int | None = None
    """The number of the journal's last entry."""
    standing: str | None = None
    """That entry's phase, as JSON."""
    closed: bool = False
    """The open step takes no more orders, and waits to be resolved."""
    failures: int = 0
    unattended: int = 0
    """Steps in a row in which no person played."""
    clock_started_at: datetime | None = None
    deadline: datetime | None = None
    """With time banks, when the first of those that are running runs out."""
    paused_at: datetime | None = None
    seconds_lost: float = 0
    """How much of the server's lost time the deadlines already allow for."""
    resolve_at: datetime | None = None
    """When a worker may take up `next_input`. While a process is playing it, this is its lease."""
    timeout_at: datetime | None = None
    remind_at: datetime | None = None
    due_at: datetime | None = None
    """When the worker next looks at the clock: the earlier of those two, or a claim's end."""
    finished_at: datetime | None = None
    finish_number: int | None = None
    """Its place in the list of results. A correction moves it to the end."""
    pending_inputs: str | None = None
    """`pending`, as JSON."""
    paused_by: str | None = None
    """As the log names them: admin, host, seat, seats or server."""
    reopened_for: datetime | None = None
    """The time of the last restore after which its step was reopened."""
    host_seconds: float = 0
    """The pauses that have ended, and the extensions, of its host."""
    review_at: datetime | None = None
    """When the worker next looks at its proposals and its host's pause. None if it has neither."""
    rated: bool = False
    public: bool = False
    """Every member may follow it once it has started, and replay it once it is over."""
    correction: dict[str, Any] | None = None
    """The admin's `winners` (seats' numbers), `void` and `reason`. They overrule `result`."""
    competition_id: str | None = None
    seats: list[Seat] = field(default_factory=list)
    stored: Rows | None = field(default=None, repr=False)
    """The rows as they were read."""
    without_webhooks: frozenset[str | None] = frozenset()
    """Its players who had none when it was read, so that a step's result needn't look for any."""

    @property
    def phase(self) -> Phase | None:
        """None in the lobby, and once the game is over."""
        standing = self.standing and _read_standing(self.standing)
        return standing if isinstance(standing, Phase) else None

    @property
    def result(self) -> GameOver | None:
        """As it was played. `service.games.verdicts` has it as it stands after a correction."""
        standing = self.standing and _read_standing(self.standing)
        return standing if isinstance(standing, GameOver) else None

    @property
    def pending(self) -> list[Pending]:
        return _PENDING.validate_json(self.pending_inputs) if self.pending_inputs else []

    @pending.setter
    def pending(self, inputs: list[Pending]) -> None:
        self.pending_inputs = _PENDING.dump_json(inputs).decode() if inputs else None

    @property
    def next_input(self) -> Input | None:
        """What the rules are to play now. A closed step's lists are stored apart."""
        step_is_due = self.closed and self.status == GameStatus.PLAYING
        for first in self.pending[:1]:
            if not (step_is_due and first.after_step == self.step and not self.failures):
                return first.input
        if self.status == GameStatus.LOBBY and all(seat.seated for seat in self.seats):
            return SetUp()
        return Orders(()) if step_is_due else None

    @property
    def clock_is_watched(self) -> bool:
        """Not while an input waits to be played, since that may end the step."""
        return self.status == GameStatus.PLAYING and not (self.closed or self.pending_inputs)

    @property
    def read_version(self) -> int | None:
        return self.stored[0]["version"] if self.stored else None

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def seat_infos(self) -> tuple[SeatInfo, ...]:
        return tuple(SeatInfo(seat.name, seat.team) for seat in self.seats)

    def version_for(self, seat: Seat | None) -> int:
        """Each begin is a change, and another seat's is secret until the step resolves."""
        return self.version - sum(s.began_at is not None for s in self.seats if s is not seat)

    def is_leaving(self, seat: Seat) -> bool:
        """Its surrender or boot is recorded, but not yet played."""
        return any(isinstance(p.input, Leave) and p.input.seat == seat.number for p in self.pending)

    def plays_as(self, seat: Seat) -> str | None:
        roles = self.phase.plays_as if self.phase else ()
        return (roles[seat.number] or None) if roles else None

    def seat_of(self, player_id: str | None) -> Seat | None:
        return next((s for s in self.seats if player_id and s.player_id == player_id), None)

    def rows(self) -> Rows:
        game_row = dict(zip(GAME_FIELDS, _game_values(self), strict=True))
        return game_row, [vars(seat).copy() for seat in self.seats]

    def copy(self) -> "Game":
        game = Game(*_game_values(self))
        game.seats = [Seat(*_seat_values(seat)) for seat in self.seats]
        game.stored, game.without_webhooks = self.stored, self.without_webhooks
        return game

    def set_phase(self, standing: PhaseOrResult) -> None:
        self.standing = _STANDING.dump_json(standing).decode()

    def move_clock(self, by: timedelta) -> None:
        self.deadline = self.deadline and self.deadline + by
        self.timeout_at = self.timeout_at and self.timeout_at + by
        self.remind_at = self.remind_at and self.remind_at + by
        for seat in self.seats:
            seat.awaited_since = seat.awaited_since and seat.awaited_since + by
            seat.move_since = seat.move_since and seat.move_since + by
            seat.bank = seat.bank and seat.bank.moved(by)

    def note_changes(self, now: datetime) -> None:
        """Before it is saved: time those it waits for, and have its proposals looked at again."""
        waits = any(seat.waiting for seat in self.seats)
        for seat in self.seats:
            # A player who was late goes on being silent while a bot stands in.
            is_awaited = seat.waiting or (seat.bot and seat.misses > 0)
            seat.awaited_since = (
                (seat.awaited_since or self.paused_at or now) if is_awaited else None
            )
            if waits:
                seat.move_since = (seat.move_since or seat.awaited_since) if seat.waiting else None
        if self.review_at and self.stored and _for_votes(*self.stored) != _for_votes(*self.rows()):
            self.review_at = min(self.review_at, now)


_STANDING: TypeAdapter[PhaseOrResult] = TypeAdapter(PhaseOrResult)
_PENDING = TypeAdapter(list[Pending])
_BANK = TypeAdapter(Bank)
_read_standing = lru_cache(maxsize=1024)(_STANDING.validate_json)
_read_bank = lru_cache(maxsize=1024)(_BANK.validate_json)

# In the classes' own sequence, since so many values are slow to pass by name.
GAME_FIELDS = [one.name for one in fields(Game) if one.name in tables.games.c]
SEAT_FIELDS = [one.name for one in fields(Seat)]
_game_values, _seat_values = attrgetter(*GAME_FIELDS), attrgetter(*SEAT_FIELDS)


def _for_votes(game: dict[str, Any], seats: list[dict[str, Any]]) -> list[Any]:
    """What bears on a vote. A review changes the version, so nothing secret may cause one."""
    of_seats = ("player_id", "status", "bot", "waiting", "misses")
    of_game = ("entry", "status", "paused_by", "timeout_at", "host_seconds")
    return [game[name] for name in of_game] + [seat[name] for seat in seats for name in of_seats]
