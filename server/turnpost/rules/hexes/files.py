"""Reading a scenario file: TOML, or the same structure as JSON."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from turnpost.engine import Problem, Refusal, decode
from turnpost.engine.problems import problem_of
from turnpost.engine.text import shorten
from turnpost.rules.hexes.faults import Fault, Place

M = TypeVar("M", bound=BaseModel)

MAX_BYTES = 4 * 1024 * 1024
MAX_NESTING = 20
MAX_VALUES = 200_000
MAX_PROBLEMS = 50

# Strings and comments, to be skipped, and then the marks that nest or end a key.
_TOKEN = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'''
    r"""|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+|(?P<mark>[\[\]{}.,=\n])""",
    re.DOTALL,
)


def read_scenario(
    data: bytes,
    model: type[M],
    rules: str,
    faults: Callable[[M], Iterable[Fault]] = lambda scenario: (),
) -> M:
    """The file as `model`, which has the fields `rules` and `name`. Raises `Refusal`.

    `faults` finds what is wrong across fields, such as a unit that stands off the map.
    """
    if len(data) > MAX_BYTES:
        raise Refusal(Problem("too_large", f"a scenario may have at most {MAX_BYTES >> 20} MB"))
    # Text copied from a web page has no-break spaces.
    lines = decode(data).removeprefix("\ufeff").replace("\xa0", " ").splitlines()
    document = _parse("\n".join(lines))
    _check_rules(document, rules)
    try:
        scenario = model.model_validate({**document, "rules": rules})
    except ValidationError as error:
        details = error.errors(include_url=False)[:MAX_PROBLEMS]
        raise Refusal(*(_invalid(document, detail) for detail in details)) from None
    if found := list(islice(faults(scenario), MAX_PROBLEMS)):
        raise Refusal(*(_located(document, "bad_scenario", *fault) for fault in found))
    return scenario


def _parse(text: str) -> dict[str, Any]:
    # Each value can be a mistake, and describing one takes about a kilobyte.
    if text.count(",") + text.count("=") + text.count("[[") > MAX_VALUES:
        raise Refusal(Problem("too_large", f"a scenario may have at most {MAX_VALUES} values"))
    _check_nesting(text)
    is_json = text.lstrip().startswith("{")
    try:
        document: dict[str, Any] = (
            json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
        )
    except ValueError as error:
        line = re.search(r"line (\d+),? column", str(error))
        message = f"this is not valid {'JSON' if is_json else 'TOML'}: {shorten(str(error), 200)}"
        raise Refusal(Problem("bad_syntax", message, line=line and int(line[1]))) from None
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} is given twice")
        table[key] = value
    return table


def _check_nesting(text: str) -> None:
    """Before parsing: both parsers recurse, and TOML's is quadratic in a dotted key's length."""
    depth = dots = 0
    for token in _TOKEN.finditer(text):
        if mark := token["mark"]:
            depth += (mark in "[{") - (mark in "]}")
            dots = dots + 1 if mark == "." else 0
            if max(depth, dots) > MAX_NESTING:
                message = f"brackets and dotted keys may nest at most {MAX_NESTING} deep"
                line = text.count("\n", 0, token.start()) + 1
                raise Refusal(Problem("too_deep", message, line=line))


def _check_rules(document: dict[str, Any], rules: str) -> None:
    named = document.get("rules")
    if not isinstance(named, str):
        message = f'rules: the file must name its rule set at the top, as in rules = "{rules}"'
        raise Refusal(Problem("no_rules", message, field="rules"))
    if named.strip().casefold() != rules:
        message = f"rules: this scenario is for {shorten(named)!r}, not {rules!r}"
        raise Refusal(Problem("other_rules", message, field="rules"))


def _invalid(document: dict[str, Any], detail: Any) -> Problem:
    cause = problem_of({**detail, "loc": ()})
    is_date = cause.code.startswith("date_")
    message = "write a date as year, month and day: 1941-06-22" if is_date else cause.message
    return _located(document, cause.code, detail["loc"], message)


def _located(document: dict[str, Any], code: str, place: Place, cause: str) -> Problem:
    """Names the place as its author would: `units #3 (7th Army), at`."""
    words: list[str] = []
    value: Any = document
    for key in place:
        if isinstance(key, int) and words:
            value = value[key] if isinstance(value, list) and key < len(value) else None
            name = value.get("name") if isinstance(value, dict) else None
            words[-1] += f" #{key + 1}" + (f" ({shorten(name)})" if isinstance(name, str) else "")
        else:
            value = value.get(key) if isinstance(value, dict) else None
            words.append(shorten(str(key)))
    message = f"{', '.join(words)}: {cause}" if words else cause
    field = ".".join(shorten(str(key)) for key in place)
    return Problem(code, _printable(message), field=_printable(field) or None)


def _printable(text: str) -> str:
    """JSON can spell half a surrogate pair, which no answer could then be encoded with."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text)
