"""Examples of orders that their reader could give as they stand."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from turnpost.engine.contract import Rules

MAX_TRIES = 10
"""For one example. Each try is a check, whose cost grows with the position."""


def for_view(rules: Rules, view: Any) -> list[str]:
    offered = rules.example_orders(view)
    if offered is None:
        return list(rules.examples)
    # What even an empty list lacks, such as a file, is no fault of an example's.
    lacking = rules.check(view, [])

    def is_legal(order: Any) -> bool:
        return all(one.incomplete or one in lacking for one in rules.check(view, [order]))

    def first_legal(tries: Iterable[Any]) -> Iterable[Any]:
        return islice(filter(is_legal, islice(tries, MAX_TRIES)), 1)

    return [rules.write(view, order) for tries in offered for order in first_legal(tries)]
