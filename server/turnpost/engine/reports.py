"""Events as one seat reads them."""

from collections.abc import Iterable

from turnpost.engine.codec import Json
from turnpost.engine.contract import Rules
from turnpost.engine.events import Event, Report

JOURNAL_KINDS = frozenset({"timeout", "surrender", "boot", "rewind", "game_over"})
"""The kinds of event that are the journal's own. No rule set may use them."""


def report(
    rules: Rules, events: Iterable[Event], seat: int | None, *, routine: bool = True
) -> list[Json]:
    """What `seat` may know of the events, or for None all of it."""
    seen = (event.seen_by(seat, rules.names) for event in events)
    return [
        {"kind": one.kind, "seat": one.seat, "text": _narrate(rules, one), "data": one.data}
        for one in seen
        if one is not None and (routine or not one.routine)
    ]


def _narrate(rules: Rules, seen: Report) -> str:
    match seen.kind:
        case "timeout":
            return f"{seen.seat} sent no orders in time."
        case "surrender":
            return f"{seen.seat} surrendered."
        case "boot":
            return f"{seen.seat} was booted."
        case "rewind":
            return _rewound(rules, **seen.wording) if seen.wording else "The game was rewound."
        case "game_over" if seen.data["winners"]:
            return f"The game is over: {' and '.join(seen.data['winners'])} won."
        case "game_over":
            return f"The game is over, and no seat won ({seen.data['reason']})."
    return rules.narrate(seen)


def _rewound(rules: Rules, turn: int, taken_back_by: int | None) -> str:
    if taken_back_by is None:
        return f"The game was rewound to turn {turn}."
    what = "file" if rules.passes_files else "move"
    return f"{rules.names[taken_back_by]} took back their {what} of turn {turn}."
