"""Who may step into a game: the admin, the host in small ways, and the seats by consent."""

import json
from typing import Any

from sqlalchemy import delete

from turnpost.engine.codec import Json
from turnpost.service import alerts, downtime, game_log, quotas, resolving, summaries
from turnpost.service.access import Caller, my_game, visible
from turnpost.service.acts import Act, Boot, End, Extend, Force, Replace, Resume, Rewind, ToHuman
from turnpost.service.errors import Conflict, Forbidden
from turnpost.service.locking import Locked, locked
from turnpost.service.server import Server
from turnpost.store import order_lists, tables
from turnpost.store.games import Game, Status


async def perform(server: Server, caller: Caller, game_id: str, act: Act) -> Game:
    # An outage that no worker has counted yet would be missing from the time that is left.
    await downtime.keep_time(server)
    game = await my_game(server, caller, game_id)
    if isinstance(act, Boot | End):
        game = await resolving.resolve_if_closed(server, game)
    async with locked(server, game) as held:
        if not may_alone(caller, visible(caller, held.game), act):
            raise Forbidden("this needs the admin or the other seats' consent; propose it")
        if isinstance(act, Resume) and not caller.admin and await _paused_over_the_host(held):
            raise Forbidden("the admin or the seats paused this game; propose to resume it")
        await charge(held, caller)
        await carry_out(held, caller, act, logged_as=caller)
    game = await resolving.resolve_if_closed(server, held.game)
    if isinstance(act, Force) and game.step == act.step and game.failures:
        raise Conflict(f"the rules failed at step {act.step}; the server's log has the details")
    return game


def may_alone(caller: Caller, game: Game, act: Act) -> bool:
    if caller.admin:
        return True
    seat = game.seat_of(caller.player_id)
    hosts_may = act.hosts_may or (game.status == Status.LOBBY and isinstance(act, Replace))
    # A host who is out must not be able to hold up those who play on.
    if hosts_may and caller.hosts(game) and not (seat and seat.out):
        return True
    return isinstance(act, ToHuman) and act.about(game) is seat


async def charge(held: Locked, caller: Caller) -> None:
    if not caller.admin:
        await quotas.charge(held.server, held.connection, quotas.HOST_ACTS, caller.player_id or "")


async def carry_out(held: Locked, by: Caller, act: Act, logged_as: Caller | str) -> None:
    game = held.game
    act.check(game)
    if act.changes_nothing(game):
        return
    about, step = act.about(game), game.step
    facts = act.model_dump(include={"step", "by", "to_step"})
    if isinstance(act, Replace) and game.phase:
        facts["former"] = act.about(game).player_id
    await act.perform(held, by)
    line = await game_log.add(held, logged_as, act.act, about=about and about.number, **facts)
    # The other acts open a step or end the game, and that mail tells of them.
    if game.phase and game.step == step and not isinstance(act, Force | Rewind):
        newcomer = about if isinstance(act, Replace | ToHuman) else None
        affected = [seat for seat in held.seated if not seat.out or seat is about]
        if isinstance(act, Extend):
            affected = [seat for seat in affected if seat.waiting]
        others = [seat for seat in affected if seat is not newcomer]
        held.mail("news", others, line=line)


async def inspect(server: Server, caller: Caller, game_id: str, *, hidden: bool) -> Json:
    """A game with its players and its health. A look at what is `hidden` goes in its log."""
    caller.require_admin()
    game = await my_game(server, caller, game_id)
    secrets: Json = {}
    if hidden and game.entry is not None:
        async with locked(server, game) as held:
            game = held.game
            await game_log.add(held, caller, "inspect", step=game.step)
            secrets = await _hidden(held)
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
    async with locked(server, game_id) as held:
        await alerts.clear(held.connection, alerts.about_step(held.game))
        await held.connection.execute(delete(tables.games).where(tables.games.c.id == game_id))


async def _paused_over_the_host(held: Locked) -> bool:
    pauses = await game_log.lines_of(held, "pause")
    return held.game.status == Status.PAUSED and pauses[-1].actor in {"admin", "seats"}


async def _hidden(held: Locked) -> dict[str, Any]:
    game = held.game
    lists = await order_lists.of_step(held.connection, game.id, game.step)
    pending = {
        game.names[seat]: {"orders": one.orders, "committed": one.committed_at is not None}
        for seat, one in lists.items()
    }
    return {"state": json.loads((await held.position()).entry.state), "orders": pending}
