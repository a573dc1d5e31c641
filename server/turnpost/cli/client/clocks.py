"""A game's clock, and a length of time, as they are typed on the command line."""

import re
from typing import Annotated, Any

import typer

from turnpost.cli.client.terminal import Failure

Limit = Annotated[str | None, typer.Option(help="The time for each move, such as 3d or 36h.")]
Bank = Annotated[str | None, typer.Option(help="Or a time bank that starts with this much.")]
Increment = Annotated[str | None, typer.Option(help="Of --bank: what each move adds.")]
Cap = Annotated[str | None, typer.Option(help="Of --bank: the most that it holds.")]
At = Annotated[str | None, typer.Option(help="Or a fixed time, such as 20:00.")]
TimeZone = Annotated[str | None, typer.Option(help="Of --at: Europe/Berlin, say.")]
Days = Annotated[list[str] | None, typer.Option(help="Of --at: mon to sun. Repeat it.")]
OnTimeout = Annotated[str | None, typer.Option(help="wait, skip, boot or bot.")]
Misses = Annotated[int | None, typer.Option(help="How many missed deadlines in a row boot a seat.")]
Vacations = Annotated[bool | None, typer.Option(help="Whether a vacation stops a seat's clock.")]

_LENGTH = re.compile(r"([0-9]+) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?)")
_ISO = {"w": "P{}W", "d": "P{}D", "h": "PT{}H", "m": "PT{}M"}


def duration(typed: str) -> str:
    """As the API takes it."""
    if found := _LENGTH.fullmatch(typed.strip().lower()):
        return _ISO[found[2][0]].format(found[1])
    if typed.upper().startswith("P"):
        return typed.upper()
    raise Failure(f"{typed!r} is no length of time; write it like 3d, 36h or 90m")


def clock(
    limit: str | None,
    bank: str | None,
    increment: str | None,
    cap: str | None,
    at: str | None,
    time_zone: str | None,
    days: list[str] | None,
    on_timeout: str | None,
    misses: int | None,
    vacations: bool | None,
) -> dict[str, Any] | None:
    """None if no part of one is given."""
    terms = given(start=bank, increment=increment, cap=cap)
    if 0 < len(terms) < 3:
        raise Failure("a time bank needs all of --bank, --increment and --cap")
    lengths = {part: duration(typed) for part, typed in terms.items()} or None
    schedule = given(at=at, time_zone=time_zone, days=days or None) or None
    rest = given(on_timeout=on_timeout, misses=misses, vacations=vacations)
    return given(limit=limit and duration(limit), schedule=schedule, bank=lengths, **rest) or None


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
