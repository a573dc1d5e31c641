"""Who may step into a game: the admin, the host in small ways, and the seats by consent."""

from turnpost.service.common import Caller, Conflict, Forbidden, Server, outages, quotas
from turnpost.service.common.access import my_game, visible
from turnpost.service.games import audit_log
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.hosting import acts
from turnpost.service.turns import advance, resolve
from turnpost.store.games import Game, GameStatus, Pending


async def perform(server: Server, caller: Caller, game_id: str, act: acts.Act) -> Game:
    # An outage that no worker has counted yet would be missing from the time that is left.
    await outages.heartbeat(server)
    if isinstance(act, acts.Boot | acts.End):
        # Orders that are in already are played first.
        await resolve.catch_up(server, await my_game(server, caller, game_id))
    async with transaction(server, game_id) as tx:
        if not may_alone(caller, visible(caller, tx.game), act):
            raise Forbidden("this needs the admin or the other seats' consent; propose it")
        if (
            isinstance(act, acts.Resume)
            and not caller.admin
            and tx.game.paused_by in {"admin", "seats"}
        ):
            raise Forbidden("the admin or the seats paused this game; propose to resume it")
        await charge(tx, caller)
        await carry_out(tx, caller, act, logged_as=caller)
    game = await resolve.wait_for_result(tx, step=True)
    if isinstance(act, acts.Force) and game.step == act.step and game.failures:
        raise Conflict(f"the rules failed at step {act.step}; the server's log has the details")
    return game


def may_alone(caller: Caller, game: Game, act: acts.Act) -> bool:
    if caller.admin:
        return True
    seat = game.seat_of(caller.player_id)
    hosts_may = act.hosts_may or (game.status == GameStatus.LOBBY and isinstance(act, acts.Replace))
    # A host who is out must not be able to hold up those who play on.
    if hosts_may and caller.hosts(game) and not (seat and seat.out):
        return True
    return isinstance(act, acts.ToHuman) and act.about(game) is seat


async def charge(tx: Transaction, caller: Caller) -> None:
    if caller.player_id and not caller.admin:
        await quotas.charge(tx.server, await tx.connection(), quotas.HOST_ACTS, caller.player_id)


async def carry_out(tx: Transaction, by: Caller, act: acts.Act, logged_as: Caller | str) -> None:
    game = tx.game
    act.check(game)
    if act.changes_nothing(game):
        return
    about, facts = act.about(game), act.model_dump(include={"step", "by", "to_step"})
    given = await act.perform(tx, by)
    line = audit_log.line_of(game, logged_as, act.act, about=about and about.number, **facts)
    if given:
        advance.record(tx, Pending(given, line))
        return
    audit_log.write(tx, line)
    if isinstance(act, acts.Pause):
        game.paused_by = line["actor"]
    # A forced step's turn mail tells of it.
    if game.phase and not isinstance(act, acts.Force):
        newcomer = about if isinstance(act, acts.Replace | acts.ToHuman) else None
        affected = [seat for seat in tx.seated if not seat.out]
        if isinstance(act, acts.Extend):
            affected = [seat for seat in affected if seat.waiting]
        others = [seat for seat in affected if seat is not newcomer]
        tx.mail("news", others, line=line)
