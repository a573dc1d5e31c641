"""Changing a game: one transaction, with the notices that the change causes."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from typing import Any, TypeVar

from turnpost.engine.inputs import Input
from turnpost.service.common import NotFound, Server
from turnpost.service.games import banks
from turnpost.store import outbox
from turnpost.store.database import Deleted
from turnpost.store.game import Game, Seat
from turnpost.store.game_writer import GameWriter, Stale
from turnpost.store.outbox import Notice

T = TypeVar("T")

RETRY_GAPS = [timedelta(seconds=seconds) for seconds in (5, 30, 300, 3600)]
"""After each failure of a game's rules. Then it waits for the admin."""


class Transaction(GameWriter):
    def __init__(self, server: Server, exits: AsyncExitStack) -> None:
        super().__init__(server.db, exits)
        self.server, self.now = server, server.now()
        self.notices: list[Notice] = []
        self.recorded: Input | None = None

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
async def transaction(server: Server, game: Game | str) -> AsyncIterator[Transaction]:
    """Saves `tx.game` on the way out. Given a game and not an id, it may raise `Stale`."""
    try:
        async with AsyncExitStack() as exits:
            tx = Transaction(server, exits)
            await tx.open(game)
            tx.now, version = server.now(), tx.game.version_for(None)
            yield tx
            if tx.game.next_input is None:
                tx.game.resolve_at = None
            elif tx.game.failures <= len(RETRY_GAPS):
                tx.game.resolve_at = tx.game.resolve_at or tx.now
            await banks.keep_time(server, tx.game, tx.now)
            tx.game.note_changes(tx.now)
            outbox.add(tx, tx.notices, tx.now)
            await tx.save()
    except Deleted:
        raise NotFound("you have no game with that id") from None
    if tx.game.version_for(None) != version:
        server.on_change(tx.game.id)
    for channel in {notice.channel for notice in tx.notices}:
        server.wake(channel)
    if tx.game.resolve_at and tx.game.resolve_at <= tx.now:
        server.wake("rules")


async def change(
    server: Server, game: Game, act: Callable[[Transaction], Awaitable[T]]
) -> tuple[Game, T]:
    """Do `act` to a game that was read earlier, and again if it has changed since.

    No lock is held until `act` asks for the connection, so before that it may call the rules.
    """
    while True:
        try:
            async with transaction(server, game) as tx:
                result = await act(tx)
            return tx.game, result
        except Stale:
            # Reading it under the lock waits for whoever is changing it.
            async with transaction(server, game.id) as tx:
                game = tx.game
