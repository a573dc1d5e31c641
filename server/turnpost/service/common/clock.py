"""A game's clock, and the arithmetic of deadlines."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, TypeAdapter, model_validator

from turnpost.engine import Model
from turnpost.engine.words import time_in_words
from turnpost.service.common.schemas import TimeOfDay, TimeZone

MAX_QUIET = timedelta(hours=10)

Period = tuple[datetime, datetime]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_WEEK: tuple[Weekday, ...] = get_args(Weekday)
_SPAN = TypeAdapter(timedelta)


def span(duration: str) -> timedelta:
    return _SPAN.validate_python(duration)


def in_words(duration: str) -> str:
    return time_in_words(span(duration))


def _duration(text: str) -> str:
    if not re.fullmatch(r"P(?=.)([\d.]+[YMWD])*(T([\d.]+[HMS])+)?", text):
        raise ValueError("must be a length of time, such as P3D for 3 days or PT36H for 36 hours")
    with suppress(ValueError):
        if 1 <= span(text).total_seconds() <= 366 * 86400:
            return text
    raise ValueError("must be from 1 second to 366 days")


Duration = Annotated[str, Field(max_length=40, examples=["P3D"]), AfterValidator(_duration)]


class Schedule(Model):
    at: TimeOfDay
    time_zone: TimeZone
    days: list[Weekday] = Field(default=list(_WEEK), min_length=1, max_length=7)
    notice: Duration = "PT6H"
    """The least time that a step gets. One that opens later runs to the time after."""

    def after(self, moment: datetime) -> datetime:
        return self.first_from(moment + span(self.notice))

    def first_from(self, earliest: datetime) -> datetime:
        zone = ZoneInfo(self.time_zone)
        days = (day for day in _days_around(earliest, zone) if _WEEK[day.weekday()] in self.days)
        return next(at for day in days if (at := _instant(day, self.at, zone)) >= earliest)


class TimeBank(Model):
    start: Duration
    """What each seat's bank holds at first."""
    increment: Duration
    """What it gains after each move."""
    cap: Duration
    """The most that it can hold."""

    @model_validator(mode="after")
    def _within_the_cap(self) -> Self:
        if span(self.cap) < max(span(self.start), span(self.increment)):
            raise ValueError("a bank's cap can't be less than its start or its increment")
        return self


class Clock(Model):
    limit: Duration | None = None
    """The time for each step."""
    schedule: Schedule | None = None
    """Instead of a limit: steps resolve at fixed times, and never earlier."""
    bank: TimeBank | None = None
    """Instead of either: each seat has a store of time, which runs while the game waits for it."""
    on_timeout: Literal["wait", "skip", "boot", "bot"] = "wait"
    misses: int | None = Field(None, ge=1, le=100)
    """A seat that misses this many deadlines in a row is booted. With `boot`, the default is 1."""
    vacations: bool = True
    """Whether a player's vacation days put off their timeout."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(kind is not None for kind in (self.limit, self.schedule, self.bank)) != 1:
            raise ValueError("a clock has a limit or a schedule or a bank, and only one of them")
        if self.misses and self.on_timeout == "wait":
            raise ValueError("a seat that is waited for is never booted, so leave out the misses")
        return self

    @property
    def boots_at(self) -> int | None:
        return self.misses or (1 if self.on_timeout == "boot" else None)

    @property
    def skips(self) -> bool:
        return self.on_timeout == "skip" or (self.on_timeout == "boot" and self.boots_at != 1)

    def deadline(self, start: datetime) -> datetime:
        if self.schedule:
            return self.schedule.after(start)
        return start + span(self.bank.start if self.bank else self.limit or "")

    def timing(self) -> str:
        if plan := self.schedule:
            named = ", ".join(day.title() for day in _WEEK if day in plan.days)
            days = "every day" if len(set(plan.days)) == 7 else f"every {named}"
            return f"{days} at {plan.at}, {plan.time_zone} time"
        if bank := self.bank:
            start, gain, cap = map(in_words, (bank.start, bank.increment, bank.cap))
            return f"a time bank of {start}, which gains {gain} after each move, up to {cap}"
        return f"{in_words(self.limit or '')} for each move"

    def describe(self) -> str:
        timing = self.timing()
        late = {"wait": "is waited for", "bot": "is played by a bot"}.get(self.on_timeout)
        if self.boots_at == 1:
            return f"{timing}; a late seat is booted"
        booting = f", and booted after {self.boots_at} misses in a row" if self.boots_at else ""
        return f"{timing}; a late seat {late or 'is skipped'}{booting}"


class QuietHours(Model):
    start: TimeOfDay
    end: TimeOfDay

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        start, end = self._night(date(2000, 1, 1), ZoneInfo("UTC"))
        if end - start > MAX_QUIET:
            raise ValueError("quiet hours may last from a minute to 10 hours")
        return self

    def put_off(self, deadline: datetime, time_zone: str) -> datetime:
        """A deadline in the night moves by the night's length, to give back what was slept away."""
        zone = ZoneInfo(time_zone)
        for day in _days_around(deadline, zone):
            start, end = self._night(day, zone)
            if start <= deadline < end:
                return deadline + min(end - start, MAX_QUIET)
        return deadline

    def _night(self, day: date, zone: ZoneInfo) -> tuple[datetime, datetime]:
        morning = day + timedelta(days=self.end <= self.start)
        return _instant(day, self.start, zone), _instant(morning, self.end, zone)


def after_vacations(started: datetime, deadline: datetime, vacations: Iterable[Period]) -> datetime:
    """A seat's clock stands still while its player is away."""
    for start, end in sorted(vacations):
        if start < deadline and end > started:
            deadline += end - max(start, started)
    return deadline


def time_away(since: datetime, until: datetime, vacations: Iterable[Period]) -> timedelta:
    overlaps = (min(end, until) - max(start, since) for start, end in vacations)
    return sum((max(timedelta(0), overlap) for overlap in overlaps), timedelta(0))


def outside(periods: list[Period], gaps: Iterable[Period]) -> list[Period]:
    """What is left of the periods once the gaps are cut out of them."""
    for gap_start, gap_end in gaps:
        before = [(start, min(end, gap_start)) for start, end in periods if start < gap_start]
        periods = before + [(max(start, gap_end), end) for start, end in periods if end > gap_end]
    return periods


def _days_around(moment: datetime, zone: ZoneInfo) -> Iterator[date]:
    today = moment.astimezone(zone).date()
    return (today + timedelta(days=offset) for offset in range(-1, 9))


def _instant(day: date, at: str, zone: ZoneInfo) -> datetime:
    """A time that the clocks skip is taken an hour on, and one that they repeat the first time."""
    return datetime.combine(day, time.fromisoformat(at), zone).astimezone(UTC)
