"""Options for a small game of each rule set."""

from tests.harness.club import FACE_OFF

OPTIONS = {
    "conquest": FACE_OFF,
    "front": {"scenario": "tutorial"},
    "regimes": {"scenario": "tutorial"},
    "battle": {},
    "relay": {},
}


def faction(name, units):
    return {"name": name, "order_skill": 1, "characters": 1, "units": units}
