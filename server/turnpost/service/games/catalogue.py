"""The installed rule sets, as users are told of them."""

from functools import cache
from typing import Any

from turnpost.engine import JudgedRules, Model, RuleSet, codec, registry
from turnpost.engine.contract import Rules
from turnpost.service.common.schemas import ResponseModel


class MaterialKind(ResponseModel):
    kind: str
    """`map` or `scenario`."""
    built_in: list[str]
    file_schema: dict[str, Any] | None
    """Of a scenario file."""
    outlines_file: str | None
    """What `POST /maps/{id}/outlines` takes, if anything."""


class RuleSetSummary(ResponseModel):
    name: str
    title: str
    summary: str
    version: int
    seats: tuple[int, int]
    """The fewest and the most."""
    has_teams: bool
    has_bot: bool
    has_judge: bool
    """An outside program works out its turns. `GET /judges` lists those."""
    passes_files: bool
    played_on: MaterialKind | None
    presets: dict[str, dict[str, Any]]
    options: dict[str, Any]
    """A JSON Schema."""
    orders: dict[str, Any]
    """The JSON Schema of one order."""
    examples: list[str]
    """Orders as text."""


def rule_set(name: str) -> type[Rules]:
    """For showing a game. One that has been uninstalled has nothing left but its name."""
    return registry.rule_set(name) if registry.is_installed(name) else _missing(name)


@cache
def _missing(name: str) -> type[Rules]:
    blank = {"summary": "", "examples": (), "options_type": Model, "order_type": Model}
    return type(name, (RuleSet,), {"title": name, **blank})


def summary(name: str) -> RuleSetSummary:
    return _summary(name, rule_set(name))


@cache
def _summary(name: str, rule_set: type[Rules]) -> RuleSetSummary:
    source = rule_set.material_type
    return RuleSetSummary(
        name=name,
        title=rule_set.title,
        summary=rule_set.summary,
        version=rule_set.version,
        seats=rule_set.seat_range,
        has_teams=rule_set.has_teams,
        has_bot=rule_set.has_bot(),
        has_judge=issubclass(rule_set, JudgedRules),
        passes_files=rule_set.passes_files,
        played_on=source
        and MaterialKind(
            kind=source.kind,
            built_in=source.built_in,
            file_schema=source.file_schema(),
            outlines_file=source.outlines_file or None,
        ),
        presets=rule_set.presets,
        options=codec.adapter(rule_set, "options").json_schema(),
        orders=codec.adapter(rule_set, "order").json_schema(),
        examples=rule_set.examples,
    )
