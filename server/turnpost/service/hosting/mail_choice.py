"""How much of one game's mail a player gets."""

from turnpost.engine import Model
from turnpost.service.common import Caller, Server
from turnpost.service.common.access import my_seat, visible
from turnpost.service.games import extra_time
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.store import told
from turnpost.store.game import Game, MailChoice, Seat


class MailWanted(Model):
    mail: MailChoice
    """With `turns`, only what waits for you, and the end. With `none`, only what you ask for."""


async def choose(server: Server, caller: Caller, game_id: str, choice: MailChoice) -> Game:
    async with transaction(server, game_id) as tx:
        await set_for(tx, my_seat(caller, visible(caller, tx.game)), choice)
    return tx.game


async def set_for(tx: Transaction, seat: Seat, choice: MailChoice) -> None:
    seat.mail = choice
    if choice == "none":
        # Their time starts now at the latest, and they keep the extra time that they were owed.
        late = extra_time.seconds_late(tx.game, seat, tx.now)
        await told.add(await tx.connection(), tx.game, seat, told.Way.WAIVED, late)
