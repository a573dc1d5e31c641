"""Carrying files between the database and a judge's folder, one chunk at a time."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterable, Mapping
from pathlib import Path

from pydantic import TypeAdapter

from turnpost import judges
from turnpost.engine import FileRef, Ruling
from turnpost.service.common import NotFound, Server
from turnpost.service.games import files
from turnpost.store import game_files, judge_files
from turnpost.store.database import Deleted
from turnpost.store.game import Game

_LISTING = TypeAdapter(list[FileRef])


class FileLost(Exception):
    """The database lacks a file that the game needs."""


async def chunks(server: Server, game_id: str, file: FileRef) -> AsyncIterator[bytes]:
    found = await judge_files.ids_of(server.db, game_id, [file.digest])
    if not found:
        raise FileLost
    return files.chunks(server, found[file.digest], file.size)


async def read(server: Server, game_id: str, file: FileRef) -> bytes:
    """Only for a file that is known to be small."""
    return b"".join([chunk async for chunk in await chunks(server, game_id, file)])


async def write(source: AsyncIterator[bytes], path: Path) -> None:
    with await asyncio.to_thread(path.open, "wb") as target:
        async for chunk in source:
            await asyncio.to_thread(target.write, chunk)


async def unpack_state(server: Server, game: Game, ruling: Ruling, folder: judges.Folder) -> None:
    if ruling.state is None:
        return
    listed = _LISTING.validate_json(await read(server, game.id, ruling.state))
    ids = await judge_files.ids_of(server.db, game.id, (file.digest for file in listed))
    for file in listed:
        if file.digest not in ids:
            raise FileLost
        await write(files.chunks(server, ids[file.digest], file.size), folder.state_file(file.name))


async def keep(server: Server, game: Game, folder: judges.Folder, left: judges.Leavings) -> FileRef:
    """Store what is new of the state and the reports. Gives the list of the state's files."""
    listing = _LISTING.dump_json(list(references(left.state)))
    digest = hashlib.sha256(listing).hexdigest()
    listed = judges.File(folder.scratch / "listing.json", len(listing), digest)
    await asyncio.to_thread(listed.path.write_bytes, listing)
    made = {file.digest: file for named in (left.state, *left.reports) for file in named.values()}
    made[digest] = listed
    known = await judge_files.ids_of(server.db, game.id, made)
    try:
        for file in made.values():
            if file.digest not in known:
                await _add(server, game, file)
    except Deleted:
        raise NotFound("the game has been deleted") from None
    return FileRef("state", listed.size, digest)


def references(named: Mapping[str, judges.File]) -> Iterable[FileRef]:
    return (FileRef(name, file.size, file.digest) for name, file in named.items())


async def _add(server: Server, game: Game, file: judges.File) -> None:
    """A transaction for each chunk leaves room for other games."""
    count, file_id = max(1, -(-file.size // files.CHUNK)), ""
    with await asyncio.to_thread(file.path.open, "rb") as source:
        for number in range(count):
            data = await asyncio.to_thread(source.read, files.CHUNK)
            async with server.db.write() as connection:
                file_id = file_id or await judge_files.begin(
                    connection,
                    game.id,
                    game.step,
                    FileRef("", file.size, file.digest),
                    server.now(),
                )
                await game_files.add_chunk(connection, file_id, number, data)
                if number == count - 1:
                    await game_files.publish(connection, file_id)
