"""Beginning, for a reply whose orders can be read only in the step that beginning opens."""

from contextlib import suppress

from turnpost.service.common import Caller, Denied, Server
from turnpost.service.common.access import my_seat
from turnpost.service.games.transaction import transaction
from turnpost.service.inbox.sender import Reply
from turnpost.service.turns import begin_and_surrender, resolve
from turnpost.store import games
from turnpost.store.game import Game

MAX_WAITS = 2
"""How often a message is left to come up again, while slow rules work its turn out."""


async def begin_first(server: Server, reply: Reply) -> Game | None:
    """The game after that, or None if the message is to wait.

    The message stays queued. So after a crash it comes up again, and finds that its sender has
    begun and that its orders are still to be played.
    """
    with suppress(Denied):
        async with transaction(server, reply.game.id) as tx:
            if tx.game.step == reply.game.step:
                begin_and_surrender.pass_gate(tx, my_seat(Caller(reply.player.id), tx.game))
    game = await games.get(server.db, reply.game.id) or reply.game
    game = await resolve.catch_up_briefly(server, game)
    is_slow = game.pending and not game.failures
    return None if is_slow and reply.message.attempts <= MAX_WAITS else game
