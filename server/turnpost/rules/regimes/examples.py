"""Orders to show as help."""

from collections.abc import Iterable, Iterator

from turnpost.rules.regimes.orders import (
    Attack,
    ChangeHq,
    EndTurn,
    Move,
    Order,
    PlayCard,
    SetProduction,
    Transfer,
)
from turnpost.rules.regimes.scenario.values import POLITICAL, SUPPLY
from turnpost.rules.regimes.view import View

IN_THE_TUTORIAL = (
    "move 1st Rifles -> 0504",
    "attack 0604 with 1st Rifles, 2nd Rifles",
    "produce 60% supply, 40% rifles at Aldmoor for Army HQ",
    "transfer 10 rifles from Army HQ to 1st Rifles by land",
    "assign 1st Rifles to Army HQ",
    "play Air raid on 0604",
    "end turn",
)


def to_try(view: View) -> Iterator[Iterable[Order]]:
    hqs = [unit for unit in view.units if unit.is_hq]
    units = [unit for unit in view.units if not unit.is_hq] + hqs
    shares = {SUPPLY: 60, next(iter(view.models), POLITICAL): 40}
    yield (Move(unit=unit.name, to=to) for unit in units for to in view.reach.get(unit.name, ()))
    yield (Attack(at=at, units=able[:2]) for at, able in view.targets.items())
    yield (
        SetProduction(location=works.name, shares=shares, hq=hqs[0].name if hqs else None)
        for works in view.locations
    )
    yield (
        Transfer.model_validate({"count": 1, "troops": kind, "from": hq.name, "to": unit.name})
        for hq in hqs
        for unit in units
        for kind in list(hq.troops)[:1]
    )
    yield (ChangeHq(unit=one.name, hq=hq.name) for one in units for hq in hqs if hq.name != one.hq)
    yield _cards(view)
    yield [EndTurn()]


def _cards(view: View) -> Iterator[Order]:
    own, enemies = view.units[:1], view.contacts[:1]
    for card in view.hand:
        if card.target is None:
            yield PlayCard(card=card.name)
        elif card.target == "unit":
            yield from (PlayCard(card=card.name, unit=unit.name) for unit in own)
        else:
            aims = (card.target == "hex" and enemies) or own
            yield from (PlayCard(card=card.name, at=aim.at) for aim in aims)
