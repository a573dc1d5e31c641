from pathlib import Path

from tests.rules.regimes.player import random_list
from tests.rules.regimes.world import EAST, EASTON, WEST, WESTON, event, hq, table, unit
from turnpost.rules.regimes import Regimes
from turnpost.testing.conformance import Conformance


class TestTutorial(Conformance):
    rule_set = Regimes
    golden = Path(__file__).with_name("golden.txt")

    def player(self, rules, view, dice):
        return random_list(rules, view, dice) if view.stage == "orders" and dice.below(2) else None

    def plant(self, secret):
        """West's strength, wealth, script and doings in its rear, all out of East's sight."""
        rear = "0201" if secret % 2 else "0303"
        played = table(
            regimes=[WEST | {"points": secret}, EAST],
            locations=[WESTON | {"output": 500, "produces": {"rifles": secret % 100}}, EASTON],
            units=[
                hq(supply=secret),
                *(
                    unit(f"Unit {secret} {n}", "0202", troops={"guns": n + 1})
                    for n in range(secret % 5)
                ),
                unit("Foot", "0202", troops={"rifles": secret}),
                unit("Picket", "0802", supply=1000, troops={"scouts": 2}, is_hq=True),
                unit("Foe", "1002", "East", supply=1000),
            ],
            events=[event("late_turn", {"type": "message", "text": f"The word is {secret}"})],
        )
        played.begin("A")
        played.play({"A": f"move HQ -> {rear}\nproduce {secret % 100} tanks at Weston\nend turn"})
        played.begin("B")
        played.play({"B": "move Foe -> 0902\nend turn"})
        return played, "B"


class TestCampaign(TestTutorial):
    """Three seats, so the room leads to the full scenario, with two computer regimes."""

    golden = Path(__file__).with_name("golden-campaign.txt")
    seats = ("A", "B", "C")
    options = {"scenario": "war-room"}  # noqa: RUF012
    games = 2
    steps = 20
    samples = 3
