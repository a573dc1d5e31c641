"""Troops and supply are never made or lost but by a cause that an event reports."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.regimes.player import random_list
from turnpost.engine import Dice, Gate
from turnpost.rules.regimes import Regimes
from turnpost.rules.regimes.start import first_state
from turnpost.testing.table import Table


def stock(rules, state):
    """By regime and by troop type or `supply`: in units, and waiting at locations."""
    atlas, held = rules.atlases[None], Counter()
    for name, regime in zip(atlas.names, state.regimes, strict=True):
        for unit in regime.units.values():
            assert unit.supply >= 0 and unit.ap >= 0 and min(unit.troops.values()) > 0
            assert min(unit.capacity.values(), default=0) >= 0
            held.update({(name, kind): count for kind, count in unit.troops.items()})
            held[name, "supply"] += unit.supply
    for at, works in state.works.items():
        for product, count in works.waiting.items():
            held[atlas.names[atlas.owner(state.owners, at)], product] += count
    return held


def reported(event):
    """Each gain (1) or loss (-1) that the event owns up to."""
    data = event.data
    match event.kind:
        case "production":
            yield 1, {kind: n for kind, n in data["made"].items() if kind != "political"}
            yield -1, {"supply": data["raided"]}
        case "supply":
            yield -1, {"supply": data["used"] + data["raided"]}
        case "raised" | "bolstered":
            yield 1, data["troops"] | {"supply": data["supply"]}
        case "unit_lost":
            yield -1, data["troops"] | {"supply": data["supply"]}
        case "attacked" | "defended":
            yield from ((-1, lost) for lost in data["lost"].values())
        case "struck" | "stores_lost":
            yield -1, data["lost"]


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(["tutorial", "five-crowns"]), st.integers(1, 2))
def test_the_books_balance_after_every_step(seed, scenario, seats):
    played = Table(Regimes, "AB"[:seats], {"scenario": scenario}, seed=str(seed))
    rules, dice = played.rules, Dice(str(seed))
    books = stock(rules, first_state(rules.atlases, None, []))
    for _ in range(45):
        for event in played.last.events:
            for sign, amounts in reported(event):
                for kind, count in amounts.items():
                    books[event.data["regime"], kind] += sign * count
        assert stock(rules, played.state) == books
        if played.phase.over:
            break
        if played.phase.gate is Gate.TURN or dice.below(3):
            played.play_bots()
        else:
            name = rules.names[played.phase.actors[0]]
            played.play({name: random_list(rules, played.view(name), dice)})
