"""A game's files. Each belongs to a step and a seat, and came in from that seat or goes out to it.

They are stored and read in chunks, so memory doesn't grow with their size.
"""

from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import Any

from pydantic import Field
from sqlalchemy import ColumnElement, delete, select, update

from turnpost.engine import FileOrder, SeatFile, registry
from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.common.access import my_game, playing_seat, visible
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import audit_log, catalogue, positions, runner
from turnpost.service.games.positions import Position
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.settings import MEGABYTE
from turnpost.store import entries, judge_files, keys, tables
from turnpost.store.game import Game, Seat

CHUNK = MEGABYTE // 2

_files, _chunks = tables.files.c, tables.file_chunks.c


class FileSummary(ResponseModel):
    step: int
    """The step in which it was uploaded."""
    seat: str
    name: str
    size: int
    state: str
    """published, rewound, unplayed if its step ended without it, or pruned: no longer kept."""
    downloads: int
    created_at: datetime
    digest: str = Field(exclude=True)
    for_reader: bool = Field(False, exclude=True)
    """Whether `upload_of` would give it to the reader, so that a page may link to it."""


def row_of(game_id: str, step: int, seat: int, file: FileOrder, now: datetime) -> dict[str, Any]:
    """For an upload that is yet to be published."""
    key = {"id": keys.new_id(), "game_id": game_id, "step": step, "seat": seat, "direction": "in"}
    fresh = {"state": "uploading", "downloads": 0, "created_at": now}
    return key | fresh | file.model_dump(include={"name", "digest", "size"})


def in_state(game_id: str, *states: str) -> ColumnElement[bool]:
    return (_files.game_id == game_id) & _files.state.in_(states)


async def add_made(tx: Transaction, step: int, made: Sequence[SeatFile]) -> None:
    """Store the files that the rules made in that step."""
    await prune(tx, step)
    for file in made:
        row = row_of(tx.game.id, step, file.seat, file.reference(), tx.now)
        tx.add(tables.files, row | {"direction": "out", "state": "published"})
        for number, at in enumerate(range(0, len(file.data), CHUNK)):
            chunk = {"file_id": row["id"], "number": number, "data": file.data[at : at + CHUNK]}
            tx.add(tables.file_chunks, chunk)


async def remove_upload(tx: Transaction, step: int, seat: int) -> None:
    """One that is replaced or taken back before its step has closed."""
    await tx.execute(delete(tables.files).where(*_uploads(tx.game.id, step), _files.seat == seat))


async def mark_unplayed(tx: Transaction, step: int) -> None:
    """That step has ended without its lists, as when a seat's leaving decides the game."""
    unplayed = update(tables.files).where(*_uploads(tx.game.id, step))
    await tx.execute(unplayed.values(state="unplayed"))


async def prune(tx: Transaction, step: int) -> None:
    """Keep the bytes of the last few steps that have files, that one included."""
    if keep := tx.server.settings.keep_files:
        # A judge's file is stored once, however many later steps need it.
        published = in_state(tx.game.id, "published") & (_files.direction != judge_files.DIRECTION)
        steps = select(_files.step).where(published, _files.step != step).distinct()
        older = (await tx.execute(steps.order_by(_files.step.desc()).offset(keep - 1))).scalars()
        old = update(tables.files).where(published, _files.step.in_(list(older)))
        pruned = await tx.execute(old.values(state="pruned").returning(_files.id))
        ids = list(pruned.scalars())
        await tx.execute(delete(tables.file_chunks).where(_chunks.file_id.in_(ids)))


async def download(
    server: Server, caller: Caller, game_id: str, order: FileOrder
) -> AsyncIterator[bytes]:
    """For a file that this caller may have. Everyone sees that it was fetched."""
    async with transaction(server, game_id) as tx:
        visible(caller, tx.game)
        file_id = await find(server, game_id, order)
        if file_id is None:
            raise NotFound("this file is no longer kept")
        if tx.game.phase:
            counted = update(tables.files).values(downloads=_files.downloads + 1)
            counted = counted.where(_files.id == file_id).returning(_files.step, _files.downloads)
            step, count = (await tx.execute(counted)).one()
            audit_log.add(tx, caller, "download", step=step, count=count)
    return chunks(server, file_id, order.size)


async def upload_of(
    server: Server, caller: Caller, game_id: str, step: int, sender: int
) -> FileOrder:
    """A file of the history, if the caller may have it."""
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    query = select(tables.files).where(*_uploads(game.id, step), _files.seat == sender)
    for row in await server.db.rows(query):
        if await _open_to(server, game, seat, [_summary(game, row)]):
            return FileOrder(digest=row.digest, name=row.name, size=row.size)
    raise NotFound("there is no such file for you")


async def find(server: Server, game_id: str, order: FileOrder) -> str | None:
    same = in_state(game_id, "published", "rewound"), _files.digest == order.digest
    newest = select(_files.id).where(*same).order_by(_files.id.desc()).limit(1)
    return next((row.id for row in await server.db.rows(newest)), None)


async def chunks(server: Server, file_id: str, size: int) -> AsyncIterator[bytes]:
    for number in range(-(-size // CHUNK)):
        query = select(_chunks.data).where(_chunks.file_id == file_id, _chunks.number == number)
        if (data := await server.db.value(query)) is None:
            raise NotFound("this file has just been deleted")
        yield data


async def stands(server: Server, game_id: str, step: int) -> bool:
    """Whether that step has a file which has not been taken back or rewound."""
    published = in_state(game_id, "published"), _files.step == step
    return await server.db.value(select(_files.id).where(*published)) is not None


async def history(
    server: Server, caller: Caller, game_id: str, paging: Paging
) -> Page[FileSummary]:
    """The uploads, newest first. Until the game is over they are secret, unless they are shared."""
    game = await my_game(server, caller, game_id)
    uploaded = (
        in_state(game_id, "published", "rewound", "unplayed", "pruned"),
        _files.direction == "in",
    )
    query = select(tables.files).where(*uploaded)
    seat = game.seat_of(caller.player_id)
    if not _are_revealed(game) and not catalogue.rule_set(game.rules).shares_files:
        query = query.where(_files.seat == (seat.number if seat else None))
    page = await paging.fetch(server.db, query, _files.id, lambda row: _summary(game, row))
    for file in await _open_to(server, game, seat, page.items) if seat else ():
        file.for_reader = True
    return page


def _summary(game: Game, row: Any) -> FileSummary:
    return FileSummary.model_validate({**row._asdict(), "seat": game.names[row.seat]})


async def _open_to(
    server: Server, game: Game, seat: Seat, uploads: Sequence[FileSummary]
) -> list[FileSummary]:
    """Its own, and all once they are revealed. A shared file goes only where the rules sent it."""
    given: set[str] = set()
    if uploads and _are_revealed(game) and registry.is_installed(game.rules):
        if not catalogue.rule_set(game.rules).shares_files:
            return list(uploads)
        given = await _digests_given(server, game, seat, min(file.step for file in uploads))
    return [file for file in uploads if file.seat == seat.name or file.digest in given]


async def _digests_given(server: Server, game: Game, seat: Seat, from_step: int) -> set[str]:
    rules = await positions.rules_of(server, game)
    played = await entries.whole(server.db, game.id, from_step)

    def digests() -> set[str]:
        saves = (rules.file(Position(rules, entry).state, seat.number) for entry in played)
        return {save.digest for save in saves if save}

    return await runner.in_place(server, digests)


def _are_revealed(game: Game) -> bool:
    """Orders that the rules don't parse never are, since they may hold a password."""
    return game.result is not None and positions.parses_orders(game)


def _uploads(game_id: str, step: int) -> tuple[ColumnElement[bool], ...]:
    return in_state(game_id, "published"), _files.step == step, _files.direction == "in"
