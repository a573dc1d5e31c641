"""From what a host asked for to a rule set that is ready to play."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from turnpost.engine.codec import read_options
from turnpost.engine.contract import Rules
from turnpost.engine.problems import Problem, Refusal
from turnpost.engine.seats import SeatInfo
from turnpost.engine.text import fold


def check_seats(rule_set: type[Rules], seats: Sequence[SeatInfo]) -> None:
    problems = []
    fewest, most = rule_set.seat_range
    if not fewest <= len(seats) <= most:
        wanted = str(most) if fewest == most else f"{fewest} to {most}"
        problems.append(f"{rule_set.name} takes {wanted} seats, not {len(seats)}")
    folded = [fold(seat.name) for seat in seats]
    problems += [
        f"two seats are called {seat.name!r}"
        for number, seat in enumerate(seats)
        if folded[number] in folded[:number]
    ]
    teams = {seat.team for seat in seats}
    if teams != {None} and seats and not rule_set.has_teams:
        problems.append(f"{rule_set.name} has no teams")
    elif len(teams) == 1 and None not in teams:
        problems.append("every seat is in the same team, so nobody has an opponent")
    if problems:
        raise Refusal(*(Problem("bad_seats", message, field="seats") for message in problems))


def material_name(rule_set: type[Rules], options: BaseModel) -> str | None:
    """The id or built-in name of the map or scenario that the options ask for."""
    source = rule_set.material_type
    return None if source is None else str(getattr(options, source.kind))


def settled(
    rule_set: type[Rules], options: BaseModel, seats: Sequence[SeatInfo], material: Any
) -> Rules:
    """Goes through JSON, so that the first game is the same as any later one from storage."""
    stored = rule_set(options, seats, material).settle().model_dump(mode="json")
    return rule_set(rule_set.options_type.model_validate(stored), seats, material)


def for_other_seats(rules: Rules, seats: Sequence[SeatInfo]) -> Rules:
    """Options know seats by number, so they go out by name and come back renumbered."""
    check_seats(type(rules), seats)
    written = rules.options.model_dump(mode="json", context=rules.names)
    return settled(type(rules), read_options(type(rules), written, seats), seats, rules.material)
