"""A game's files, and their bytes in chunks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, select, update

from turnpost.engine import FileOrder
from turnpost.store import judge_files, keys, paging, tables
from turnpost.store.database import Connection, Database
from turnpost.store.game_writer import GameWriter

_files, _chunks = tables.files.c, tables.file_chunks.c


@dataclass(frozen=True)
class StoredFile:
    id: str
    game_id: str
    step: int
    seat: int
    name: str
    digest: str
    size: int
    state: str
    downloads: int
    direction: str
    created_at: datetime


def add_made(
    writer: GameWriter,
    step: int,
    seat: int,
    file: FileOrder,
    chunks: Iterable[bytes],
    now: datetime,
) -> None:
    """One that the rules made for that seat."""
    row = _row(writer.game.id, step, seat, file, now)
    writer.add(tables.files, row | {"direction": "out", "state": "published"})
    for number, data in enumerate(chunks):
        writer.add(tables.file_chunks, {"file_id": row["id"], "number": number, "data": data})


async def begin_upload(
    db: Database, game_id: str, step: int, seat: int, file: FileOrder, now: datetime
) -> str:
    """Gives the new file's id. Nobody sees it until it is published."""
    row = _row(game_id, step, seat, file, now)
    await db.execute(insert(tables.files), row)
    return str(row["id"])


async def add_chunk(connection: Connection, file_id: str, number: int, data: bytes) -> None:
    chunk = {"file_id": file_id, "number": number, "data": data}
    await connection.execute(insert(tables.file_chunks), chunk)


async def publish(connection: Connection, file_id: str) -> None:
    whole = update(tables.files).where(_files.id == file_id).values(state="published")
    await connection.execute(whole)


async def discard(db: Database, file_id: str) -> None:
    """Unless it has been published."""
    await db.execute(delete(tables.files).where(_files.id == file_id, _files.state == "uploading"))


async def remove_upload(writer: GameWriter, step: int, seat: int) -> None:
    """One that is replaced or taken back before its step has closed."""
    theirs = delete(tables.files).where(*_uploads(writer.game.id, step), _files.seat == seat)
    await (await writer.connection()).execute(theirs)


async def mark_unplayed(writer: GameWriter, step: int) -> None:
    """That step has ended without its lists, as when a seat's leaving decides the game."""
    unplayed = update(tables.files).where(*_uploads(writer.game.id, step))
    await (await writer.connection()).execute(unplayed.values(state="unplayed"))


async def mark_rewound(writer: GameWriter, standing: Sequence[int]) -> None:
    """All but the files of those steps, which are published again if they were rewound."""
    connection, of_game = await writer.connection(), _files.game_id == writer.game.id
    for was, now, where in (
        ("published", "rewound", _files.step.not_in(standing)),
        ("rewound", "published", _files.step.in_(standing)),
    ):
        moved = update(tables.files).where(of_game, _files.state == was, where)
        await connection.execute(moved.values(state=now))


async def prune(writer: GameWriter, step: int, keep: int) -> None:
    """Keep the bytes of only so many of the last steps that have files, that one included."""
    connection = await writer.connection()
    # A judge's file is stored once, however many later steps need it.
    published = _in_state(writer.game.id, "published") & (_files.direction != judge_files.DIRECTION)
    steps = select(_files.step).where(published, _files.step != step).distinct()
    older = await connection.scalars(steps.order_by(_files.step.desc()).offset(keep - 1))
    old = update(tables.files).where(published, _files.step.in_(list(older)))
    pruned = await connection.scalars(old.values(state="pruned").returning(_files.id))
    await connection.execute(delete(tables.file_chunks).where(_chunks.file_id.in_(list(pruned))))


async def count_download(connection: Connection, file_id: str) -> tuple[int, int]:
    """Gives the file's step, and its downloads with this one."""
    counted = update(tables.files).where(_files.id == file_id)
    counted = counted.values(downloads=_files.downloads + 1)
    row = (await connection.execute(counted.returning(_files.step, _files.downloads))).one()
    return row.step, row.downloads


async def chunk(db: Database, file_id: str, number: int) -> bytes | None:
    query = select(_chunks.data).where(_chunks.file_id == file_id, _chunks.number == number)
    data: bytes | None = await db.value(query)
    return data


async def id_of(db: Database, game_id: str, digest: str) -> str | None:
    """Of the newest with that content whose bytes are kept."""
    same = _in_state(game_id, "published", "rewound"), _files.digest == digest
    newest = select(_files.id).where(*same).order_by(_files.id.desc()).limit(1)
    return next((row.id for row in await db.rows(newest)), None)


async def other_step(db: Database, game_id: str, digest: str, step: int) -> int | None:
    """A step other than that one in which the same content was played."""
    same = _in_state(game_id, "published", "pruned"), _files.digest == digest
    other: int | None = await db.value(select(_files.step).where(*same, _files.step != step))
    return other


async def any_published(db: Database, game_id: str, step: int) -> bool:
    """Whether that step has a file which has not been taken back or rewound."""
    published = _in_state(game_id, "published"), _files.step == step
    return await db.value(select(_files.id).where(*published)) is not None


async def sent_by(db: Database, game_id: str, step: int, seat: int) -> list[StoredFile]:
    query = select(tables.files).where(*_uploads(game_id, step), _files.seat == seat)
    return [StoredFile(**row._asdict()) for row in await db.rows(query)]


async def newest_uploads(
    db: Database, game_id: str, before: str | None, most: int, *, secret: bool, reader: int | None
) -> list[StoredFile]:
    """If they are `secret`, only those of the seat `reader`, and so none without a seat."""
    whole = _in_state(game_id, "published", "rewound", "unplayed", "pruned")
    query = select(tables.files).where(whole, _files.direction == "in")
    query = query.where(_files.seat == reader) if secret else query
    rows = await db.rows(paging.newest_first(query, _files.id, before, most))
    return [StoredFile(**row._asdict()) for row in rows]


def _row(game_id: str, step: int, seat: int, file: FileOrder, now: datetime) -> dict[str, Any]:
    """For an upload that is yet to be published."""
    key = {"id": keys.new_id(), "game_id": game_id, "step": step, "seat": seat, "direction": "in"}
    fresh = {"state": "uploading", "downloads": 0, "created_at": now}
    return key | fresh | file.model_dump(include={"name", "digest", "size"})


def _in_state(game_id: str, *states: str) -> ColumnElement[bool]:
    return (_files.game_id == game_id) & _files.state.in_(states)


def _uploads(game_id: str, step: int) -> tuple[ColumnElement[bool], ...]:
    return _in_state(game_id, "published"), _files.step == step, _files.direction == "in"
