"""One round of a battle: strengths, the victor, and the casualty checks."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from turnpost.engine import Dice, Event
from turnpost.rules.battle.options import SIDES, Faction, Options, Side, Unit
from turnpost.rules.battle.orders import D20
from turnpost.rules.battle.state import FactionState, State


@dataclass(frozen=True)
class Army:
    """What the factions of one side bring to a round."""

    order_skill: int
    characters: int
    offenses: list[int]


def fight(options: Options, state: State, dice: Dice) -> list[Event]:
    armies = {side: _army(options, state, side) for side in SIDES}
    parts = {}
    for side, enemy in zip(SIDES, reversed(SIDES), strict=True):
        state.dice[side] = die = state.dice[side] or dice.roll(D20)
        parts[side] = {"die": die, **modifiers(options, armies[side], armies[enemy])}
    strength = {side: sum(parts[side].values()) for side in SIDES}
    state.strength.update(strength)
    tied = strength["left"] == strength["right"]
    state.victor = options.tie_victor if tied else max(SIDES, key=strength.__getitem__)
    sides = {side: {"strength": strength[side], **parts[side]} for side in SIDES}
    events = [Event("fight", data={"round": state.round, "victor": state.victor} | sides)]
    for card, faction in zip(options.factions, state.factions, strict=True):
        if faction.side and faction.units:
            target = check_target(options, state.victor, faction.side)
            events.append(_casualties(options, card, faction, target, dice))
    return events


def _army(options: Options, state: State, side: Side) -> Army:
    paired = zip(options.factions, state.factions, strict=True)
    present = [(card, faction) for card, faction in paired if faction.side == side]
    units = [(card.units[one.number], one.hits) for card, each in present for one in each.units]
    return muster(options, [card for card, _ in present], units)


def muster(options: Options, cards: list[Faction], units: list[tuple[Unit, int]]) -> Army:
    """Each unit comes with its hits before the round."""
    return Army(
        order_skill=max(card.order_skill for card in cards),
        characters=sum(card.characters for card in cards),
        offenses=[
            unit.offense for unit, hits in units if options.spent_units_fight or hits < unit.ht
        ],
    )


def check_target(options: Options, victor: Side | None, side: Side) -> int:
    lost = victor not in (None, side)
    return options.loser_check_target if lost else options.check_target


def modifiers(options: Options, army: Army, enemy: Army) -> dict[str, int]:
    mean = Fraction(sum(army.offenses), len(army.offenses) or 1)
    rounded = {"down": floor(mean), "nearest": floor(mean + Fraction(1, 2)), "up": ceil(mean)}
    return {
        "order_skill": army.order_skill,
        "offense": rounded[options.mean_rounding],
        "unit_bonus": options.unit_bonus if len(army.offenses) > len(enemy.offenses) else 0,
        "character_bonus": options.character_bonus if army.characters > enemy.characters else 0,
    }


def _casualties(
    options: Options, card: Faction, faction: FactionState, target: int, dice: Dice
) -> Event:
    checks = []
    for unit in faction.units:
        figures = card.units[unit.number]
        unit.roll = dice.roll(D20)
        unit.taken = taken = _hits(options, short_by=target - unit.roll - figures.defense)
        unit.hits += taken
        checks.append({"name": figures.name, "roll": unit.roll, "taken": taken, "hits": unit.hits})
    return Event("casualties", data={"faction": card.name, "target": target, "units": checks})


def _hits(options: Options, short_by: int) -> int:
    if short_by <= 0:
        return 0
    badly = short_by >= options.bad_failure_margin
    return options.bad_failure_hits if badly else options.failure_hits
