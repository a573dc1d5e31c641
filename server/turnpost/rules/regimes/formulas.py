"""The arithmetic of upkeep. Everything rounds down unless it says otherwise."""

from math import isqrt

from turnpost.rules.regimes.scenario.tables import RuleVariables

PLENTY = 150
"""The most of its need, in percent, that a unit can use in a turn."""


def share_up(amount: int, percent: int) -> int:
    """Rounded up, so that the last one of something still arrives."""
    return -(-amount * percent // 100)


def delivered_percent(rules: RuleVariables, route_ap: int) -> int:
    return max((band.percent for band in rules.delivery if route_ap <= band.within), default=0)


def anti_supply_percent(rules: RuleVariables, enemy_points: int) -> int:
    return isqrt(min(rules.anti_supply_cap, enemy_points))


def readiness_change(rules: RuleVariables, supplied: int) -> int:
    """Straight lines between none, half, all and half as much again."""
    if supplied < 50:
        return -(rules.readiness_starved * (50 - supplied) // 50)
    if supplied < 100:
        return rules.readiness_supplied * (supplied - 50) // 50
    extra = rules.readiness_plenty - rules.readiness_supplied
    return rules.readiness_supplied + extra * (min(supplied, PLENTY) - 100) // 50


def action_points(readiness: int, supplied: int) -> int:
    return min(100, (readiness + supplied) // 2)


def morale_gain(rules: RuleVariables, base: int, readiness: int) -> int:
    return share_up(base * rules.morale_regain * readiness // 100, 1)


def training_gain(rules: RuleVariables, experience: int) -> int:
    cap = rules.training_cap
    percent = 100 if 2 * experience < cap else 50 if 4 * experience < 3 * cap else 25
    return max(0, min(share_up(rules.training, percent), cap - experience))


def clamp(value: int, most: int = 100) -> int:
    return max(0, min(most, value))
