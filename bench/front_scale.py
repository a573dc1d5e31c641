"""The end of a `front` turn in a generated campaign, against one a tenth of its size.

    python -m bench.front_scale

Each timing is a whole step: loading the state, the upkeep, storing the state and sealing it.
"""

import json
import math
import random
import statistics
import sys
import time
from typing import Any

from turnpost.engine import journal
from turnpost.engine.inputs import OrderList, Orders
from turnpost.rules.front import Front
from turnpost.rules.front.material import Scenarios
from turnpost.testing.table import Table

UNITS = 3300
HEXES_PER_UNIT = 4
MAX_RATIO = 15
SIDES = ("West", "East")


def campaign(units: int) -> dict[str, Any]:
    """Two armies on a square map with rail and cities throughout, and raiders behind each."""
    luck = random.Random(units)
    size = round(math.sqrt(units * HEXES_PER_UNIT))
    lines = range(4, size + 1, 8)
    cities = [
        {"name": f"City {column}-{row}", "at": (column, row), "owner": SIDES[column > size // 2]}
        for column in lines
        for row in lines
    ]
    hexes = [(column, row) for column in range(1, size + 1) for row in range(1, size + 1)]
    entries = []
    for number, at in enumerate(luck.sample(hexes, units)):
        is_raider = number % 20 == 19
        side = SIDES[(at[0] > size // 2) != is_raider]
        entry = {"name": f"Unit {number}", "side": side, "strength": 5, "at": at}
        hqs = [one["name"] for one in entries[-100:] if one["side"] == side and one["kind"] == "hq"]
        if number % 10 == 0:
            bases = [city["at"] for city in cities if city["owner"] == side]
            entry |= {"kind": "fighter", "at": luck.choice(bases)}
        elif number % 10 == 1 or not hqs:
            entry |= {"kind": "hq"}
        elif number % 10 == 2:
            entry |= {"kind": "artillery", "hq": hqs[-1], "reserve": True, "at": None}
        else:
            entry |= {"kind": luck.choice(["infantry", "armour"]), "hq": hqs[-1]}
        entries.append(entry)
    return {
        "rules": "front",
        "name": f"A campaign of {units} units",
        "start": "1941-06-22",
        "turns": 10,
        "map": ["".join(luck.choices(".fh", (7, 2, 1), k=size)) for _ in range(size)],
        "rails": [[(1, row), (size, row)] for row in lines],
        "sides": [
            {"name": name, "supply": [(edge, row) for row in lines], "replacements": units}
            for name, edge in zip(SIDES, (1, size), strict=True)
        ],
        "cities": cities,
        "units": entries,
    }


def at_the_last_phase(units: int) -> Table:
    """In phase f, after a turn in which bots have flown, marched and fought."""
    table = Table(Front, material=Scenarios().read(json.dumps(campaign(units)).encode()))
    for _ in "abcde":
        table.play_bots()
    return table


def seconds_to_end_turn(table: Table) -> float:
    given = Orders((OrderList(table.state.actor, [{"type": "end_phase"}]),))
    started = time.process_time()
    entry = journal.advance(table.rules, table.seed, table.last, given)
    seconds = time.process_time() - started
    assert entry.phase.turn == 2
    return seconds


def measure(units: int = UNITS, rounds: int = 15) -> tuple[float, float]:
    """Median CPU seconds for a tenth of the campaign and for all of it, timed in turns."""
    tables = at_the_last_phase(units // 10), at_the_last_phase(units)
    timings = [[seconds_to_end_turn(table) for table in tables] for _ in range(rounds)]
    small, large = map(statistics.median, zip(*timings, strict=True))
    return small, large


def ratio(units: int = UNITS, rounds: int = 15) -> float:
    small, large = measure(units, rounds)
    return large / small


def main() -> int:
    small, large = measure()
    print(f"{UNITS // 10} units: {small * 1000:.1f} ms; {UNITS} units: {large * 1000:.1f} ms")
    print(f"ratio {large / small:.1f}, of at most {MAX_RATIO}")
    return 0 if large / small <= MAX_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
