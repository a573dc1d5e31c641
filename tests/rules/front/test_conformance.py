from pathlib import Path

from tests.rules.front.field import Field, blue, red
from turnpost.rules.front import Front
from turnpost.rules.front.checks import offer
from turnpost.rules.front.orders import AssignReserve, Attack, EndPhase, Mission, Move, Replace
from turnpost.rules.front.plan import Plan
from turnpost.testing import Conformance


class TestFront(Conformance):
    rule_set = Front
    golden = Path(__file__).with_name("golden.txt")
    secrets = (3, 9)

    def player(self, rules, view, dice):
        """Half of the time, whatever is legal among orders picked at random."""
        if dice.below(2) or not view.units:
            return None
        plan, hexes = Plan(rules.theatre, view), rules.theatre.grid.hexes
        for _ in range(40):
            unit, other = dice.choice(view.units), dice.choice(view.units)
            mission = dice.choice(plan.kind(unit).missions or ["patrol"])
            cargo = [other.id] if mission == "transport" else []
            ideas = [
                Move(unit=unit.id, to=dice.choice(unit.reach or hexes)),
                Attack(at=dice.choice(unit.targets or hexes), units=[unit.id]),
                Mission(unit=unit.id, mission=mission, at=dice.choice(hexes), cargo=cargo),
                AssignReserve(unit=unit.id, to=other.id),
                Replace(unit=unit.id),
            ]
            for order in dice.shuffled(ideas):
                offer(plan, order)
        return plan.orders + [EndPhase()] * (not plan.orders or dice.below(2))

    def plant(self, secret):
        game = Field(blue("Watch", "infantry", "1206"), red("Hidden", "armour", "1806", secret))
        return game.until("e").end(f"move Hidden to 180{secret}").next_turn(), "A"
