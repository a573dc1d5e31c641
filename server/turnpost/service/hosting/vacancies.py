"""Offering a vacant seat to the members who ask to hear of them."""

from turnpost.service.common import Caller, Server, quotas
from turnpost.service.games import summaries
from turnpost.service.games.summaries import GameSummary
from turnpost.service.games.transaction import Transaction
from turnpost.store import games, outbox, players
from turnpost.store.game import Game
from turnpost.store.outbox import Notice


def has_left(game: Game, player_id: str) -> bool:
    return any(player_id in (seat.former_players or ()) for seat in game.seats)


def could_take(game: Game, player_id: str) -> bool:
    is_outsider = not (game.seat_of(player_id) or has_left(game, player_id))
    return is_outsider and any(seat.vacant for seat in game.seats)


async def shown(server: Server, caller: Caller, game_id: str) -> GameSummary | None:
    """As the list of open seats has it. None unless a seat is vacant, or is the caller's."""
    player_id, game = caller.account(), await games.get(server.db, game_id)
    if game and (game.seat_of(player_id) or could_take(game, player_id)):
        return await summaries.one(server, caller, game)
    return None


async def offer(tx: Transaction, by: Caller) -> None:
    """One act mails the whole club, so past its quotas the seat is only listed."""
    game, connection = tx.game, await tx.connection()
    readers = [
        player.id
        for player in await players.wanting_seat_offers(connection)
        if player.gets_mail and player.id != by.player_id and could_take(game, player.id)
    ]
    if not (readers and await quotas.allows(tx.server, connection, quotas.OFFERS_OF, game.id)):
        return
    if by.admin or await quotas.allows(tx.server, connection, quotas.OFFERS_BY, by.player_id or ""):
        notices = [Notice("seat_offer", reader, game.id) for reader in readers]
        outbox.add_paced(tx, notices, tx.now)
