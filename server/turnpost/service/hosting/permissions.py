"""Doing an act: at once for those whom `consent` lets, or for a proposal that has carried."""

from turnpost.service.common import Caller, Conflict, Forbidden, Server, outages, quotas
from turnpost.service.common.access import my_game, visible
from turnpost.service.games import audit_log
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.hosting import acts, consent
from turnpost.service.hosting.acts import Doer
from turnpost.service.turns import advance, resolve
from turnpost.store.game import Game, Pending


async def perform(server: Server, caller: Caller, game_id: str, act: acts.Act) -> Game:
    # An outage that no worker has counted yet would be missing from the time that is left.
    await outages.heartbeat(server)
    if isinstance(act, acts.Boot | acts.End):
        # Orders that are in already are played first.
        await resolve.catch_up(server, await my_game(server, caller, game_id))
    if isinstance(act, acts.Rewind):
        act = await act.by_step(server, await my_game(server, caller, game_id))
    async with transaction(server, game_id) as tx:
        if why_not := consent.why_not_alone(visible(caller, tx.game), caller, act, tx.now):
            raise Forbidden(why_not)
        await charge(tx, caller)
        await carry_out(tx, Doer(caller, audit_log.actor_of(tx.game, caller)), act)
    game = await resolve.wait_for_result(tx, step=True)
    if isinstance(act, acts.Force) and game.step == act.step and game.failures > tx.game.failures:
        raise Conflict("the rules failed again; the server's log has the details")
    return game


async def charge(tx: Transaction, caller: Caller) -> None:
    if caller.player_id and not caller.admin:
        await quotas.charge(tx.server, await tx.connection(), quotas.HOST_ACTS, caller.player_id)


async def carry_out(tx: Transaction, by: Doer, act: acts.Act) -> None:
    game, about = tx.game, act.about(tx.game)
    await act.check(tx, by.caller)
    if act.changes_nothing(game, by.role):
        return
    logged_as = by.role if by.role == "seats" else by.caller
    line = audit_log.line_of(game, logged_as, act.act, **await act.facts(tx.server, game))
    if given := await act.perform(tx, by):
        advance.record(tx, Pending(given, line))
        return
    if about and isinstance(act, acts.Replace):
        line["data"]["newcomer"] = about.player_id  # They may have become a member only now.
    audit_log.write(tx, line)
    # A forced step's turn mail tells of it.
    if game.phase and not isinstance(act, acts.Force):
        newcomer = about if isinstance(act, acts.Replace | acts.ToHuman) else None
        affected = [seat for seat in tx.seated if not seat.out]
        if isinstance(act, acts.Extend):
            affected = [seat for seat in affected if seat.waiting]
        others = [seat for seat in affected if seat is not newcomer]
        tx.mail("news", others, line=line)
