"""What can be wrong with outlines."""

from collections.abc import Collection, Iterable
from itertools import islice

from turnpost.engine import Problem, Refusal
from turnpost.rules.conquest.maps.builder import MAX_PROBLEMS
from turnpost.rules.conquest.maps.model import Map, Territory


def fault(land: Territory, code: str, what: str) -> Problem:
    return Problem(code, f"{land.name!r} (territory {land.id}) {what}")


def too_large(message: str) -> Refusal:
    return Refusal(Problem("outlines_too_large", message))


def refuse_any(problems: Iterable[Problem]) -> None:
    if first := list(islice(problems, MAX_PROBLEMS)):
        raise Refusal(*first)


def mismatches(map: Map, drawn: Collection[int], lacking: str) -> list[Problem]:
    """The map and the file must have the same territories. `lacking` has a place for an id."""
    known = {land.id for land in map.territories}
    missing = (land for land in map.territories if land.id not in drawn)
    return [
        *(
            fault(land, "no_outline", f"has no outline: {lacking.format(land.id)}")
            for land in missing
        ),
        *(
            Problem("unknown_territory", f"the outlines have territory {id}, which the map doesn't")
            for id in drawn
            if id not in known
        ),
    ]
