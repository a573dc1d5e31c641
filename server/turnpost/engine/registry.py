"""Finding rule sets, ours like anyone's, through the entry-point group `turnpost.rules`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from turnpost.engine.contract import Rules
from turnpost.engine.problems import Problem, Refusal
from turnpost.engine.text import shorten

_load = cache(EntryPoint.load)


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="turnpost.rules")}


def names() -> list[str]:
    return sorted(_entry_points())


def is_installed(name: str) -> bool:
    return name in _entry_points()


def is_plug_in(name: str) -> bool:
    return not _entry_points()[name].module.startswith("turnpost.")


def rule_set(name: str) -> type[Rules]:
    if not is_installed(name):
        message = f"there is no rule set {shorten(name)!r}; installed are {', '.join(names())}"
        raise Refusal(Problem("unknown_rules", message, field="rules"))
    found: type[Rules] = _load(_entry_points()[name])
    return found
