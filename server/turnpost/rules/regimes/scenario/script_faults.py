"""What is wrong with a scenario's events and cards. A script that passes always comes to an end."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from turnpost.rules.hexes.faults import Fault, Place, in_rounds
from turnpost.rules.regimes.scenario.faults import Survey, unknown
from turnpost.rules.regimes.scenario.model import Scenario
from turnpost.rules.regimes.scenario.script import (
    Bolster,
    CardSpec,
    Condition,
    Effect,
    Fire,
    ForHex,
    ForUnit,
    RaiseUnit,
    Range,
)

MAX_EFFECTS = 3000
"""What all events and cards would run if each ran once, counting the events that they fire."""
MAX_DEPTH = 20

_TOO_LONG = ("events",), f"events and cards may run {MAX_EFFECTS} effects in all, with those fired"


def script_faults(survey: Survey, destinations: Sequence[str]) -> Iterator[Fault]:
    if sum(len(event.effects) for event in survey.scenario.events) > MAX_EFFECTS:
        yield _TOO_LONG
    else:
        yield from in_rounds(_name_faults(survey, destinations), _firing_faults(survey.scenario))


def _name_faults(survey: Survey, destinations: Sequence[str]) -> Iterator[Fault]:
    scenario, names = survey.scenario, _Names(survey)
    for number, event in enumerate(scenario.events):
        yield from survey.regime(("events", number, "regime"), event.regime)
        yield from names.faults(("events", number, "conditions"), event.conditions, event.regime)
        yield from names.faults(("events", number, "effects"), event.effects, event.regime)
    for number, card in enumerate(scenario.cards):
        yield from names.faults(("cards", number, "conditions"), card.conditions, None)
        yield from _card_faults(survey, ("cards", number), card, destinations)


class _Names:
    """Checks each name in a condition or an effect by the field that holds it."""

    def __init__(self, survey: Survey) -> None:
        self.survey, scenario = survey, survey.scenario
        effects = (effect for event in scenario.events for effect in event.effects)
        self.units = [*scenario.units, *(one for one in effects if isinstance(one, RaiseUnit))]
        self.known = {
            "variable": list(scenario.variables),
            "event": [event.name for event in scenario.events],
            "card": [card.name for card in scenario.cards],
        }

    def faults(
        self, table: Place, parts: Sequence[Condition | Effect], regime: str | None
    ) -> Iterator[Fault]:
        for number, part in enumerate(parts):
            yield from self._faults((*table, number), part, getattr(part, "regime", None) or regime)

    def _faults(self, place: Place, part: Condition | Effect, whose: str | None) -> Iterator[Fault]:
        survey = self.survey
        units = (one for one in self.units if whose is None or one.regime in (whose, None))
        if isinstance(part, RaiseUnit):
            yield from survey.unit(place, part, (unit.name for unit in units if unit.is_hq))
            return
        for field in ("regime", "other"):
            yield from survey.regime((*place, field), getattr(part, field, None))
        for field, known in self.known.items():
            yield from unknown((*place, field), field, getattr(part, field, None), known)
        if name := getattr(part, "unit", None):
            yield from unknown((*place, "unit"), "unit", name, (unit.name for unit in units))
        yield from survey.off_map((*place, "at"), getattr(part, "at", None))
        if isinstance(part, Bolster):
            yield from survey.troops((*place, "troops"), part.troops)
        if isinstance(part, Range) and part.at_least is None and part.at_most is None:
            yield place, "give at_least, at_most or both"


def _card_faults(
    survey: Survey, place: Place, card: CardSpec, destinations: Sequence[str]
) -> Iterator[Fault]:
    events = (event.name for event in survey.scenario.events)
    yield from unknown((*place, "event"), "event", card.event, events)
    yield from unknown((*place, "leads_to"), "built-in scenario", card.leads_to, destinations)
    for name in card.regimes:
        yield from survey.regime((*place, "regimes"), name)
    if (card.event is None) == (card.leads_to is None):
        yield place, "give either the event that it fires or the scenario that it leads_to"
    if card.automatic and (card.target or card.leads_to):
        yield place, "an automatic card has nobody to choose a target or a scenario"
    if card.leads_to and card.target:
        yield place, "a card that leads to a scenario has no target"


def _firing_faults(scenario: Scenario) -> Iterator[Fault]:
    events = {event.name: event for event in scenario.events}
    fired = {
        name: [effect.event for effect in event.effects if isinstance(effect, Fire)]
        for name, event in events.items()
    }
    try:
        leaves_first = list(TopologicalSorter(fired).static_order())
    except CycleError as error:
        circle = " fires ".join(reversed(error.args[1]))
        yield ("events",), f"events fire each other for ever: {circle}"
        return
    size: dict[str | None, int] = {None: 0}
    depth: dict[str, int] = {}
    needs: dict[str | None, set[str]] = {None: set()}
    for name in leaves_first:
        size[name] = len(events[name].effects) + sum(size[other] for other in fired[name])
        depth[name] = 1 + max((depth[other] for other in fired[name]), default=0)
        needs[name] = set(_targets(events[name].effects)).union(
            *map(needs.__getitem__, fired[name])
        )
    starts = [event.name for event in scenario.events if event.moment]
    if sum(size[name] for name in [*starts, *(c.event for c in scenario.cards)]) > MAX_EFFECTS:
        yield _TOO_LONG
    if max(depth.values(), default=0) > MAX_DEPTH:
        yield ("events",), f"events may fire one another at most {MAX_DEPTH} deep"
    for number, event in enumerate(scenario.events):
        for need in sorted(needs[event.name]) if event.moment else ():
            yield ("events", number), f"an effect names no {need}, and only a card can choose one"
    for number, card in enumerate(scenario.cards):
        for need in sorted(needs[card.event] - {(card.target or "").removeprefix("own_")}):
            yield ("cards", number, "target"), f"its event needs a chosen {need}"


def _targets(effects: Sequence[Effect]) -> Iterator[str]:
    for effect in effects:
        if isinstance(effect, ForHex | RaiseUnit) and effect.at is None:
            yield "hex"
        elif isinstance(effect, ForUnit) and effect.unit is None:
            yield "unit"
