"""The directory, in which members find each other by name. It holds no address."""

from collections import Counter
from functools import cached_property

from turnpost.engine import Model, Name, NameIndex, Problem, Refusal
from turnpost.service.common import Caller, Server
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.store import directory


class Member(ResponseModel):
    id: str
    """Give it as a seat's `player` to invite them."""
    name: str


class MemberFilter(Model):
    search: Name | None = None
    """Part of their name."""


async def listed(
    server: Server, caller: Caller, paging: Paging, search: str | None = None
) -> Page[Member]:
    caller.require_member()
    skip = paging.number or 0
    found = await directory.listed(server.db, search, skip, paging.limit + 1)
    members = [Member(id=id, name=name) for id, name in found]
    return paging.page(members, lambda _: skip + paging.limit)


class Choices:
    """The directory as a form offers it."""

    def __init__(self, members: list[tuple[str, str]]) -> None:
        self._names = dict(members)

    @property
    def labels(self) -> list[str]:
        """Namesakes have their ids after their names."""
        alike = Counter(name.casefold() for name in self._names.values())
        return [
            name if alike[name.casefold()] == 1 else f"{name} (#{id})"
            for id, name in self._names.items()
        ]

    def find(self, typed: str) -> Member | None:
        """By a label or an id. None if it is an address instead."""
        if "@" in typed and not (typed in self._index or typed.endswith(")")):
            return None
        id = typed.rpartition("(#")[2].removesuffix(")")
        found = id if id in self._names else self._index.find(typed)
        if isinstance(found, Problem):
            raise Refusal(found)
        return Member(id=found, name=self._names[found])

    @cached_property
    def _index(self) -> NameIndex[str]:
        return NameIndex("member", ((name, id) for id, name in self._names.items()))


async def choices(server: Server, caller: Caller) -> Choices:
    """Empty for a mailed link, which opens only its own game."""
    return Choices([] if caller.only_game else await directory.listed(server.db))
