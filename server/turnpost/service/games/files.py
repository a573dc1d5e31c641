"""A game's files. Each belongs to a step and a seat, and came in from that seat or goes out to it.

They are stored and read in chunks, so memory doesn't grow with their size.
"""

from collections.abc import AsyncIterator, Sequence
from datetime import datetime

from pydantic import Field

from turnpost.engine import FileOrder, SeatFile, registry
from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.common.access import my_game, playing_seat, visible
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import audit_log, catalogue, positions, runner
from turnpost.service.games.positions import Position
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.settings import MEGABYTE
from turnpost.store import entries, game_files
from turnpost.store.game import Game, Seat
from turnpost.store.game_files import StoredFile

CHUNK = MEGABYTE // 2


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


async def add_made(tx: Transaction, step: int, made: Sequence[SeatFile]) -> None:
    """Store the files that the rules made in that step."""
    await prune(tx, step)
    for file in made:
        parts = (file.data[at : at + CHUNK] for at in range(0, len(file.data), CHUNK))
        game_files.add_made(tx, step, file.seat, file.reference(), parts, tx.now)


async def prune(tx: Transaction, step: int) -> None:
    """Keep the bytes of the last few steps that have files, that one included."""
    if keep := tx.server.settings.keep_files:
        await game_files.prune(tx, step, keep)


async def download(
    server: Server, caller: Caller, game_id: str, order: FileOrder
) -> AsyncIterator[bytes]:
    """For a file that this caller may have. Everyone sees that it was fetched."""
    async with transaction(server, game_id) as tx:
        visible(caller, tx.game)
        file_id = await game_files.id_of(server.db, game_id, order.digest)
        if file_id is None:
            raise NotFound("this file is no longer kept")
        if tx.game.phase:
            step, count = await game_files.count_download(await tx.connection(), file_id)
            audit_log.add(tx, caller, "download", step=step, count=count)
    return chunks(server, file_id, order.size)


async def upload_of(
    server: Server, caller: Caller, game_id: str, step: int, sender: int
) -> FileOrder:
    """A file of the history, if the caller may have it."""
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    for file in await game_files.sent_by(server.db, game.id, step, sender):
        if await _open_to(server, game, seat, [_summary(game, file)]):
            return FileOrder(digest=file.digest, name=file.name, size=file.size)
    raise NotFound("there is no such file for you")


async def chunks(server: Server, file_id: str, size: int) -> AsyncIterator[bytes]:
    for number in range(-(-size // CHUNK)):
        if (data := await game_files.chunk(server.db, file_id, number)) is None:
            raise NotFound("this file has just been deleted")
        yield data


async def history(
    server: Server, caller: Caller, game_id: str, paging: Paging
) -> Page[FileSummary]:
    """The uploads, newest first. Until the game is over they are secret, unless they are shared."""
    game = await my_game(server, caller, game_id)
    seat = game.seat_of(caller.player_id)
    secret = not _are_revealed(game) and not catalogue.rule_set(game.rules).shares_files
    reader = seat.number if seat else None
    found = await game_files.newest_uploads(
        server.db, game_id, paging.cursor, paging.limit + 1, secret=secret, reader=reader
    )
    page = paging.page(found, lambda file: file.id)
    shown = [_summary(game, file) for file in page.items]
    for file in await _open_to(server, game, seat, shown) if seat else ():
        file.for_reader = True
    return Page(items=shown, next=page.next)


def _summary(game: Game, file: StoredFile) -> FileSummary:
    return FileSummary.model_validate({**vars(file), "seat": game.names[file.seat]})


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
