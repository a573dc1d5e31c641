"""What a seat may read of a game: its view, reports, saves and, at the end, the record."""

import asyncio
import json
import re
from dataclasses import dataclass

from turnpost.engine import FileOrder, Gate, codec, journal, saves
from turnpost.engine.codec import Json
from turnpost.engine.inputs import Orders
from turnpost.engine.record import make_record
from turnpost.engine.reports import report as report_of
from turnpost.service.common.access import Caller, playing_seat, visible
from turnpost.service.common.errors import Conflict, NotFound
from turnpost.service.common.server import Server
from turnpost.service.games import open_step, positions
from turnpost.service.games.positions import Position
from turnpost.store import entries, games, order_lists
from turnpost.store.database import Connection
from turnpost.store.games import Game, GameStatus, Seat

MAX_NEWS_STEPS = 50


@dataclass(frozen=True)
class SaveFile:
    name: str
    data: bytes


@dataclass(frozen=True)
class SeatPosition:
    """A seat that may look, and the position now."""

    game: Game
    seat: Seat
    position: Position

    def shown(self) -> Json:
        return codec.show_view(self.position.rules, self.position.view(self.seat.number))


async def sight(server: Server, caller: Caller, game_id: str) -> SeatPosition:
    async with server.db.read() as connection:
        game, seat = await _looking(connection, caller, game_id)
        return SeatPosition(game, seat, await positions.position_of(server, connection, game))


async def view(server: Server, caller: Caller, game_id: str) -> Json:
    return await asyncio.to_thread((await sight(server, caller, game_id)).shown)


async def report(server: Server, caller: Caller, game_id: str, step: int) -> list[Json]:
    async with server.db.read() as connection:
        game = visible(caller, await games.load(connection, game_id))
        seat = playing_seat(caller, game)
        if game.phase and game.phase.gate is Gate.TIMER:
            open_step.require_begun(game, seat)
        rules = await positions.rules_of(server, connection, game)
        found = await entries.during(connection, game.id, step, step)
    # An entry stored since the game was read may belong to a step that this seat must begin.
    found = [entry for entry in found if entry.number <= (game.entry or 0)]
    if not found and step == game.step and game.phase:
        raise Conflict(f"step {step} hasn't been resolved yet")
    if not found:
        raise NotFound(f"there is no report of step {step}")
    reader = None if game.status == GameStatus.FINISHED else seat.number
    events = [event for entry in found for event in entry.events]
    if open_step.must_begin(game, seat):
        events = [event for event in events if event.audience is None and event.routine]
    return report_of(rules, events, reader)


async def save(server: Server, caller: Caller, game_id: str, step: int) -> SaveFile | FileOrder:
    """A `FileOrder` stands for an uploaded file, which `files.download` streams."""
    async with server.db.read() as connection:
        game, seat = await _looking(connection, caller, game_id)
        then = await opening_of(server, connection, game, step)
        if not then.rules.passes_files:
            return await save_of(connection, game, seat, then)
        file = then.rules.file(then.state, seat.number)
        if file is None and game.status == GameStatus.FINISHED:
            anyones = (then.rules.file(then.state, other.number) for other in game.seats)
            file = next(filter(None, anyones), None)
    if file is None:
        raise NotFound(f"step {step} has no file for you")
    return file


async def opening_of(server: Server, connection: Connection, game: Game, step: int) -> Position:
    latest = await positions.position_of(server, connection, game)
    if latest.entry.opens == step:
        return latest
    opening = await entries.opening(connection, game.id, step) if step <= game.step else None
    if opening is None:
        raise NotFound(f"this game has had no step {step}")
    return Position(latest.rules, opening)


async def save_of(connection: Connection, game: Game, seat: Seat, then: Position) -> SaveFile:
    opening = then.entry
    since = await entries.during(connection, game.id, opening.acted[seat.number], opening.step)
    events = [event for entry in since for event in entry.events]
    cause = await order_lists.of_step(connection, game.id, opening.step)
    played = cause.values() if isinstance(opening.input, Orders) else ()
    chosen = [one.save_as for one in played if one.committed_at and one.save_as]

    def write() -> bytes:
        seed_hash = journal.seed_hash(game.seed)
        made = saves.make_save(then.rules, game.id, seed_hash, opening, events, seat.number)
        return json.dumps(made, ensure_ascii=False, separators=(",", ":")).encode()

    default = f"{_slug(game.name)}-{_slug(seat.name)}-turn-{opening.phase.turn}.json"
    return SaveFile(chosen[0] if chosen else default, await asyncio.to_thread(write))


async def record(server: Server, caller: Caller, game_id: str) -> Json:
    async with server.db.read() as connection:
        game = visible(caller, await games.load(connection, game_id))
        if game.status != GameStatus.FINISHED or game.entry is None:
            raise Conflict("the record is given out once a game has been played to its end")
        rules = await positions.rules_of(server, connection, game)
        journal_entries = await entries.whole(connection, game.id)
    return await asyncio.to_thread(make_record, rules, game.id, game.seed, journal_entries)


async def _looking(connection: Connection, caller: Caller, game_id: str) -> tuple[Game, Seat]:
    game = visible(caller, await games.load(connection, game_id))
    seat = playing_seat(caller, game)
    open_step.require_begun(game, seat)
    return game, seat


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-")[:40] or "game"


async def since_last_move(server: Server, sight: SeatPosition) -> list[str]:
    """What happened, as sentences, from the step in which the seat last acted."""
    latest, seat = sight.position.entry, sight.seat.number
    first = max(latest.acted[seat], latest.step - MAX_NEWS_STEPS)
    async with server.db.read() as connection:
        found = await entries.during(connection, sight.game.id, first, latest.step)
    events = [event for entry in found if entry.number <= latest.number for event in entry.events]
    return [event["text"] for event in report_of(sight.position.rules, events, seat, routine=False)]
