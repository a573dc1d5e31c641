"""Reading an order list, as JSON or as text, and finding every problem with it at once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError
from rapidfuzz.distance import OSA

from turnpost.engine.codec import adapter
from turnpost.engine.contract import Rules
from turnpost.engine.orders import MAX_ORDERS, FileOrder
from turnpost.engine.problems import Problem, Refusal, problems_of
from turnpost.engine.text import shorten

MAX_LINE = 500
MAX_PROBLEMS = 200

_BULLET = re.compile(r"^(?:[-*+•◦▪·‣–—]+|\(?\d{1,4}[.)]|o(?= ))\s*")
_ARROW = re.compile(r"\s?(?:[-‐‑‒–—−=]{1,3}>|[→⇒➔➜➝➞➡⟶⮕]\ufe0f?)\s?")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
_COMMENT = re.compile(r"#|//")


@dataclass
class ParsedOrders:
    """The orders that could be read, and where each stood in what was sent."""

    orders: list[Any] = field(default_factory=list)
    places: list[tuple[int, int | None]] = field(default_factory=list)
    """Each order's index and, for text, its line."""
    problems: list[Problem] = field(default_factory=list)
    ignored: list[tuple[int, str]] = field(default_factory=list)
    """Lines that aren't orders, with their numbers."""
    passes: bool = False
    """The text says `pass`, which asks for an empty list."""

    @property
    def is_blank(self) -> bool:
        return not (self.orders or self.problems or self.passes)

    def located(self, problem: Problem) -> Problem:
        """A problem that the rules found, at the place where its author sees that order."""
        if problem.index is None:
            return problem
        index, line = self.places[problem.index]
        return replace(problem, index=index, line=line)


def read_json(rules: Rules, items: Sequence[Any]) -> ParsedOrders:
    _limit(len(items))
    reading = ParsedOrders()
    for index, item in enumerate(items):
        try:
            order = adapter(type(rules), "order").validate_python(item, context=rules.names)
        except ValidationError as error:
            reading.problems += problems_of(error, index)
            continue
        if isinstance(order, FileOrder):
            reading.problems.append(Problem("not_an_order", "upload the file instead", index))
        else:
            reading.orders.append(order)
            reading.places.append((index, None))
    return reading


def read_lines(rules: Rules, view: Any, lines: Iterable[str]) -> ParsedOrders:
    """Orders among chat, as in a mail."""
    reading = ParsedOrders()
    for number, raw in enumerate(lines, 1):
        line = tidy(raw)
        if not line or _COMMENT.match(line):
            continue
        if line.casefold().rstrip(".!") == "pass":
            reading.passes = True
            continue
        index = len(reading.orders) + len(reading.problems)
        _limit(index + len(reading.ignored) + 1)
        found = parse_line(rules, view, line)
        if found is None:
            reading.ignored.append((number, line))
        elif isinstance(found, Problem):
            reading.problems.append(replace(found, index=index, line=number))
        else:
            reading.orders.append(found)
            reading.places.append((index, number))
        if len(reading.problems) >= MAX_PROBLEMS:
            break
    if reading.passes and reading.orders:
        reading.problems.append(Problem("pass_with_orders", "write `pass` or orders, not both"))
    return reading


def read_text(rules: Rules, view: Any, text: str) -> ParsedOrders:
    """A file of orders. It may have a title on top, but any other stray line is a lost order."""
    reading = read_lines(rules, view, text.splitlines())
    lines = [line for _, line in reading.places] + [one.line for one in reading.problems]
    first = min(filter(None, lines), default=0)
    hint = f"orders start with {', '.join(rules.verbs)}"
    title = [item for item in reading.ignored if item[0] < first]
    reading.problems += [
        Problem("not_an_order", f"{shorten(line)!r} is not an order; {hint}", line=number)
        for number, line in reading.ignored[len(title) :]
    ]
    reading.ignored = title
    if reading.is_blank:
        reading.problems.append(Problem("no_orders", "no orders; write `pass` for an empty list"))
    return reading


def tidy(line: str) -> str:
    """A line without its bullet, odd spaces and fancy arrows."""
    spaced = " ".join(_INVISIBLE.sub("", line).split())
    return _ARROW.sub(" -> ", _BULLET.sub("", spaced)).strip()


def parse_line(rules: Rules, view: Any, line: str) -> Any:
    """A tidy line as an order, a `Problem`, or None for chat."""
    word, space, rest = line.partition(" ")
    verb = word.casefold().rstrip(":.!,;")
    if verb in rules.verbs:
        return _parse(rules, view, verb + space + rest)
    for meant in rules.verbs:
        if OSA.distance(verb, meant, score_cutoff=2) <= (2 if len(meant) > 5 else 1):
            corrected = _parse(rules, view, meant + space + rest)
            if corrected is not None and not isinstance(corrected, Problem):
                return Problem("unknown_verb", f"{word!r} is not an order; did you mean {meant!r}?")
    return None


def problems_with(rules: Rules, view: Any, reading: ParsedOrders, *, draft: bool) -> list[Problem]:
    """Everything that stops the list from being stored, in the list's own sequence."""
    # With an order unread, what the rest leaves undone says nothing.
    lenient = draft or bool(reading.problems)
    found = reading.problems + [
        reading.located(problem)
        for problem in rules.check(view, reading.orders)
        if not (problem.incomplete and lenient)
    ]
    found.sort(key=lambda p: (p.line is None and p.index is None, p.line or 0, p.index or 0))
    return found[:MAX_PROBLEMS]


def _parse(rules: Rules, view: Any, line: str) -> Any:
    if len(line) > MAX_LINE:
        return Problem("line_too_long", f"an order may have at most {MAX_LINE} characters")
    try:
        return rules.parse(view, line)
    except ValidationError as error:
        return problems_of(error)[0]


def _limit(count: int) -> None:
    if count > MAX_ORDERS:
        raise Refusal(Problem("too_many_orders", f"a list may have at most {MAX_ORDERS} orders"))
