"""Changing a game: one transaction under its lock, with the notices that the change causes."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from turnpost.engine.contract import Rules
from turnpost.service import positions
from turnpost.service.errors import NotFound
from turnpost.service.positions import Position
from turnpost.service.server import Server
from turnpost.store import games, outbox
from turnpost.store.database import Connection
from turnpost.store.games import Game, Seat
from turnpost.store.outbox import Notice


@dataclass
class Locked:
    server: Server
    connection: Connection
    game: Game
    now: datetime
    notices: list[Notice] = field(default_factory=list)
    advanced_to: Position | None = None
    """The newest entry, if this transaction added any."""

    async def rules(self) -> Rules:
        return await positions.rules_of(self.server, self.connection, self.game)

    async def position(self) -> Position:
        return self.advanced_to or await positions.position_of(
            self.server, self.connection, self.game
        )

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


@asynccontextmanager
async def locked(server: Server, game: Game | str) -> AsyncIterator[Locked]:
    """Saves the game on the way out. Given a game that was just read, it may skip reading it."""
    known, game_id = (None, game) if isinstance(game, str) else (game, game.id)
    async with server.db.write() as connection:
        current = await games.lock(connection, game_id, known)
        if current is None:
            raise NotFound("you have no game with that id")
        held = Locked(server, connection, current, server.now())
        yield held
        await finish(held)
    announce(held)


async def finish(held: Locked) -> None:
    await games.save(held.connection, held.game)
    await outbox.enqueue(held.connection, held.notices, held.now)


def announce(held: Locked) -> None:
    """What may happen only after the commit."""
    if held.advanced_to:
        positions.remember(held.server, held.game, held.advanced_to)
    for channel in {notice.channel for notice in held.notices}:
        held.server.ring(channel)
    if held.game.due_at and held.game.due_at <= held.now:
        held.server.ring("games")
