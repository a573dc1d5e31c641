"""Ground combat: odds, a die, losses, retreat and advance."""

from collections.abc import Iterable, Sequence

from turnpost.rules.front.movement import Lines
from turnpost.rules.front.orders import Attack
from turnpost.rules.front.tables import Column, Weather, WeatherEffect, read_result
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.war import War
from turnpost.rules.hexes.geometry import Hex, distance, hex_name


def attack_total(
    theatre: Theatre, weather: Sequence[Weather], target: Hex, values: Iterable[tuple[Hex, int]]
) -> int:
    """What attack values from those hexes come to, after rivers and the weather."""
    across = theatre.house.river_attack
    total = sum(value * (across if (at, target) in theatre.rivers else 100) for at, value in values)
    return total * theatre.weather_at(weather, target).attack // 10_000


def support_value(weather: WeatherEffect, mission: str | None, attack: int) -> int:
    """The weather hinders aircraft, but not ships' guns."""
    return attack * (weather.air if mission == "support" else 100) // 100


def column(table: Sequence[Column], attack: int, defence: int) -> Column:
    odds = 100 * attack // max(1, defence)
    return next((one for one in reversed(table) if one.odds <= odds), table[0])


def attack(war: War, side: int, order: Attack) -> None:
    leaders, holders = war.living(side, order.units), war.enemies_at(side, order.at)
    if not leaders or not holders:
        war.confide("order_lapsed", side, at=hex_name(order.at))
        return
    attackers, defenders = list(war.with_reserves(leaders)), list(war.with_reserves(holders))
    values = [
        (one.at, war.attack_value(unit)) for one in leaders for unit in war.with_reserves([one])
    ]
    strike = attack_total(war.theatre, war.state.weather, order.at, values)
    stand = sum(map(war.defence_value, defenders)) * war.theatre.cover(order.at) // 100
    support = _support(war, side, order.at, ("support", "fire_support"), most=strike)
    stand += _support(war, 1 - side, order.at, ("fire_support",), most=stand)
    odds = column(war.scenario.combat, strike + support, stand)
    die = war.dice.roll(len(odds.results))
    result = read_result(odds.results[die - 1])

    war.state.forces[side].attacks += 1
    war.state.attacked.append(order.at)
    for unit in attackers:
        unit.attacked = True
    for unit in attackers + defenders:
        unit.battles += 1
    war.announce(
        "attack",
        side,
        at=hex_name(order.at),
        attackers=[war.name(unit) for unit in attackers],
        defenders=[war.name(unit) for unit in defenders],
        supported=support > 0,
        odds=odds.odds,
        die=die,
        attacker_lost=war.hurt(attackers, result.attacker_loses),
        defender_lost=war.hurt(defenders, result.defender_loses),
    )
    war.bury(attackers + defenders, witnessed=True)
    if result.retreat:
        _retreat(war, 1 - side, order.at, [at for at, _ in values])
    _advance(war, side, order)


def _support(war: War, side: int, at: Hex, missions: Sequence[str], most: int) -> int:
    """Aircraft and ships join the first battle near their target, and at most double its troops."""
    total = 0
    for unit in war.state.forces[side].units.values():
        if (
            total < most
            and unit.mission in missions
            and distance(unit.target, at) <= war.house.support_radius
        ):
            value = support_value(war.weather(at), unit.mission, war.attack_value(unit))
            total += value
            unit.mission = None
            unit.battles += 1
            war.confide("support", side, unit=war.name(unit), at=hex_name(at), value=value)
    return min(total, most)


def _retreat(war: War, side: int, start: Hex, threats: Sequence[Hex]) -> None:
    sources = war.scenario.sides[side].supply

    def danger(at: Hex) -> tuple[int, int]:
        room_to_run = sum(distance(at, threat) for threat in threats)
        return -room_to_run, min(distance(at, source) for source in sources)

    near = war.theatre.grid.within(start, 2)
    lines = Lines.between(
        (at for at in near for unit in war.stacks[at] if unit.side == side),
        ((at, war.kind(unit)) for at in near for unit in war.enemies_at(side, at)),
    )
    for unit in list(war.stacks[start]):
        exits = war.theatre.costs(war.kind(unit))[start]
        if ways := [at for at in exits if lines.is_open(at) and war.room(side, at)]:
            war.put(unit, min(ways, key=danger))
            war.announce("retreat", side, unit=war.name(unit), to=hex_name(unit.at))
    if trapped := list(war.with_reserves(war.stacks[start])):
        war.announce(
            "trapped", side, at=hex_name(start), lost=war.hurt(trapped, war.house.trapped_loss)
        )
        war.bury(trapped, witnessed=True)


def _advance(war: War, side: int, order: Attack) -> None:
    for unit in war.living(side, order.units)[: order.advance]:
        if war.room(side, order.at):
            war.put(unit, order.at)
            war.announce("advance", side, unit=war.name(unit), to=hex_name(order.at))
