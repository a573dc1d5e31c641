"""Changing a game: one transaction, with the notices that the change causes.

Most acts take the game's lock, and read what they need under it. A commit and a resolution, which
are most of a server's work, first try to do without: see `save_at_once`.
"""

from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Table

from turnpost.engine.contract import Rules
from turnpost.service.common.errors import NotFound
from turnpost.service.common.server import Server
from turnpost.service.games import positions
from turnpost.service.games.positions import Position
from turnpost.store import game_writer, games, outbox, tables
from turnpost.store.database import Connection
from turnpost.store.games import Game, Seat
from turnpost.store.outbox import Notice


@dataclass
class Change:
    server: Server
    game: Game
    now: datetime
    notices: list[Notice] = field(default_factory=list)
    advanced_to: Position | None = None
    """The newest entry, if this transaction added any."""

    def mail(self, kind: str, seats: Iterable[Seat], **data: Any) -> None:
        self.notices += [
            Notice(kind, seat.player_id, self.game.id, self.game.step, data)
            for seat in seats
            if seat.player_id
        ]

    def touch(self) -> None:
        """Count it as a change of the game, for those who watch its version."""
        self.game.version += 1

    @property
    def seated(self) -> list[Seat]:
        return [seat for seat in self.game.seats if seat.seated]


class Transaction(Change):
    def __init__(self, server: Server, connection: Connection, game: Game, now: datetime) -> None:
        super().__init__(server, game, now)
        self.connection = connection

    async def rules(self) -> Rules:
        return await positions.rules_of(self.server, self.connection, self.game)

    async def position(self) -> Position:
        return self.advanced_to or await positions.position_of(
            self.server, self.connection, self.game
        )


def unlocked(server: Server, game: Game) -> Change:
    """To a copy, since it may come to nothing."""
    return Change(server, game.copy(), server.now())


async def save_at_once(change: Change, added: Mapping[Table, game_writer.Rows]) -> bool:
    """False, with nothing stored, unless the game is still as it was read."""
    notices = {tables.outbox: outbox.rows_of(change.notices, change.now)}
    if saved := await game_writer.save(change.server.db, change.game, {**added, **notices}):
        announce(change)
    return saved


@asynccontextmanager
async def locked(server: Server, game: Game | str) -> AsyncIterator[Transaction]:
    """Saves the game on the way out. Given a game that was just read, it may skip reading it."""
    known, game_id = (None, game) if isinstance(game, str) else (game, game.id)
    async with server.db.write() as connection:
        current = await games.lock(connection, game_id, known)
        if current is None:
            raise NotFound("you have no game with that id")
        tx = Transaction(server, connection, current, server.now())
        yield tx
        await finish(tx)
    announce(tx)


async def finish(tx: Transaction) -> None:
    await games.save(tx.connection, tx.game)
    await outbox.enqueue(tx.connection, tx.notices, tx.now)


def announce(change: Change) -> None:
    """What may happen only after the commit."""
    if change.advanced_to:
        positions.remember(change.server, change.game, change.advanced_to)
    for channel in {notice.channel for notice in change.notices}:
        change.server.wake(channel)
    if change.game.due_at and change.game.due_at <= change.now:
        change.server.wake("games")
