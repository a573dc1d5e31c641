"""The names of Civilization's leaders, from the keys that its saves hold."""

import re

_KEY = re.compile(rb"LEADER_(\w{1,80})")
_AS_IT_IS = re.compile(r"[IVX]+|ARC|INTEGR")


def leader(key: bytes, slot: int) -> str:
    """Nothing but a leader's key is ever shown, since passwords lie close by."""
    found = _KEY.fullmatch(key)
    words = found[1].decode().replace("_", " ").split() if found else []
    name = " ".join(word if _AS_IT_IS.fullmatch(word) else word.capitalize() for word in words)
    return name or f"Player {slot + 1}"
