"""Reading `.env`. As in a shell and in Docker Compose, single quotes keep a `$` as it is."""

import os
import re
from pathlib import Path

from dotenv.parser import parse_stream
from dotenv.variables import Variable, parse_variables

_SINGLE_QUOTED = re.compile(r"[^=]*=\s*'")


class BadLine(Exception):
    """The message never quotes the line, which may hold a password."""


def read(path: Path) -> dict[str, str]:
    """Nothing, if there is no such file."""
    values: dict[str, str] = {}
    if not (path.is_file() or path.is_fifo()):
        return values
    with path.open(encoding="utf-8-sig") as file:
        for name, value, (text, first_line), failed in parse_stream(file):
            if failed:
                line = first_line + text.removesuffix(text.lstrip()).count("\n")
                raise BadLine(f"line {line} isn't NAME=value; check its quotes")
            if name and value is not None:
                values[name] = value if _SINGLE_QUOTED.match(text) else _expand(name, value, values)
    return values


def _expand(name: str, value: str, earlier: dict[str, str]) -> str:
    parts = list(parse_variables(value))
    needed = {part.name for part in parts if isinstance(part, Variable) and part.default is None}
    if not all(one in earlier or one in os.environ for one in needed):
        raise BadLine(f"{name} uses a variable that isn't set; to keep a $, use single quotes")
    known = {**os.environ, **earlier}
    return "".join(part.resolve(known) for part in parts)
