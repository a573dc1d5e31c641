"""A game's clock, as a form has it."""

from typing import Any, get_args

from turnpost.engine import Problem, Refusal
from turnpost.service.common.clock import Clock, Weekday, span
from turnpost.web.visitors import Form

DAYS: tuple[str, ...] = get_args(Weekday)
UNITS = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
BANK = {"start": "P3D", "increment": "P1D", "cap": "P7D"}
"""What the form offers."""


def duration(amount: str, unit: str) -> str:
    if not (amount.strip().isdecimal() and len(amount) < 10 and unit in UNITS and int(amount)):
        raise Refusal(Problem("bad_duration", "a length of time must be a whole number, from 1"))
    return f"P{'T' * (unit != 'days')}{int(amount)}{unit[0].upper()}"


def read(form: Form) -> dict[str, Any] | None:
    clock: dict[str, Any] = {
        "on_timeout": form["clock.on_timeout"] or "wait",
        "vacations": form["clock.vacations"] != "no",
    }
    if form["clock.misses"].strip():
        clock["misses"] = form["clock.misses"]
    if form["clock"] == "limit":
        return clock | {"limit": duration(form["clock.amount"], form["clock.unit"])}
    if form["clock"] == "bank":
        bank = {part: duration(form[f"clock.{part}"], form[f"clock.{part}_unit"]) for part in BANK}
        return clock | {"bank": bank}
    if form["clock"] == "schedule":
        days = [day for day in DAYS if form[f"clock.{day}"]]
        plan = {"at": form["clock.at"], "time_zone": form["clock.time_zone"], "days": days}
        return clock | {"schedule": plan | {"notice": duration(form["clock.notice"], "hours")}}
    return None


def fields(clock: Clock | None) -> dict[str, str]:
    """What the form's fields hold for that clock. Without a zone, the reader's own is offered."""
    plan = clock.schedule if clock else None
    bank = clock.bank if clock else None
    lengths = _length("clock.amount", "clock.unit", (clock and clock.limit) or "P3D")
    for part, length in (bank.model_dump() if bank else BANK).items():
        lengths |= _length(f"clock.{part}", f"clock.{part}_unit", length)
    return {
        "clock": "schedule" if plan else "bank" if bank else "limit" if clock else "none",
        **lengths,
        "clock.at": plan.at if plan else "20:00",
        "clock.time_zone": plan.time_zone if plan else "",
        "clock.notice": str(max(1, int(span(plan.notice).total_seconds()) // 3600) if plan else 6),
        "clock.on_timeout": clock.on_timeout if clock else "wait",
        "clock.misses": str(clock.misses or "") if clock else "",
        "clock.vacations": "no" if clock and not clock.vacations else "yes",
        **{f"clock.{day}": "on" if not plan or day in plan.days else "" for day in DAYS},
    }


def _length(amount_field: str, unit_field: str, length: str) -> dict[str, str]:
    seconds = int(span(length).total_seconds())
    unit = next(unit for unit, size in UNITS.items() if seconds % size == 0)
    return {amount_field: str(seconds // UNITS[unit]), unit_field: unit}
