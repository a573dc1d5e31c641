"""The game that is played: a generated map, and orders that are valid in every turn.

Garrisons are so deep that no attack captures. So requests can be prepared ahead, a late turn is
as much work as an early one, and the armies after any turn are known without asking a server.
"""

import json
import math
import random
from collections.abc import Sequence
from functools import cached_property
from typing import Any

GARRISON = 5000
BASE_INCOME = 30
BONUS_SIZE, BONUS_VALUE = 5, 3
SENT, KILLED = 5, 3
"""An attack loses all that it sends, and kills 60% of that."""
VARIANTS = 8

Order = dict[str, Any]


class Grid:
    """Territories in rows, numbered from 0."""

    def __init__(self, size: int) -> None:
        self.size, self.width = size, round(math.sqrt(size))
        self.neighbours = [self._around(one) for one in range(size)]
        self.bonuses = [list(range(size)[n : n + BONUS_SIZE]) for n in range(0, size, BONUS_SIZE)]

    def _around(self, one: int) -> list[int]:
        beside = [n for n in (one - 1, one + 1) if n // self.width == one // self.width]
        return [n for n in (*beside, one - self.width, one + self.width) if 0 <= n < self.size]

    def as_warzone(self) -> dict[str, Any]:
        territories = [
            {
                "id": one,
                "name": f"Land {one}",
                "connectedTo": around,
                "coords": [60 * (one % self.width + 1), 60 * (one // self.width + 1)],
            }
            for one, around in enumerate(self.neighbours)
        ]
        bonuses = [
            {"id": n, "name": f"Region {n}", "value": BONUS_VALUE, "territoryIDs": members}
            for n, members in enumerate(self.bonuses)
        ]
        return {"name": f"Grid of {self.size}", "territories": territories, "bonuses": bonuses}

    def options(self, seats: int) -> dict[str, Any]:
        """Two thirds of the land is dealt out."""
        garrisons = dict.fromkeys(("start_armies", "unpicked_armies", "neutral_armies"), GARRISON)
        return {"starts": self.size * 2 // 3 // seats, "base_income": BASE_INCOME, **garrisons}


class Script:
    """Three in ten of a list's orders deploy. The others attack or transfer."""

    def __init__(self, grid: Grid, owners: Sequence[int], orders: int) -> None:
        self.grid, self.owners, self.seats = grid, owners, max(owners) + 1
        luck = random.Random(0)
        self._lists = [
            [self._list(seat, orders, luck) for seat in range(self.seats)] for _ in range(VARIANTS)
        ]

    def _list(self, seat: int, orders: int, luck: random.Random) -> list[Order]:
        land = [one for one, owner in enumerate(self.owners) if owner == seat]
        held = sum(all(self.owners[one] == seat for one in bonus) for bonus in self.grid.bonuses)
        income, deploys = BASE_INCOME + BONUS_VALUE * held, orders * 3 // 10
        routes = [(one, other) for one in land for other in self.grid.neighbours[one]]
        return [
            {"type": "deploy", "territory": one, "armies": (income + n) // deploys}
            for n, one in enumerate(luck.sample(land, deploys))
        ] + [
            {"type": "move", "from": source, "to": target, "armies": SENT}
            for source, target in luck.sample(routes, orders - deploys)
        ]

    @cached_property
    def _bodies(self) -> list[list[bytes]]:
        return [[json.dumps({"orders": one}).encode() for one in turn] for turn in self._lists]

    def body(self, turn: int, seat: int) -> bytes:
        return self._bodies[turn % VARIANTS][seat]

    def armies_after(self, turns: int) -> list[int]:
        armies = [GARRISON] * self.grid.size
        for turn in range(1, turns + 1):
            for seat, orders in enumerate(self._lists[turn % VARIANTS]):
                for order in orders:
                    if order["type"] == "deploy":
                        armies[order["territory"]] += order["armies"]
                    else:
                        armies[order["from"]] -= SENT
                        armies[order["to"]] += SENT if self.owners[order["to"]] == seat else -KILLED
        return armies
