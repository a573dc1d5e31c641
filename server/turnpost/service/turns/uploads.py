"""A file that a seat sends. It is stored where nobody sees it, and then committed like a list."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Any

from pydantic import ValidationError

from turnpost.engine import FileOrder, Problem, Refusal, decode, order_parsing
from turnpost.engine.contract import Rules
from turnpost.engine.order_parsing import ParsedOrders
from turnpost.engine.problems import problems_of
from turnpost.service.common import Caller, Conflict, NotFound, Server, TooLarge
from turnpost.service.common.access import my_game, playing_seat
from turnpost.service.games import files, positions, runner, turn_names
from turnpost.service.games.files import CHUNK
from turnpost.service.games.transaction import Transaction, change
from turnpost.service.turns import orders, resolve
from turnpost.service.turns.orders import Checked, Receipt
from turnpost.settings import MEGABYTE
from turnpost.store import game_files, order_lists
from turnpost.store.database import Deleted
from turnpost.store.game import Game, Seat
from turnpost.store.order_lists import StoredList

MAX_TEXT_FILE = 2 * MEGABYTE


async def require_expected(server: Server, caller: Caller, game_id: str, step: int) -> None:
    """Turn an upload down before its bytes are read, unless it could be taken or be a retry."""
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    earlier = await order_lists.of_seat(server.db, game.id, step, seat.number)
    if not (earlier and earlier.committed_at):
        _require_file_step(game, seat, step)


async def upload(
    server: Server,
    caller: Caller,
    game_id: str,
    step: int,
    file: IO[bytes],
    name: str,
    note: str = "",
    lines: Sequence[str] = (),
) -> Receipt:
    """`lines` are further orders, as text. Nothing changes until the whole file is stored."""
    order = await asyncio.to_thread(describe, server, file, name, note)
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    if _takes_text_files(game):
        sent = await orders.submit(server, caller, game, step, await text_of(file, order))
        return sent.model_copy(update={"digest": order.digest})
    earlier = await order_lists.of_seat(server.db, game.id, step, seat.number)
    has_gone = step != game.step or game.closed
    if has_gone and earlier and earlier.committed_at and earlier.digest == order.digest:
        await _require_repeat(server, game, seat, step, earlier, order, lines)
        return orders.receipt(step, earlier)
    _require_file_step(game, seat, step)
    position = await positions.latest(server, game)
    order = await examine(server, position, seat, order, file)
    checked = await check(server, position, seat, order, lines)
    checked = await orders.ask_judge(server, game, checked, file)
    file_id = await stage(server, game, step, checked, file)
    try:
        game, stored = await change(
            server,
            game,
            lambda tx: publish(tx, playing_seat(caller, tx.game), step, file_id, checked),
        )
    finally:
        await game_files.discard(server.db, file_id)
    await resolve.catch_up_briefly(server, game)
    return orders.receipt(step, stored, answer=checked.answer)


async def text_of(file: IO[bytes], order: FileOrder) -> str:
    """Of a file that is sent in place of typed orders."""
    if order.size > MAX_TEXT_FILE:
        raise TooLarge(f"a file of orders as text may have at most {MAX_TEXT_FILE // MEGABYTE} MB")
    file.seek(0)
    return await asyncio.to_thread(lambda: decode(file.read()))


def describe(server: Server, file: IO[bytes], name: str, note: str) -> FileOrder:
    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(CHUNK):
        digest.update(chunk)
    if (size := file.tell()) > server.settings.max_file_mb * MEGABYTE:
        raise TooLarge(f"a save file may have at most {server.settings.max_file_mb} MB")
    if size == 0:
        raise Refusal(Problem("empty_file", "the file is empty"))
    try:
        return FileOrder(digest=digest.hexdigest(), name=name, size=size, note=note)
    except ValidationError as error:
        raise Refusal(*problems_of(error)) from None


async def examine(
    server: Server, position: positions.Position, seat: Seat, order: FileOrder, file: IO[bytes]
) -> FileOrder:
    """With what the rules find in it."""

    def work() -> FileOrder:
        file.seek(0)
        found = position.rules.examine(position.view(seat.number), file)
        return order.model_copy(update={"found": found})

    return await runner.in_place(server, work)


async def check(
    server: Server, position: positions.Position, seat: Seat, order: FileOrder, lines: Sequence[str]
) -> Checked:
    def reader(rules: Rules, view: Any) -> ParsedOrders:
        read = order_parsing.read_lines(rules, view, lines)
        read.problems += [
            Problem("not_an_order", f"an upload can't carry {line!r}") for _, line in read.ignored
        ]
        return replace(read, orders=[order, *read.orders], places=[(0, None), *read.places])

    checked = await orders.check(server, position, seat.number, reader)
    return replace(checked, stored=replace(checked.stored, digest=order.digest))


async def stage(server: Server, game: Game, step: int, checked: Checked, file: IO[bytes]) -> str:
    """Store the bytes where no seat sees them yet. Short transactions leave room for others."""
    order: FileOrder = checked.parsed.orders[0]
    may_repeat = checked.position.rules.may_repeat_file(checked.view, checked.parsed.orders)
    db, seat = server.db, checked.stored.seat
    earlier = None if may_repeat else await game_files.other_step(db, game.id, order.digest, step)
    if earlier:
        turn = await turn_names.of_step(server, game, earlier)
        message = f"this is the very file that was sent in {turn}; did you save your turn?"
        raise Refusal(Problem("repeated_file", message))
    file.seek(0)
    try:
        file_id = await game_files.begin_upload(db, game.id, step, seat, order, server.now())
        for number, data in enumerate(iter(lambda: file.read(CHUNK), b"")):
            async with db.write() as connection:
                await game_files.add_chunk(connection, file_id, number, data)
    except Deleted:
        raise NotFound("the game has been deleted") from None
    return file_id


async def publish(
    tx: Transaction, seat: Seat, step: int, file_id: str, checked: Checked
) -> StoredList:
    stored, is_new = await orders.store(tx, seat, step, checked, commit=True)
    # Otherwise it is a retry that raced the first upload, whose file may be being downloaded.
    if is_new:
        await game_files.publish(await tx.connection(), file_id)
        await files.prune(tx, step)
    return stored


def _takes_text_files(game: Game) -> bool:
    return not (positions.parses_orders(game) or (game.phase and game.phase.takes_file))


def _require_file_step(game: Game, seat: Seat, step: int) -> None:
    orders.require_to_act(game, seat, step)
    if not (game.phase and game.phase.takes_file) and not _takes_text_files(game):
        raise Conflict("this move takes orders, not a file")


async def _require_repeat(
    server: Server,
    game: Game,
    seat: Seat,
    step: int,
    earlier: StoredList,
    order: FileOrder,
    lines: Sequence[str],
) -> None:
    """A retry gets the first receipt again, but a correction must not pass for one."""
    same = FileOrder.model_validate({**earlier.orders[0], "note": order.note})
    again = await check(server, await positions.opening(server, game, step), seat, same, lines)
    if again.stored.orders != earlier.orders:
        raise Conflict("that file has gone already, with other orders or another note")
