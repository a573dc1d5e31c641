"""A step's events, each with what every seat could make out of it at that moment."""

from collections.abc import Mapping
from typing import Any

from turnpost.engine import Event, Glimpse
from turnpost.rules.conquest.sight import Sight, seats_in


class Log:
    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self.events: list[Event] = []

    def add(
        self,
        kind: str,
        seat: int,
        data: dict[str, Any],
        *,
        told: int,
        noticed: int = 0,
        hidden: Mapping[str, int] | None = None,
        actor: int = -1,
        goal: int = -1,
        wording: dict[str, Any] | None = None,
    ) -> None:
        """The seats in `told` learn everything, and those in `noticed` that it happened.

        To the latter, a field in `hidden` is null unless they are among the seats given for it,
        and so is the event's seat unless they are in `actor`. Whether armies attack or transfer
        tells whose land they reach, so seats outside `goal` see only a `move`. The
        `wording` is for those in `goal` alone, even among the seats in `told`.
        """
        hidden = hidden or {}
        glimpses = []
        for group in _alike(noticed & ~told, actor, goal, *hidden.values()):
            seen = {key: data[key] if hidden.get(key, group) & group else None for key in data}
            who = seat if actor & group else None
            if not goal & group:
                setting_out = {"from": seen["from"], "to": None, "armies": seen["armies"]}
                glimpses.append(Glimpse(seats_in(group), who, setting_out, "move"))
            elif seen == data and actor & group:
                told |= group
            else:
                glimpses.append(Glimpse(seats_in(group), who, seen))
        audience = None if told == self._sight.everyone else seats_in(told)
        readers = seats_in(goal) if wording else None
        self.events.append(
            Event(
                kind,
                seat,
                data,
                audience,
                tuple(glimpses),
                wording=wording,
                wording_audience=readers,
            )
        )


def _alike(seats: int, *masks: int) -> list[int]:
    """The seats, in groups that no mask divides."""
    if not seats:
        return []
    groups = [seats]
    for mask in masks:
        groups = [part for group in groups for part in (group & mask, group & ~mask) if part]
    return groups
