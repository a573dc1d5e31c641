"""Values as people read them: the templates' filters."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from turnpost.engine.words import label, time_in_words


@pass_context
def local(context: Context, moment: datetime, exact: bool = False) -> str:
    there = moment.astimezone(ZoneInfo(context["zone"]))
    return f"{there:%a} {there.day} {there:%b, %H:%M}{f':{there:%S}' if exact else ''} {there:%Z}"


@pass_context
def day(context: Context, moment: datetime) -> str:
    """With its year, for what may be long ago."""
    there = moment.astimezone(ZoneInfo(context["zone"]))
    return f"{there.day} {there:%b %Y}"


@pass_context
def from_now(context: Context, moment: datetime) -> str:
    ahead = moment - context["now"]
    return f"in {roughly(ahead)}" if ahead > timedelta() else f"{roughly(ahead)} ago"


def roughly(span: timedelta) -> str:
    seconds = abs(span.total_seconds())
    sizes = (("day", 86400), ("hour", 3600), ("minute", 60))
    unit, length = next((pair for pair in sizes if seconds >= 4 * pair[1]), sizes[-1])
    return counted(max(1, int(seconds // length)), unit)


def length_of_time(seconds: float) -> str:
    return time_in_words(timedelta(seconds=seconds), 2)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def stopwatch(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 2), 60)
    hours, minutes = divmod(int(minutes), 60)
    return f"{hours} h " * bool(hours) + f"{minutes} min " * bool(minutes) + f"{rest:.2f} s"


def ordinal(number: int) -> str:
    endings = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def as_choice(value: str, as_is: bool = False) -> tuple[str, str]:
    """A value, and its text in a drop-down list."""
    return value, value if as_is else label(value)


def sentence(message: object) -> str:
    text = str(message)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def prose(text: str) -> Markup:
    """Text with `code` in backquotes."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


FILTERS = (
    local,
    day,
    from_now,
    roughly,
    length_of_time,
    counted,
    stopwatch,
    ordinal,
    label,
    sentence,
    prose,
    as_choice,
)
