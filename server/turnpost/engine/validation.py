"""pydantic's errors in plain words. Pages, mail, the API and the command line all show these."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, get_args

from pydantic import ValidationError, WrapValidator
from pydantic_core import PydanticCustomError
from pydantic_core.core_schema import ErrorType

from turnpost.engine.words import count_of

_PYDANTICS_OWN = frozenset(get_args(ErrorType))

_CAUSES = {
    "missing": "this is missing",
    "missing_argument": "this is missing",
    "extra_forbidden": "there is no such field",
    "unexpected_keyword_argument": "there is no such field",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "multiple_of": "must be a multiple of {multiple_of}",
    "finite_number": "must be a number",
    "int_parsing_size": "has too many digits",
    "enum": "must be {expected}",
    "literal_error": "must be {expected}",
    "union_tag_invalid": "{discriminator} must be one of {expected_tags}",
    "union_tag_not_found": "{discriminator} is missing",
    "string_pattern_mismatch": "isn't written in the right form",
    "json_invalid": "isn't valid JSON: {error}",
    "none_required": "must be left empty",
}
_KINDS = {
    "int": "a whole number",
    "float decimal": "a number",
    "bool": "true or false",
    "string bytes": "text",
    "list tuple set": "a list",
    "dict mapping model dataclass": "a set of named fields",
    "date": "a date, such as 2030-06-22",
    "datetime": "a date and time, such as 2030-06-22T20:00Z",
}
"""By the first word of an error's type, as in `int_parsing`."""

_UNION_MEMBER = re.compile(r"(constrained-)?(str|int|float|bool)|.*\[.*\]")
"""pydantic adds to a place the name of each type that it tried there."""


def cause_of(detail: Mapping[str, Any]) -> str:
    kind, facts = detail["type"], detail.get("ctx", {})
    if kind in {"value_error", "assertion_error"}:
        return str(facts.get("error", detail["msg"]))
    if kind not in _PYDANTICS_OWN or "hint" in facts:
        return str(detail["msg"])
    if kind.endswith(("too_short", "too_long")):
        return _length(facts, "character" if kind.startswith(("string", "url")) else "item")
    if kind in _CAUSES:
        return _CAUSES[kind].format_map({name: _plain(fact) for name, fact in facts.items()})
    family = kind.partition("_")[0]
    wanted = next((words for kinds, words in _KINDS.items() if family in kinds.split()), None)
    return f"must be {wanted}" if wanted else "this can't be used here"


def place_of(detail: Mapping[str, Any]) -> str:
    """`seats.1.time_zone` as `seat 2, time zone`. An unknown field stays as it was written."""
    keys: Sequence[str | int] = detail["loc"]
    known = len(keys) - (detail["type"] == "extra_forbidden")
    words: list[str] = []
    for key in keys[:known]:
        if isinstance(key, int):
            words[-1:] = [f"{_singular(words[-1]) if words else 'item'} {key + 1}"]
        elif not _UNION_MEMBER.fullmatch(key):
            words.append(key.replace("_", " "))
    return ", ".join([*(word for word, _ in groupby(words)), *map(str, keys[known:])])


def explained(hint: str) -> WrapValidator:
    """Put it after a pattern, to say in words what the pattern takes."""

    def check(value: Any, validate: Any) -> Any:
        try:
            return validate(value)
        except ValidationError as error:
            if error.errors()[0]["type"] != "string_pattern_mismatch":
                raise
            raise PydanticCustomError("string_pattern_mismatch", "{hint}", {"hint": hint}) from None

    return WrapValidator(check)


def _length(facts: Mapping[str, Any], noun: str) -> str:
    if "max_length" in facts:
        return f"may have at most {count_of(facts['max_length'], noun)}"
    least = facts["min_length"]
    return "can't be empty" if least == 1 else f"needs at least {count_of(least, noun)}"


def _plain(fact: Any) -> str:
    return str(int(fact) if isinstance(fact, float) and fact.is_integer() else fact)


def _singular(noun: str) -> str:
    return re.sub(r"(?:(?<=us)es|(?<=ss)es|(?<=x)es|(?<!s)s)$", "", re.sub(r"ies$", "y", noun))
