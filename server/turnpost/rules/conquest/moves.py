"""Deploying, attacking and transferring. Each answers whether the order took its slot."""

from typing import Any

from turnpost.engine import seat_ref
from turnpost.rules.conquest.fields import NEUTRAL
from turnpost.rules.conquest.orders import Deploy, Move
from turnpost.rules.conquest.turn import Turn


def deploy(turn: Turn, seat: int, order: Deploy) -> bool:
    territory = turn.territories.number(order.territory)
    # Fewer than ordered if a teammate had the reinforcement card that this list counted on.
    armies = min(order.armies, turn.to_deploy[seat])
    if not armies:
        return False
    turn.to_deploy[seat] -= armies
    turn.state.armies[territory] += armies
    data = {"territory": turn.territories.ids[territory], "armies": armies}
    turn.log.add("deploy", seat, data, told=turn.sight.of(territory).armies)
    return True


def move(turn: Turn, seat: int, order: Move) -> bool:
    source, target = turn.territories.number(order.source), turn.territories.number(order.to)
    movable = turn.movable(source)
    # A half rounds down.
    armies = (movable * order.armies + 49) // 100 if order.percent else min(order.armies, movable)
    friendly = _is_friendly(turn, seat, order, turn.state.owners[target])
    if turn.state.owners[source] != seat:
        reason = "not_held"
    elif order.mode == ("attack" if friendly else "transfer"):
        reason = f"{order.mode}_only"
    elif not friendly and frozenset((seat, turn.state.owners[target])) in turn.at_peace:
        reason = "diplomacy"
    elif not armies:
        reason = "no_armies"
    elif friendly:
        transfer(turn, seat, source, target, armies)
        return True
    else:
        _attack(turn, seat, source, target, armies)
        return True
    turn.log.add(
        "skipped",
        seat,
        {**_route(turn, source, target), "reason": reason},
        told=turn.sight.insiders(seat),
        noticed=turn.sight.of(source).armies & turn.sight.of(target).armies,
        hidden={"reason": 0},
    )
    return False


def transfer(
    turn: Turn, seat: int, source: int, target: int, armies: int, card: str | None = None
) -> None:
    """Over a border, or with a `card` by air."""
    start, end = turn.sight.of(source), turn.sight.of(target)
    turn.carry(source, target, armies)
    data = {**_route(turn, source, target), "armies": armies}
    turn.log.add(
        "card" if card else "transfer",
        seat,
        {"card": card, **data} if card else data,
        told=turn.sight.insiders(seat),
        noticed=start.armies | end.armies,
        hidden={"from": start.owner, "to": end.owner},
        actor=_seeing_land_of(turn, seat, source, target),
        goal=end.owner,
    )


def _is_friendly(turn: Turn, seat: int, order: Move, owner: int) -> bool:
    betrays = order.attack_teammates or turn.options.attack_teammates
    if betrays and order.mode != "transfer":
        return owner == seat
    return turn.game.allied(seat, owner)


def _attack(turn: Turn, seat: int, source: int, target: int, armies: int) -> None:
    state, start, end = turn.state, turn.sight.of(source), turn.sight.of(target)
    defender = state.owners[target]
    fight = turn.combat.fight(armies, state.armies[target])
    survivors = armies - fight.attackers_lost
    state.armies[source] -= fight.attackers_lost
    state.armies[target] -= fight.defenders_lost
    if fight.captured:
        state.owners[target] = seat
        turn.carry(source, target, survivors)
        turn.spent[target] = 0 if turn.options.multi_attack else survivors
        turn.conquerors.add(seat)
    else:
        turn.spent[source] += survivors
    loser = None if defender == NEUTRAL else seat_ref(defender)
    counted = start.armies | (end.armies if fight.captured else 0)
    turn.log.add(
        "attack",
        seat,
        {**_route(turn, source, target), "armies": armies, **fight._asdict()},
        told=turn.sight.insiders(seat, defender),
        noticed=start.armies | (end.owner if fight.captured else end.armies),
        hidden={
            "from": start.owner,
            "to": end.owner,
            "armies": counted,
            # The attackers' losses give away how many defended.
            "attackers_lost": counted & end.armies,
            "defenders_lost": end.armies,
            "captured": end.owner,
        },
        actor=_seeing_land_of(turn, seat, source, target),
        goal=end.owner,
        wording={"loser": loser} if fight.captured else None,
    )


def _seeing_land_of(turn: Turn, seat: int, *territories: int) -> int:
    watchers = 0
    for territory in territories:
        if turn.state.owners[territory] == seat:
            watchers |= turn.sight.of(territory).owner
    return watchers


def _route(turn: Turn, source: int, target: int) -> dict[str, Any]:
    return {"from": turn.territories.ids[source], "to": turn.territories.ids[target]}
