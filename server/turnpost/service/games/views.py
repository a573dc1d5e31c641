"""What a seat may read of a game: its view, reports, saves and, at the end, the record."""

import json
from dataclasses import dataclass

from turnpost.engine import Drawing, FileOrder, Gate, codec, journal, saves
from turnpost.engine.codec import Json
from turnpost.engine.record import make_record
from turnpost.engine.reports import report as report_of
from turnpost.service.common import Caller, Conflict, Forbidden, NotFound, Server
from turnpost.service.common.access import my_game, playing_seat
from turnpost.service.games import (
    extra_time,
    jobs,
    onlookers,
    open_step,
    positions,
    presence,
    runner,
    save_names,
)
from turnpost.service.games.positions import Position
from turnpost.store import entries
from turnpost.store.game import Game, GameStatus, Seat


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


async def seat_position(
    server: Server, caller: Caller, game_id: str, step: int | None = None
) -> SeatPosition:
    """`step` is the one that the caller asks about, if not the open one."""
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    await presence.note(server, game, seat)
    if step in (None, game.step):
        await extra_time.note_fetch(server, game, seat)
    open_step.require_begun(game, seat)
    return SeatPosition(game, seat, await positions.latest(server, game))


async def view(server: Server, caller: Caller, game_id: str) -> Json:
    return await runner.in_place(server, (await seat_position(server, caller, game_id)).shown)


async def drawing(server: Server, seen: SeatPosition) -> Drawing | None:
    state, seat = seen.position.entry.state, seen.seat.number
    return await runner.run(server, seen.game, jobs.draw, state, seat, size=len(state))


async def report(server: Server, caller: Caller, game_id: str, step: int) -> list[Json]:
    game = await onlookers.followed_game(server, caller, game_id)
    if game.result and onlookers.is_onlooker(caller, game):
        return await public_report(server, game, step)
    seat = playing_seat(caller, game)
    if game.phase and game.phase.gate is Gate.TIMER:
        open_step.require_begun(game, seat)
    found = await entries.during(server.db, game.id, step, step)
    # An entry stored since the game was read may belong to a step that this seat must begin.
    found = [entry for entry in found if entry.number <= (game.entry or 0)]
    if not found and step == game.step and game.phase:
        raise Conflict(f"that move of turn {game.phase.turn} hasn't been resolved yet")
    if not found:
        raise NotFound("there is no report of that move")
    reader = None if game.status == GameStatus.FINISHED else seat.number
    events = [event for entry in found for event in entry.events]
    if open_step.must_begin(game, seat):
        events = [event for event in events if event.audience is None and event.routine]
    rules = await positions.rules_of(server, game)
    return await runner.in_place(server, report_of, rules, events, reader)


async def public_report(server: Server, game: Game, step: int) -> list[Json]:
    """Only for a game that is over."""
    if not (found := await entries.during(server.db, game.id, step, step)):
        raise NotFound("there is no report of that move")
    rules = await positions.rules_of(server, game)
    return await runner.in_place(server, onlookers.events, rules, found)


async def save(server: Server, caller: Caller, game_id: str, step: int) -> SaveFile | FileOrder:
    """A `FileOrder` stands for a stored file, which `files.download` streams."""
    seen = await seat_position(server, caller, game_id, step)
    game, then = seen.game, await positions.opening(server, seen.game, step)
    if not then.rules.passes_files:
        return await save_of(server, game, seen.seat, then)
    if file := await file_of(server, then, seen.seat):
        return file
    raise NotFound(f"that move of turn {then.entry.phase.turn} has no file for you")


async def file_of(server: Server, then: Position, seat: Seat) -> FileOrder | None:
    return await runner.in_place(server, lambda: then.rules.file(then.state, seat.number))


async def save_of(server: Server, game: Game, seat: Seat, then: Position) -> SaveFile:
    opening = then.entry
    since = await entries.during(server.db, game.id, opening.acted[seat.number], opening.step)
    events = [event for entry in since for event in entry.events]

    def write() -> bytes:
        seed_hash = journal.seed_hash(game.seed)
        made = saves.make_save(then.rules, game.id, seed_hash, opening, events, seat.number)
        return json.dumps(made, ensure_ascii=False, separators=(",", ":")).encode()

    name = await save_names.of(server, game, seat, opening)
    return SaveFile(name, await runner.in_place(server, write))


async def record(server: Server, caller: Caller, game_id: str) -> Json:
    game = await onlookers.followed_game(server, caller, game_id)
    if game.status != GameStatus.FINISHED or game.entry is None:
        raise Conflict("the record is given out once a game has been played to its end")
    rules, played = await positions.rules_of(server, game), await entries.whole(server.db, game.id)
    if onlookers.is_onlooker(caller, game) and onlookers.has_notes(played):
        raise Forbidden("this record holds the notes that went with files, so it is for the seats")
    return await runner.in_place(server, make_record, rules, game.id, game.seed, played)
