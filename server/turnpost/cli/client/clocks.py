"""A game's clock, and a length of time, as they are typed on the command line."""

import inspect
import re
from collections.abc import Callable
from functools import partial, wraps
from typing import Annotated, Any

import typer

from turnpost.cli.client.options import given
from turnpost.cli.client.terminal import Failure

Clock = dict[str, Any] | None
"""As the API takes it. None if no part of one is given."""
Command = Callable[..., None]
Remove = Annotated[bool, typer.Option("--remove", help="Play with no clock.")]

_LENGTH = re.compile(r"([0-9]+) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?)")
_ISO = {"w": "P{}W", "d": "P{}D", "h": "PT{}H", "m": "PT{}M"}


def duration(typed: str) -> str:
    """As the API takes it."""
    if found := _LENGTH.fullmatch(typed.strip().lower()):
        return _ISO[found[2][0]].format(found[1])
    if typed.upper().startswith("P"):
        return typed.upper()
    raise Failure(f"{typed!r} is no length of time; write it like 3d, 36h or 90m")


def options(**defaults: Any) -> Callable[[Command], Command]:
    """Gives a command the options of a clock, in place of its parameter `clock`."""
    parts = inspect.signature(partial(_clock, **defaults)).parameters

    def add_to(command: Command) -> Command:
        @wraps(command)
        def run(**typed: Any) -> None:
            clock = _clock(**{name: typed.pop(name) for name in parts})
            command(clock=clock, **typed)

        own = inspect.signature(command).parameters.values()
        spliced = [new for one in own for new in (parts.values() if one.name == "clock" else [one])]
        run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [one.replace(kind=one.KEYWORD_ONLY) for one in spliced]
        )
        return run

    return add_to


def require_one(clock: Clock, remove: bool) -> None:
    if bool(clock) == remove:
        raise Failure("give a clock, with --limit, --bank or --at, or else --remove alone")


def _clock(
    limit: Annotated[str | None, typer.Option(help="The time for each move: 3d or 36h.")] = None,
    bank: Annotated[str | None, typer.Option(help="Or a time bank that starts with this.")] = None,
    increment: Annotated[str | None, typer.Option(help="Of --bank: what each move adds.")] = None,
    cap: Annotated[str | None, typer.Option(help="Of --bank: the most that it holds.")] = None,
    at: Annotated[str | None, typer.Option(help="Or a fixed time, such as 20:00.")] = None,
    time_zone: Annotated[str | None, typer.Option(help="Of --at: Europe/Berlin, say.")] = None,
    day: Annotated[list[str] | None, typer.Option(help="Of --at: mon to sun. Repeat it.")] = None,
    notice: Annotated[str | None, typer.Option(help="Of --at: a move's least time.")] = None,
    on_timeout: Annotated[str | None, typer.Option(help="wait, skip, boot or bot.")] = None,
    misses: Annotated[
        int | None, typer.Option(help="How many missed deadlines in a row boot a seat.")
    ] = None,
    vacations: Annotated[
        bool | None, typer.Option(help="Whether a vacation stops a seat's clock.")
    ] = None,
) -> Clock:
    terms = given(start=bank, increment=increment, cap=cap)
    if 0 < len(terms) < 3:
        raise Failure("a time bank needs all of --bank, --increment and --cap")
    lengths = {part: duration(typed) for part, typed in terms.items()} or None
    notice = notice and duration(notice)
    schedule = given(at=at, time_zone=time_zone, days=day or None, notice=notice) or None
    rest = given(on_timeout=on_timeout, misses=misses, vacations=vacations)
    return given(limit=limit and duration(limit), schedule=schedule, bank=lengths, **rest) or None
