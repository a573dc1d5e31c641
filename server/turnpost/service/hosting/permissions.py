"""Who may step into a game: the admin, the host in small ways, and the seats by consent."""

import json
from typing import Any

from sqlalchemy import delete

from turnpost.engine.codec import Json
from turnpost.service.common import alerts, outages, quotas
from turnpost.service.common.access import Caller, my_game, visible
from turnpost.service.common.errors import Conflict, Forbidden
from turnpost.service.common.server import Server
from turnpost.service.games import audit_log, summaries
from turnpost.service.games.transaction import Transaction, locked
from turnpost.service.hosting.acts import (
    Act,
    Boot,
    End,
    Extend,
    Force,
    Replace,
    Resume,
    Rewind,
    ToHuman,
)
from turnpost.service.turns import resolve
from turnpost.store import order_lists, tables
from turnpost.store.games import Game, GameStatus


async def perform(server: Server, caller: Caller, game_id: str, act: Act) -> Game:
    # An outage that no worker has counted yet would be missing from the time that is left.
    await outages.heartbeat(server)
    game = await my_game(server, caller, game_id)
    if isinstance(act, Boot | End):
        game = await resolve.resolve_if_closed(server, game)
    async with locked(server, game) as tx:
        if not may_alone(caller, visible(caller, tx.game), act):
            raise Forbidden("this needs the admin or the other seats' consent; propose it")
        if isinstance(act, Resume) and not caller.admin and await _paused_over_the_host(tx):
            raise Forbidden("the admin or the seats paused this game; propose to resume it")
        await charge(tx, caller)
        await carry_out(tx, caller, act, logged_as=caller)
    game = await resolve.resolve_if_closed(server, tx.game)
    if isinstance(act, Force) and game.step == act.step and game.failures:
        raise Conflict(f"the rules failed at step {act.step}; the server's log has the details")
    return game


def may_alone(caller: Caller, game: Game, act: Act) -> bool:
    if caller.admin:
        return True
    seat = game.seat_of(caller.player_id)
    hosts_may = act.hosts_may or (game.status == GameStatus.LOBBY and isinstance(act, Replace))
    # A host who is out must not be able to hold up those who play on.
    if hosts_may and caller.hosts(game) and not (seat and seat.out):
        return True
    return isinstance(act, ToHuman) and act.about(game) is seat


async def charge(tx: Transaction, caller: Caller) -> None:
    if not caller.admin:
        await quotas.charge(tx.server, tx.connection, quotas.HOST_ACTS, caller.player_id or "")


async def carry_out(tx: Transaction, by: Caller, act: Act, logged_as: Caller | str) -> None:
    game = tx.game
    act.check(game)
    if act.changes_nothing(game):
        return
    about, step = act.about(game), game.step
    facts = act.model_dump(include={"step", "by", "to_step"})
    if isinstance(act, Replace) and game.phase:
        facts["former"] = act.about(game).player_id
    await act.perform(tx, by)
    line = await audit_log.add(tx, logged_as, act.act, about=about and about.number, **facts)
    # The other acts open a step or end the game, and that mail tells of them.
    if game.phase and game.step == step and not isinstance(act, Force | Rewind):
        newcomer = about if isinstance(act, Replace | ToHuman) else None
        affected = [seat for seat in tx.seated if not seat.out or seat is about]
        if isinstance(act, Extend):
            affected = [seat for seat in affected if seat.waiting]
        others = [seat for seat in affected if seat is not newcomer]
        tx.mail("news", others, line=line)


async def inspect(server: Server, caller: Caller, game_id: str, *, hidden: bool) -> Json:
    """A game with its players and its health. A look at what is `hidden` goes in its log."""
    caller.require_admin()
    game = await my_game(server, caller, game_id)
    secrets: Json = {}
    if hidden and game.entry is not None:
        async with locked(server, game) as tx:
            game = tx.game
            await audit_log.add(tx, caller, "inspect", step=game.step)
            secrets = await _hidden(tx)
    return {
        **(await summaries.one(server, caller, game)).model_dump(mode="json"),
        "players": {seat.name: seat.player_id for seat in game.seats},
        "host": game.host_id,
        "closed": game.closed,
        "failures": game.failures,
        **secrets,
    }


async def delete_game(server: Server, caller: Caller, game_id: str) -> None:
    caller.require_admin()
    async with locked(server, game_id) as tx:
        await alerts.clear(tx.connection, alerts.about_step(tx.game))
        await tx.connection.execute(delete(tables.games).where(tables.games.c.id == game_id))


async def _paused_over_the_host(tx: Transaction) -> bool:
    pauses = await audit_log.lines_of(tx, "pause")
    return tx.game.status == GameStatus.PAUSED and pauses[-1].actor in {"admin", "seats"}


async def _hidden(tx: Transaction) -> dict[str, Any]:
    game = tx.game
    lists = await order_lists.of_step(tx.connection, game.id, game.step)
    pending = {
        game.names[seat]: {"orders": one.orders, "committed": one.committed_at is not None}
        for seat, one in lists.items()
    }
    return {"state": json.loads((await tx.position()).entry.state), "orders": pending}
