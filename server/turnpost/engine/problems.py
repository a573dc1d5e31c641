"""What is wrong with something that a user sent."""

from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from turnpost.engine.validation import cause_of, place_of


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    index: int | None = None
    """The order that it concerns, from 0."""
    line: int | None = None
    """The line of text that it concerns, from 1."""
    field: str | None = None
    incomplete: bool = False
    """The list is merely unfinished, which a draft may be."""

    def __str__(self) -> str:
        if self.line is not None:
            return f"line {self.line}: {self.message}"
        if self.index is not None:
            return f"order {self.index + 1}: {self.message}"
        return self.message

    def to_json(self) -> dict[str, Any]:
        places = {"line": self.line, "field": self.field}
        known = {name: place for name, place in places.items() if place is not None}
        return {"code": self.code, "message": self.message, "index": self.index, **known}


class Refusal(Exception):
    """Input that can't be accepted, with every reason at once."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "; ".join(map(str, self.problems))


def problems_of(error: ValidationError, index: int | None = None) -> list[Problem]:
    return [problem_of(detail, index) for detail in error.errors(include_url=False)]


def problem_of(detail: Any, index: int | None = None) -> Problem:
    """One of pydantic's errors, in words that name the field."""
    place, cause = place_of(detail), cause_of(detail)
    message = cause if not place or cause.startswith(f"{place} ") else f"{place}: {cause}"
    return Problem(detail["type"], message, index, field=".".join(map(str, detail["loc"])) or None)
