"""A game's options as a list to read, made from their JSON Schema."""

from collections.abc import Iterator, Mapping
from typing import Any

from turnpost.engine.codec import Json
from turnpost.engine.words import label


def described(schema: Json, chosen: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each option that is set: its label, its value in words, and what it means."""
    for key, value in chosen.items():
        about = schema.get("properties", {}).get(key, {})
        if value is not None and (value or not about.get("readOnly")):
            yield label(key), _in_words(value), about.get("description", "")


def _in_words(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:g}"
        case list():
            named = [one.get("name", one) if isinstance(one, dict) else one for one in value]
            return ", ".join(one if isinstance(one, str) else _in_words(one) for one in named)
        case dict():
            parts = [
                f"{label(key)}: {_in_words(one)}"
                if isinstance(one, dict)
                else f"{label(key).lower()} {_in_words(one)}"
                for key, one in value.items()
                if one is not None
            ]
            nested = any(isinstance(one, dict) for one in value.values())
            return ("\n" if nested else ", ").join(parts) or "none"
    return str(value).replace("_", " ")
