"""A capture's sentence says whose land it was, to those who could see that just then."""

import json

import pytest

from tests.rules.conquest.tables import woods


@pytest.mark.parametrize(
    ("fog", "told"), [("none", "ABC"), ("light", "ABC"), ("normal", "AB"), ("complete", "B")]
)
def test_the_loser_is_named_as_far_as_the_fog_allows(fog, told):
    table = woods("Ash A 30, Cedar B 1, Dell B 1, Elm C 1", "A B C", fog=fog, multi_attack=True)
    table.play({"A": "move 29 Ash to Birch\nmove 20 Birch to Cedar", "B": "pass", "C": "pass"})

    def reads(name):
        return any("The land was B's." in event["text"] for event in table.report(name))

    assert "".join(filter(reads, "ABC")) == told
    assert reads(None)
    assert "loser" not in json.dumps(table.record())
