"""How the figures of the round on the field add up, for the screen to show."""

from turnpost.engine import Model
from turnpost.rules.battle.fight import Army, check_target, modifiers, muster
from turnpost.rules.battle.options import SIDES, Options, Side
from turnpost.rules.battle.state import View


class Check(Model):
    total: int
    """The unit's roll and defence."""
    target: int


class Sums(Model):
    modifiers: dict[Side, dict[str, int]]
    """What is added to each side's die."""
    checks: list[list[Check]]
    """By faction and unit, as in the view. A faction that hasn't rolled has none."""
    spent: list[list[bool]]
    """Likewise, whether each unit's hits have reached its Ht."""


def sums(options: Options, view: View) -> Sums | None:
    if view.phase not in ("rolling", "fought"):
        return None
    left, right = (_army(options, view, side) for side in SIDES)
    return Sums(
        modifiers={
            "left": modifiers(options, left, right),
            "right": modifiers(options, right, left),
        },
        checks=[
            [
                Check(
                    total=unit.roll + unit.defense,
                    target=check_target(options, view.victor, faction.side),
                )
                for unit in faction.units
                if faction.side and unit.roll is not None
            ]
            for faction in view.factions
        ],
        spent=[[unit.hits >= unit.ht for unit in faction.units] for faction in view.factions],
    )


def _army(options: Options, view: View, side: Side) -> Army:
    paired = zip(options.factions, view.factions, strict=True)
    present = [(card, faction) for card, faction in paired if faction.side == side]
    units = [unit for _, faction in present for unit in faction.units]
    return muster(
        options,
        [card for card, _ in present],
        [(unit, unit.hits - (unit.taken or 0)) for unit in units],
    )
