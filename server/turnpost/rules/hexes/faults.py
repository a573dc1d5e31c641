"""What a rule set's own checks of a scenario or an order are made of."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NoReturn

from turnpost.engine import Problem, Refusal

Place = tuple[str | int, ...]
"""The keys, and the indexes from 0, that lead to a value in the file."""
Fault = tuple[Place, str]


def refuse(code: str, message: str) -> NoReturn:
    raise Refusal(Problem(code, message))


def in_rounds(*rounds: Iterator[Fault]) -> Iterator[Fault]:
    """The faults of the first round that has any, as each takes those before it for granted."""
    for faults in rounds:
        if first := next(faults, None):
            return chain([first], faults)
    return iter(())


def repeated(keys: Iterable[object]) -> Iterator[int]:
    """The index of each key that an earlier one equals."""
    seen = set()
    for index, key in enumerate(keys):
        if key in seen:
            yield index
        seen.add(key)
