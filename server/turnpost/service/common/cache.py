"""A bounded cache for values that never change."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

V = TypeVar("V")


class Cache(Generic[V]):
    """Forgets what was used longest ago, once the weights add up to more than `capacity`."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._items: OrderedDict[Hashable, tuple[V, int]] = OrderedDict()

    def get(self, key: Hashable) -> V | None:
        if key not in self._items:
            return None
        self._items.move_to_end(key)
        return self._items[key][0]

    def put(self, key: Hashable, value: V, weight: int = 1) -> V:
        self.forget(key)
        self._items[key] = value, weight
        self._room -= weight
        while self._room < 0 and len(self._items) > 1:
            self.forget(next(iter(self._items)))
        return value

    def forget(self, key: Hashable) -> None:
        if key in self._items:
            self._room += self._items.pop(key)[1]
