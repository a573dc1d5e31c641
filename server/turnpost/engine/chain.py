"""What the chain hashes, field by field, in format 1 of records.

A field that isn't named here is in neither the chain nor the record. So a field can be added to an
input or an event without breaking old records, and covering it takes a new format.
"""

import hashlib
import hmac
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from turnpost.engine import codec
from turnpost.engine.codec import Json
from turnpost.engine.events import Event
from turnpost.engine.inputs import Input

INPUT_FIELDS: dict[str, Any] = {
    "setup": {"kind", "ruling"},
    "orders": {
        "kind": True,
        "ruling": True,
        "lists": {"__all__": {"seat", "orders", "source", "seconds"}},
    },
    "begin": {"kind", "seat"},
    "leave": {"kind", "seat", "reason"},
    "rewind": {"kind", "to_step", "skip"},
    "end": {"kind", "reason", "winners"},
}
"""A `ruling` is left out where there is none, as in every game without a judge."""
EVENT_FIELDS: dict[str, Any] = {
    **dict.fromkeys(["kind", "seat", "data", "audience", "routine"], True),
    "glimpses": {"__all__": {"audience", "seat", "data", "kind"}},
}
"""Those that have their default are left out."""

_INPUT: TypeAdapter[Input] = TypeAdapter(Input)
EVENTS = TypeAdapter(list[Event])


def first_link(rules: str, options: Any, teams: Sequence[str | None], material: Any) -> str:
    """What the chain starts from: all that is fixed before the first roll."""
    return codec.digest([rules, options, teams, material])


def next_link(seed: str, previous: str, sealed: Json) -> str:
    message = previous.encode() + codec.canonical(sealed)
    return hmac.new(seed.encode(), message, "sha256").hexdigest()


def state_digest(state: str) -> str:
    return hashlib.sha256(state.encode()).hexdigest()


def sealed(
    step: int, opens: int | None, version: int, given: Input, events: list[Event], digest: str
) -> Json:
    """The part of an entry that its link vouches for. `digest` is that of its state."""
    each = {"__all__": EVENT_FIELDS}
    hashed = _INPUT.dump_python(given, mode="json", include=INPUT_FIELDS[given.kind])
    if hashed.get("ruling") is None:
        hashed.pop("ruling", None)
    return {
        "step": step,
        "opens": opens,
        "version": version,
        "input": hashed,
        "events": EVENTS.dump_python(events, mode="json", include=each, exclude_defaults=True),
        "state_digest": digest,
    }
