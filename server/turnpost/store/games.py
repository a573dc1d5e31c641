"""A game and its seats, loaded as one value and saved by what changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal

from pydantic import TypeAdapter
from sqlalchemy import (
    Column,
    Select,
    bindparam,
    case,
    delete,
    exists,
    insert,
    literal_column,
    select,
    update,
)

from turnpost.engine import registry
from turnpost.engine.inputs import Input, Leave, Orders, SetUp
from turnpost.engine.journal import PhaseOrResult
from turnpost.engine.phase import GameOver, Phase
from turnpost.engine.seats import SeatInfo
from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.banks import Bank
from turnpost.store.database import Connection, Database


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
    stored: tuple[dict[str, Any], list[dict[str, Any]]] | None = field(default=None, repr=False)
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
        if self.review_at and self.stored and _for_votes(*self.stored) != _for_votes(*_rows(self)):
            self.review_at = min(self.review_at, now)


_STANDING: TypeAdapter[PhaseOrResult] = TypeAdapter(PhaseOrResult)
_PENDING = TypeAdapter(list[Pending])
_BANK = TypeAdapter(Bank)
_read_standing = lru_cache(maxsize=1024)(_STANDING.validate_json)
_read_bank = lru_cache(maxsize=1024)(_BANK.validate_json)

_games, _seats = tables.games.c, tables.seats.c
# In the classes' own sequence, since so many values are slow to pass by name.
_GAME_FIELDS = [one.name for one in fields(Game) if one.name in _games]
_SEAT_FIELDS = [one.name for one in fields(Seat)]
_game_values, _seat_values = attrgetter(*_GAME_FIELDS), attrgetter(*_SEAT_FIELDS)
_SERVER_LOST = select(tables.server.c.seconds_lost).scalar_subquery()
_HAS_WEBHOOK = exists().where(tables.webhooks.c.player_id == _seats.player_id)

# A game is a row for each seat, and only the first row brings what is long.
_IS_FIRST = _seats.number == literal_column("0")
_ONCE = {name: case((_IS_FIRST, _games[name])) for name in ("options", "clock", "standing")}
COLUMNS = (
    *(_ONCE.get(name, _games[name]) for name in _GAME_FIELDS),
    *(_seats[name] for name in _SEAT_FIELDS),
    _SERVER_LOST,
    _HAS_WEBHOOK,
)
"""What `assemble` takes."""
_SELECT = select(*COLUMNS).join_from(tables.games, tables.seats)
_LOAD = _SELECT.where(_games.id == bindparam("game")).order_by(_seats.number)
_GET = Prepared(_LOAD)
_PERSON_IN_PLAY = ~_seats.bot & _seats.status.not_in(OUT)
_HAS_PEOPLE = exists().where(_seats.game_id == _games.id, _PERSON_IN_PLAY).correlate(tables.games)
_UPDATE_GAME = update(tables.games).where(_games.id == bindparam("game"))
_OF_GAME = _seats.game_id == bindparam("game")
_UPDATE_SEAT = update(tables.seats).where(_OF_GAME, _seats.number == bindparam("seat"))
_MARK_MAILED = {
    column.name: update(tables.seats)
    .where(_OF_GAME, _seats.player_id == bindparam("player"))
    .where(column.is_(None) | (column < bindparam("last")))
    .values({column: bindparam("last")})
    for column in (_seats.mailed_entry, _seats.mailed_terms)
}
_NAMES_FOR = Prepared(
    select(_games.id, _games.name).join(tables.seats).where(_seats.player_id == bindparam("player"))
)
_DELETE_SEATS = delete(tables.seats).where(_OF_GAME, _seats.number >= bindparam("kept"))


async def load(connection: Connection, game_id: str) -> Game | None:
    rows = (await connection.execute(_LOAD, {"game": game_id})).all()
    return assemble(rows) if rows else None


async def get(db: Database, game_id: str) -> Game | None:
    """Like `load`, for a caller that needs no connection."""
    rows = await db.fetch(_GET, game=game_id)
    return assemble(rows) if rows else None


async def get_many(db: Database, game_ids: Sequence[str]) -> list[Game]:
    rows = await db.rows(_SELECT.where(_games.id.in_(game_ids)).order_by(_games.id, _seats.number))
    found = {key: assemble(list(group)) for key, group in groupby(rows, lambda row: row[0])}
    return [found[game_id] for game_id in game_ids if game_id in found]


async def past_deadline(db: Database, now: datetime) -> tuple[list[str], list[str]]:
    """Running games: those where every seat's time is up, and those where some may have more."""
    lost = _SERVER_LOST - _games.seconds_lost
    query = select(_games.id, _games.deadline, _games.timeout_at, lost.label("lost")).where(
        _games.status == GameStatus.PLAYING, ~_games.closed, _games.deadline < now
    )
    # A stored deadline doesn't yet allow for the time lost since its game was last saved.
    late = [row for row in await db.rows(query) if (now - row.deadline).total_seconds() > row.lost]
    return [r.id for r in late if not r.timeout_at], [r.id for r in late if r.timeout_at]


async def names_for(db: Database, player_id: str | None) -> list[tuple[str, str]]:
    """The id and name of each game in which the player has a seat."""
    return [(row[0], row[1]) for row in await db.fetch(_NAMES_FOR, player=player_id)]


async def save(connection: Connection, game: Game) -> None:
    if game.stored is None:
        game.stored = game_row, seats = _rows(game)
        await connection.execute(insert(tables.games), game_row)
        await connection.execute(insert(tables.seats), [{**r, "game_id": game.id} for r in seats])
    if len(game.seats) < len(game.stored[1]):
        await connection.execute(_DELETE_SEATS, {"game": game.id, "kept": len(game.seats)})
    changed, seats = take_changes(game)
    if changed:
        await connection.execute(_UPDATE_GAME, {"game": game.id, **changed})
    if seats:
        rows = [{"game": game.id, "seat": row.pop("number"), **row} for row in seats]
        await connection.execute(_UPDATE_SEAT, rows)


def take_changes(game: Game) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What there is to write of the game and of its seats. From here on it counts as stored."""
    assert game.stored is not None
    due = [at for at in (game.timeout_at, game.remind_at) if at]
    game.due_at = min(due) if due and game.clock_is_watched else None
    (old, old_seats), (new, new_seats) = game.stored, _rows(game)
    if (new, new_seats) == game.stored:
        return {}, []
    game.version = new["version"] = game.version + 1
    game.stored = new, new_seats
    seats = [(was, row) for was, row in zip(old_seats, new_seats, strict=False) if row != was]
    # The same columns for every seat make it one statement.
    columns = sorted({"number"}.union(*(_changes(was, row) for was, row in seats)))
    return _changes(old, new), [{name: row[name] for name in columns} for _, row in seats]


def _first_due(column: Column[Any]) -> Select[Any]:
    playable = _games.rules.in_(bindparam("installed", expanding=True))
    # Unsorted, a plan for any `now` expects to meet such a game soon, and reads the whole table.
    return select(_games.id).where(column <= bindparam("now"), playable).order_by(column).limit(1)


# A clock's claim is part of the game, so that the next save replaces it. A lease outlasts saves.
_QUEUES = {
    "clocks": (_first_due(_games.due_at), "due_at", 1),
    "reviews": (_first_due(_games.review_at), "review_at", 0),
    "people": (_first_due(_games.resolve_at).where(_HAS_PEOPLE), "resolve_at", 0),
    "bots": (_first_due(_games.resolve_at).where(~_HAS_PEOPLE), "resolve_at", 0),
}


async def claim(db: Database, queue: str, now: datetime, until: datetime) -> Game | None:
    """A game whose clock or review is due, or with an input that people or only bots wait for.

    No other worker is given it before `until`.
    """
    (first, column, versions), values = _QUEUES[queue], {"now": now, "installed": registry.names()}
    # An idle worker looks without taking SQLite's one write lock.
    if await db.value(first, **values) is None:
        return None
    unclaimed = first.with_for_update(skip_locked=True, key_share=True, of=tables.games)
    taken = update(tables.games).where(_games.id == unclaimed.correlate(None).scalar_subquery())
    taken = taken.values({column: until, "version": _games.version + versions})
    async with db.write() as connection:
        game_id = await connection.scalar(taken.returning(_games.id), values)
        return await load(connection, game_id) if game_id else None


async def seconds_lost(connection: Connection) -> float:
    """What a new game starts with, so that no earlier outage moves its deadlines."""
    return await connection.scalar(select(_SERVER_LOST)) or 0


async def mark_seen(db: Database, game: Game, seat: Seat, now: datetime) -> None:
    """This is no change of the game, so its version stays."""
    await db.execute(_UPDATE_SEAT, {"game": game.id, "seat": seat.number, "seen_at": now})


async def mark_mailed(
    connection: Connection, game_id: str | None, player_id: str | None, column: str, last: int
) -> None:
    """Moves the seat's `mailed_entry` or `mailed_terms` on, and never back."""
    seat = {"game": game_id, "player": player_id, "last": last}
    await connection.execute(_MARK_MAILED[column], seat)


async def renew_lease(connection: Connection, game: Game, until: datetime) -> None:
    same = _games.entry.is_not_distinct_from(game.entry), _games.resolve_at.is_not(None)
    await connection.execute(_UPDATE_GAME.where(*same), {"game": game.id, "resolve_at": until})


def assemble(rows: Sequence[Sequence[Any]]) -> Game:
    """From its seats' rows, in sequence. Columns after `COLUMNS` are the caller's own."""
    split, end = len(_GAME_FIELDS), len(COLUMNS) - 2
    game = Game(*rows[0][:split])
    game.seats = [Seat(*row[split:end]) for row in rows]
    game.stored = _rows(game)
    game.without_webhooks = frozenset(
        [seat.player_id for seat, row in zip(game.seats, rows, strict=True) if not row[end + 1]]
    )
    # An outage moves every deadline, but writes to no game: each catches up as it is read.
    lost = rows[0][end]
    if game.status == GameStatus.PLAYING and lost > game.seconds_lost:
        game.move_clock(timedelta(seconds=lost - game.seconds_lost))
    game.seconds_lost = lost
    return game


def _rows(game: Game) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    game_row = dict(zip(_GAME_FIELDS, _game_values(game), strict=True))
    return game_row, [vars(seat).copy() for seat in game.seats]


def _for_votes(game: dict[str, Any], seats: list[dict[str, Any]]) -> list[Any]:
    """What bears on a vote. A review changes the version, so nothing secret may cause one."""
    of_seats = ("player_id", "status", "bot", "waiting", "misses")
    of_game = ("entry", "status", "paused_by", "timeout_at", "host_seconds")
    return [game[name] for name in of_game] + [seat[name] for seat in seats for name in of_seats]


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in new.items() if value != old[name]}
