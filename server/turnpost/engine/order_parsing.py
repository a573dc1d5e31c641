"""Reading an order list, as JSON or as text, and finding every problem with it at once."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

from pydantic import ValidationError
from rapidfuzz.distance import OSA

from turnpost.engine.codec import adapter
from turnpost.engine.contract import Rules
from turnpost.engine.judged import TextOrder
from turnpost.engine.lookalikes import Lookalikes
from turnpost.engine.orders import MAX_ORDERS, FileOrder
from turnpost.engine.problems import Problem, Refusal, problems_of
from turnpost.engine.text import fold, shorten

MAX_LINE = 500
MAX_PROBLEMS = 200

COMMENT = re.compile(r"#(?!-?\d| \d+$)|(?<!:)//")
"""A `#` before a number is an id."""

_BULLET = re.compile(r"^(?:[-*+•◦▪·‣–—]+|\(?\d{1,4}[.)]|o(?= ))\s*")
_ARROW = re.compile(r"\s?(?:[-‐‑‒–—−=]{1,3}>|[→⇒➔➜➝➞➡⟶⮕]\ufe0f?)\s?")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
_REMARK = re.compile(r" \((?=[^()]*\)[.!]?$)| [-–—]{1,2} |[,;.!] | (?=[:;]-?[()DP]|[^\w\s]+$)")
_MARK_IN_NAME = re.compile(r"#|//| \(| [-–—]|[,;.!] ")
_PASS = object()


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
    reading, validate = ParsedOrders(), adapter(type(rules), "order").validate_python
    for index, item in enumerate(items):
        try:
            order = validate(item, context=rules.names)
        except ValidationError as error:
            reading.problems += problems_of(error, index)
            continue
        if isinstance(order, FileOrder):
            reading.problems.append(Problem("not_an_order", "upload the file instead", index))
        else:
            reading.orders.append(order)
            reading.places.append((index, None))
    return reading


def read_lines(
    rules: Rules, view: Any, lines: Iterable[str], reader: "LineReader | None" = None
) -> ParsedOrders:
    """Orders among chat. A line that looks like an order is understood, or is a problem."""
    reading, reader = ParsedOrders(), reader or LineReader(rules, view)
    passed = None
    for number, raw in enumerate(lines, 1):
        for text, found in reader.read(tidy(raw)):
            # Whoever writes `pass`, and then the order that it stands for, means that order once.
            if passed is not None and found == passed and not _is_pass(text):
                passed = None
                continue
            passed = found if _is_pass(text) else passed if found is None else None
            if found is _PASS:
                reading.passes = True
                continue
            index = len(reading.orders) + len(reading.problems)
            _limit(index + len(reading.ignored) + 1)
            if found is None:
                reading.ignored.append((number, text))
            elif isinstance(found, Problem):
                reading.problems.append(replace(found, index=index, line=number))
            else:
                reading.orders.append(found)
                reading.places.append((index, number))
            if len(reading.problems) >= MAX_PROBLEMS:
                return reading
    if reading.passes and reading.orders:
        reading.problems.append(Problem("pass_with_orders", "write `pass` or orders, not both"))
    return reading


def read_text(rules: Rules, view: Any, text: str) -> ParsedOrders:
    """A file of orders, which has to ask for an empty list."""
    if not rules.parses_orders:
        return ParsedOrders([TextOrder(text=text)], [(0, None)])
    reading = read_lines(rules, view, text.splitlines())
    if reading.is_blank:
        hint = f"they start with {', '.join(rules.verbs)}; write `pass` for an empty list"
        reading.problems.append(Problem("no_orders", f"no orders: {hint}"))
    return reading


class LineReader:
    """Reads the tidy lines of one list. A line may hold several orders, and a comment."""

    def __init__(
        self, rules: Rules, view: Any, is_harmless: Callable[[str], bool] | None = None
    ) -> None:
        """`is_harmless` tells of a line that it is no order, whatever it looks like."""
        self._rules, self._view = rules, view
        self._is_harmless = is_harmless or (lambda line: line in self._position)

    @cached_property
    def lookalikes(self) -> Lookalikes:
        return Lookalikes(self._rules, self._view, lambda line: is_order(self._parse(line)))

    def read(self, line: str) -> Iterator[tuple[str, Any]]:
        """Each part of the line, with its order, its `Problem`, or None for chat."""
        if not line or COMMENT.match(line):
            return
        for text, found in self._parts(line):
            if (
                found is None
                and self.lookalikes.resembles_order(text)
                and not self._is_harmless(text)
            ):
                yield text, self._unread(text)
            elif not text.startswith("#"):
                yield text, found

    def holds_order(self, line: str) -> bool:
        """Whether the line has an order in it, or what would refuse a list."""
        return any(found not in (None, _PASS) for _, found in self.read(line))

    def parse_whole(self, line: str) -> Any:
        """Like `parse_line`, but for several orders it gives the first fault, or the last order."""
        found = None
        for part in islice(self._split(line), MAX_LINE):
            if not is_order(found := parse_line(self._rules, self._view, part)):
                break
        return found

    def _parts(self, line: str) -> Iterator[tuple[str, Any]]:
        # A name may hold any mark, so a line that is an order as it stands is left whole.
        if ";" not in line and is_order(found := self._parse(line)):
            yield line, found
            return
        parts = self._split(next(self._cuts(line, COMMENT), (line, ""))[0])
        first = next(parts, "")
        if (found := self._parse_with_remark(first)) is None:
            yield line, None
            return
        yield first, found
        for part in parts:
            found = self._parse_with_remark(part)
            yield part, self._unread(part) if found is None else found

    def _split(self, line: str) -> Iterator[str]:
        """At each `;` before a verb. Any other may part the names within an order."""
        if ";" not in line:
            return iter([line])
        verbs = "|".join(map(re.escape, [*self._rules.verbs, *self._rules.everyday_verbs, "pass"]))
        parts = re.split(rf"(?i);(?= ?(?:(?:{verbs})\b|$))", line)
        return filter(None, map(str.strip, parts))

    def _parse_with_remark(self, text: str) -> Any:
        """Plain words after a mark of punctuation are a comment, unless they are the order's."""
        found = self._parse(text)
        if is_order(found) or len(text) > MAX_LINE:
            return found
        for order, remark in reversed(list(self._cuts(text, _REMARK))):
            # A lone verb, as in "Stop - I need to think", is more likely chat.
            if " " in order and is_order(bare := self._parse(order)):
                if is_order(whole := self._parse(f"{order} {remark.rstrip(').!')}")):
                    return whole
                return bare if self.lookalikes.is_plain(remark) else found
        return found

    def _cuts(self, line: str, marks: re.Pattern[str]) -> Iterator[tuple[str, str]]:
        """At each mark that can't be in a name: `Congo (Nort)` must not pass for `Congo`."""
        for mark in islice(marks.finditer(line), 10):
            before = line[: mark.start()].rstrip()
            if not fold(before[-MAX_LINE:]).endswith(self._names_up_to_a_mark):
                yield before, line[mark.end() :]

    @cached_property
    def _names_up_to_a_mark(self) -> tuple[str, ...]:
        names = self.lookalikes.names
        starts = (name[: mark.start()] for name in names for mark in _MARK_IN_NAME.finditer(name))
        return tuple(set(filter(None, map(fold, starts))))

    @cached_property
    def _position(self) -> set[str]:
        return set(map(tidy, self._rules.describe(self._view).splitlines()))

    def _parse(self, text: str) -> Any:
        if _is_pass(text):
            if self._rules.pass_means is None:
                return _PASS
            text = self._rules.pass_means
        return parse_line(self._rules, self._view, text)

    def _unread(self, text: str) -> Problem:
        meant = self.lookalikes.suggestion(text)
        verbs = ", ".join(self._rules.verbs)
        hint = f"did you mean `{meant}`?" if meant else f"orders start with {verbs}."
        return Problem(
            "not_an_order",
            f"{shorten(text)!r} looks like an order, but can't be read as one; {hint} "
            "If it is only chat, start it with # and a space",
        )


def _is_pass(text: str) -> bool:
    return text.casefold().rstrip(".!") == "pass"


def is_order(found: Any) -> bool:
    """For what `parse_line` gives."""
    return found is not None and not isinstance(found, Problem)


def tidy(line: str) -> str:
    """A line without its bullet, odd spaces and fancy arrows."""
    if line.isascii() and ">" not in line:  # Most lines, and a mail has hundreds.
        return _BULLET.sub("", " ".join(line.split()))
    spaced = " ".join(_INVISIBLE.sub("", line).split())
    return _ARROW.sub(" -> ", _BULLET.sub("", spaced)).strip()


def parse_line(rules: Rules, view: Any, line: str) -> Any:
    """A tidy line as an order, a `Problem`, or None for chat."""
    word, space, rest = line.partition(" ")
    verb = word.casefold().rstrip(":.!,;")
    if verb in rules.verbs or verb in rules.everyday_verbs:
        return _parse(rules, view, verb + space + rest)
    for meant in rules.verbs:
        if OSA.distance(verb, meant, score_cutoff=2) <= (2 if len(meant) > 5 else 1):
            corrected = _parse(rules, view, meant + space + rest)
            if is_order(corrected) or (
                corrected is not None and rest.partition(" ")[0].isdecimal()
            ):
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
