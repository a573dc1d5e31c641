"""`NAME.toml`, in which the admin says what a judge is and what it may do."""

import re
import tomllib
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, ValidationError, field_validator, model_validator

from turnpost.engine import Model, Name, Problem, Refusal, decode
from turnpost.engine.judged import MAX_SEATS
from turnpost.engine.problems import problems_of
from turnpost.engine.text import shorten

MAX_SETTING = 200
"""In characters."""
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
ADAPTERS = ("atlantis",)

Setting = bool | int | float | str
Positive = Annotated[StrictInt, Field(ge=1, le=1_000_000)]

_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class BadJudge(Exception):
    """There is no such judge, or its file is wrong. The message is for the admin."""


class Limits(Model):
    memory_mb: Positive = 1024
    processes: Positive = 128
    """Threads count too."""
    disk_mb: Positive = 512
    files: Positive = 10_000
    output_mb: Positive = 8


class Judge(Model):
    title: Name
    command: list[str] = Field(min_length=1)
    adapter: str | None = None
    """One of ours, which speaks the protocol for a `command` that doesn't."""
    seats: tuple[StrictInt, StrictInt] = (2, 12)
    orders: Literal["text", "file"] = "text"
    timeout: timedelta = timedelta(minutes=5)
    read_only: list[Path] = Field(default_factory=list)
    check_reads_state: bool = False
    sandbox: bool = True
    limits: Limits = Limits()
    settings: dict[str, Setting] = Field(default_factory=dict)
    choices: dict[str, list[Setting]] = Field(default_factory=dict)
    """The only values that a setting may have."""

    def choose(self, chosen: Mapping[str, Any]) -> dict[str, Setting]:
        """The defaults with a host's choices over them. It raises `Refusal`."""
        problems = [
            Problem("bad_setting", fault, field=f"settings.{shorten(name)}")
            for name, value in chosen.items()
            if (fault := self._fault(name, value))
        ]
        if problems:
            raise Refusal(*problems)
        return {**self.settings, **chosen}

    def _fault(self, name: str, value: Any) -> str | None:
        if name not in self.settings:
            known = ", ".join(self.settings) or "none"
            return f"{self.title} has no setting {shorten(name)!r}; it has {known}"
        kind = type(self.settings[name])
        if type(value) is not kind and (kind, type(value)) != (float, int):
            return f"{name} must be {_KINDS[kind]}"
        if name in self.choices and value not in self.choices[name]:
            return f"{name} must be one of {', '.join(map(str, self.choices[name]))}"
        if isinstance(value, str) and not (len(value) <= MAX_SETTING and value.isprintable()):
            return f"{name} must be one line of at most {MAX_SETTING} characters"
        return None

    @model_validator(mode="after")
    def _sound_settings(self) -> Self:
        # In TOML, a line that is added at the end of the file falls under its last heading.
        if astray := sorted(self.settings.keys() & {"sandbox", "read_only", "check_reads_state"}):
            raise ValueError(f"{astray[0]} must stand above [settings]")
        for name in self.choices:
            if fault := self._fault(name, self.settings.get(name)):
                raise ValueError(f"[choices] doesn't fit [settings]: {fault}")
        return self

    @field_validator("adapter")
    @classmethod
    def _one_of_ours(cls, adapter: str) -> str:
        if adapter not in ADAPTERS:
            raise ValueError(f"must be {' or '.join(ADAPTERS)}")
        return adapter

    @field_validator("command")
    @classmethod
    def _findable(cls, command: list[str]) -> list[str]:
        if "\0" in "".join(command):
            raise ValueError("must not hold a NUL")
        if "/" in command[0] and not command[0].startswith("/"):
            raise ValueError("must start with a full path, or the name of a system program")
        return command

    @field_validator("seats")
    @classmethod
    def _a_range(cls, seats: tuple[int, int]) -> tuple[int, int]:
        fewest, most = seats[0], min(seats[1], MAX_SEATS)
        if not 1 <= fewest <= most:
            raise ValueError(f"must be the fewest and the most, from 1 to {MAX_SEATS}")
        return fewest, most

    @field_validator("timeout", mode="wrap")
    @classmethod
    def _a_duration(cls, value: Any, read: Any) -> timedelta:
        wrong = ValueError('must be a duration of at most a day, such as "PT5M"')
        try:
            timeout: timedelta = read(value)
        except ValidationError:
            raise wrong from None
        if not timedelta() < timeout <= timedelta(days=1):
            raise wrong
        return timeout

    @field_validator("read_only")
    @classmethod
    def _full_paths(cls, paths: list[Path]) -> list[Path]:
        if not all(path.is_absolute() and path.name for path in paths):
            raise ValueError("must list full paths, other than / itself")
        return paths


def names(folder: Path) -> list[str]:
    """Of every judge's file, sound or not."""
    return sorted(path.stem for path in folder.glob("*.toml") if NAME.fullmatch(path.stem))


def find(folder: Path, name: str) -> Judge:
    """It is read afresh each time, so that mending a judge needs no restart."""
    if not NAME.fullmatch(name):
        raise BadJudge("a judge's name has up to 64 letters, digits, dots, hyphens and underscores")
    if name not in names(folder):
        raise BadJudge(f"there is no judge called {shorten(name)!r}")
    file = f"{name}.toml"
    try:
        return Judge.model_validate(
            {"title": name, **tomllib.loads(decode((folder / file).read_bytes()))}
        )
    except OSError as error:
        raise BadJudge(f"can't read {file}: {error.strerror}") from None
    except ValidationError as error:
        raise BadJudge(f"{file}: {Refusal(*problems_of(error))}") from None
    except (tomllib.TOMLDecodeError, Refusal) as error:
        raise BadJudge(f"{file}: {error}") from None
