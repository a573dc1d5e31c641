"""Uploaded save files. They go in and out in chunks, so memory doesn't grow with their size."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import IO, Any

from pydantic import ValidationError
from sqlalchemy import delete, insert, select, update

from turnpost.engine import FileOrder, Problem, Refusal, order_parsing
from turnpost.engine.contract import Rules
from turnpost.engine.order_parsing import ParsedOrders
from turnpost.engine.problems import problems_of
from turnpost.service.common.access import Caller, my_game, playing_seat, visible
from turnpost.service.common.errors import Conflict, NotFound, TooLarge
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.common.server import Server
from turnpost.service.games import audit_log, positions
from turnpost.service.games.transaction import Transaction, locked
from turnpost.service.turns import orders, resolve
from turnpost.service.turns.orders import Checked, Receipt
from turnpost.settings import MEGABYTE
from turnpost.store import keys, order_lists, tables
from turnpost.store.database import Connection
from turnpost.store.games import Game, Seat

CHUNK = MEGABYTE // 2
ABANDONED_AFTER = timedelta(hours=6)

_files, _chunks = tables.files.c, tables.file_chunks.c
_KEPT = _files.state.in_(["published", "rewound"])


class FileSummary(ResponseModel):
    step: int
    """The step in which it was uploaded."""
    seat: str
    name: str
    size: int
    state: str
    """published, rewound, or pruned once its bytes are no longer kept."""
    downloads: int
    created_at: datetime


def refuse_oversize(server: Server, size: int) -> None:
    if size > server.settings.max_file_mb * MEGABYTE:
        raise TooLarge(f"a save file may have at most {server.settings.max_file_mb} MB")


async def require_expected(server: Server, caller: Caller, game_id: str, step: int) -> None:
    """Turn an upload down before its bytes are read, unless it could be taken or be a retry."""
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    async with server.db.read() as connection:
        earlier = await order_lists.of_seat(connection, game.id, step, seat.number)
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
    async with server.db.read() as connection:
        earlier = await order_lists.of_seat(connection, game.id, step, seat.number)
        if earlier and earlier.committed_at and earlier.digest == order.digest:
            return orders.receipt(step, earlier)
        _require_file_step(game, seat, step)
        position = await positions.position_of(server, connection, game)
    checked = await check(position, seat, order, lines)
    file_id = await stage(server, game, seat, step, order, file)
    try:
        async with locked(server, game) as tx:
            stored = await publish(tx, playing_seat(caller, tx.game), step, file_id, checked)
    finally:
        await discard(server, file_id)
    await resolve.resolve_soon(server, tx.game)
    return orders.receipt(step, stored)


def describe(server: Server, file: IO[bytes], name: str, note: str) -> FileOrder:
    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(CHUNK):
        digest.update(chunk)
    refuse_oversize(server, size := file.tell())
    if size == 0:
        raise Refusal(Problem("empty_file", "the file is empty"))
    try:
        return FileOrder(digest=digest.hexdigest(), name=name, size=size, note=note)
    except ValidationError as error:
        raise Refusal(*problems_of(error)) from None


async def check(
    position: positions.Position,
    seat: Seat,
    order: FileOrder,
    lines: Sequence[str],
) -> Checked:
    def reader(rules: Rules, view: Any) -> ParsedOrders:
        read = order_parsing.read_lines(rules, view, lines)
        read.problems += [
            Problem("not_an_order", f"an upload can't carry {line!r}") for _, line in read.ignored
        ]
        return replace(read, orders=[order, *read.orders], places=[(0, None), *read.places])

    checked = await orders.check(position, seat.number, reader)
    return replace(checked, stored=replace(checked.stored, digest=order.digest))


async def stage(
    server: Server, game: Game, seat: Seat, step: int, order: FileOrder, file: IO[bytes]
) -> str:
    """Store the bytes where no seat sees them yet. Short transactions leave room for others."""
    file_id = keys.new_id()
    row = {"id": file_id, "game_id": game.id, "step": step, "seat": seat.number, "downloads": 0}
    row |= order.model_dump(include={"name", "digest", "size"})
    async with server.db.write() as connection:
        await _refuse_repeat(connection, game, step, order.digest)
        await connection.execute(
            insert(tables.files).values(state="uploading", created_at=server.now(), **row)
        )
    file.seek(0)
    for number, data in enumerate(iter(lambda: file.read(CHUNK), b"")):
        async with server.db.write() as connection:
            await connection.execute(
                insert(tables.file_chunks), {"file_id": file_id, "number": number, "data": data}
            )
    return file_id


async def publish(
    tx: Transaction, seat: Seat, step: int, file_id: str, checked: Checked
) -> order_lists.StoredList:
    earlier = await order_lists.of_seat(tx.connection, tx.game.id, step, seat.number)
    stored = await orders.store(tx, seat, step, checked, commit=True)
    if stored == earlier:
        return stored  # A retry that raced the first upload, whose file may be being downloaded.
    # Where a step waits, as when paused, a second upload takes the place of the first.
    replaced = _files.game_id == tx.game.id, _files.step == step, _files.state == "published"
    await tx.connection.execute(delete(tables.files).where(*replaced))
    await tx.connection.execute(
        update(tables.files).where(_files.id == file_id).values(state="published")
    )
    await _prune(tx)
    return stored


async def discard(server: Server, file_id: str) -> None:
    """Remove a staged file, unless it has been published."""
    staged = _files.id == file_id, _files.state == "uploading"
    async with server.db.write() as connection:
        await connection.execute(delete(tables.files).where(*staged))


async def forget_abandoned(server: Server, connection: Connection) -> None:
    old = _files.state == "uploading", _files.created_at < server.now() - ABANDONED_AFTER
    await connection.execute(delete(tables.files).where(*old))


async def download(
    server: Server, caller: Caller, game_id: str, order: FileOrder
) -> AsyncIterator[bytes]:
    """For a file that `seeing.save` has given this caller. Everyone sees that it was fetched."""
    async with locked(server, game_id) as tx:
        visible(caller, tx.game)
        file_id = await find(tx.connection, game_id, order)
        if file_id is None:
            raise NotFound("this file is no longer kept")
        if tx.game.phase:
            counted = (
                update(tables.files)
                .where(_files.id == file_id)
                .values(downloads=_files.downloads + 1)
            )
            step, count = (
                await tx.connection.execute(counted.returning(_files.step, _files.downloads))
            ).one()
            await audit_log.add(tx, caller, "download", step=step, count=count)
    return chunks(server, file_id, order.size)


async def find(connection: Connection, game_id: str, order: FileOrder) -> str | None:
    same = _files.game_id == game_id, _files.digest == order.digest, _KEPT
    found: str | None = await connection.scalar(
        select(_files.id).where(*same).order_by(_files.id.desc())
    )
    return found


async def chunks(server: Server, file_id: str, size: int) -> AsyncIterator[bytes]:
    for number in range(-(-size // CHUNK)):
        query = select(_chunks.data).where(_chunks.file_id == file_id, _chunks.number == number)
        async with server.db.read() as connection:
            data = (await connection.execute(query)).scalar_one()
        yield data


async def whole(connection: Connection, file_id: str) -> bytes:
    query = select(_chunks.data).where(_chunks.file_id == file_id).order_by(_chunks.number)
    return b"".join(await connection.scalars(query))


async def stands(connection: Connection, game_id: str, step: int) -> bool:
    """Whether a file was uploaded in that step, and has not been taken back or rewound."""
    published = _files.game_id == game_id, _files.step == step, _files.state == "published"
    return await connection.scalar(select(_files.id).where(*published)) is not None


async def history(
    server: Server, caller: Caller, game_id: str, paging: Paging
) -> Page[FileSummary]:
    """Newest first."""
    game = await my_game(server, caller, game_id)
    query = select(tables.files).where(_files.game_id == game_id, _files.state != "uploading")
    if paging.number is not None:
        query = query.where(_files.step < paging.number)
    async with server.db.read() as connection:
        rows = await connection.execute(query.order_by(_files.step.desc()).limit(paging.limit + 1))
    found = [
        FileSummary.model_validate({**row._asdict(), "seat": game.names[row.seat]}) for row in rows
    ]
    return paging.page(found, lambda file: file.step)


def _require_file_step(game: Game, seat: Seat, step: int) -> None:
    orders.require_to_act(game, seat, step)
    if not (game.phase and game.phase.takes_file):
        raise Conflict("this step takes orders, not a file")


async def _refuse_repeat(connection: Connection, game: Game, step: int, digest: str) -> None:
    same = _files.game_id == game.id, _files.digest == digest, _files.step != step
    query = select(_files.step).where(*same, _files.state.in_(["published", "pruned"]))
    if earlier := await connection.scalar(query):
        message = f"this is the very file of step {earlier}; did you save your turn?"
        raise Refusal(Problem("repeated_file", message))


async def _prune(tx: Transaction) -> None:
    if keep := tx.server.settings.keep_files:
        newest = select(_files.id).where(_files.game_id == tx.game.id, _files.state == "published")
        old = list(await tx.connection.scalars(newest.order_by(_files.step.desc()).offset(keep)))
        await tx.connection.execute(delete(tables.file_chunks).where(_chunks.file_id.in_(old)))
        await tx.connection.execute(
            update(tables.files).where(_files.id.in_(old)).values(state="pruned")
        )
