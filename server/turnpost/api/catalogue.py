"""What there is to play: rule sets, maps and scenarios."""

from functools import cache
from typing import Any

from fastapi import Request

from turnpost.api import bodies
from turnpost.api.asking import PathId, TheCaller, TheServer, routes
from turnpost.engine import Name, codec, registry
from turnpost.service import materials
from turnpost.service.shapes import Answer, Page
from turnpost.settings import MEGABYTE

router = routes("Rules and maps")

MAX_MATERIAL = 10 * MEGABYTE


class MaterialKind(Answer):
    kind: str
    """`map` or `scenario`."""
    built_in: list[str]
    file_schema: dict[str, Any] | None
    """Of a scenario file."""


class RuleSetSummary(Answer):
    name: str
    title: str
    summary: str
    version: int
    seats: tuple[int, int]
    """The fewest and the most."""
    has_teams: bool
    has_bot: bool
    passes_files: bool
    played_on: MaterialKind | None
    presets: dict[str, dict[str, Any]]
    options: dict[str, Any]
    """A JSON Schema."""
    orders: dict[str, Any]
    """The JSON Schema of one order."""
    examples: list[str]
    """Orders as text."""


@cache
def summary(name: str) -> RuleSetSummary:
    rule_set = registry.rule_set(name)
    source = rule_set.material_type
    return RuleSetSummary(
        name=name,
        title=rule_set.title,
        summary=rule_set.summary,
        version=rule_set.version,
        seats=rule_set.seat_range,
        has_teams=rule_set.has_teams,
        has_bot=rule_set.has_bot(),
        passes_files=rule_set.passes_files,
        played_on=source
        and MaterialKind(
            kind=source.kind, built_in=source.built_in, file_schema=source.file_schema()
        ),
        presets=rule_set.presets,
        options=codec.adapter(rule_set, "options").json_schema(),
        orders=codec.adapter(rule_set, "order").json_schema(),
        examples=rule_set.examples,
    )


@router.get("/rules")
async def list_rules(caller: TheCaller) -> Page[RuleSetSummary]:
    """The rule sets, each with JSON Schemas of its options and orders."""
    return Page(items=[summary(name) for name in registry.names()], next=None)


@router.post(
    "/maps", status_code=201, openapi_extra=bodies.raw("A Warzone, Domination or Conquest map")
)
async def upload_map(request: Request, server: TheServer, caller: TheCaller) -> dict[str, Any]:
    """The format is told from the content. The same map again gives the same `id`."""
    data = await bodies.read(request, MAX_MATERIAL, "a map")
    return (await materials.upload(server, caller, "map", data)).shown()


@router.get("/maps/{id}")
async def get_map(server: TheServer, caller: TheCaller, id: PathId) -> dict[str, Any]:
    """An uploaded map, or `world`."""
    return {**(await materials.find(server, "map", id)).shown(), "id": id}


@router.post("/scenarios", status_code=201, openapi_extra=bodies.raw("A scenario, as TOML or JSON"))
async def upload_scenario(request: Request, server: TheServer, caller: TheCaller) -> dict[str, Any]:
    """The file names its rule set. The answer holds only what every seat may know."""
    data = await bodies.read(request, MAX_MATERIAL, "a scenario")
    return (await materials.upload(server, caller, "scenario", data)).shown()


@router.get("/scenarios/{id}")
async def get_scenario(
    server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> dict[str, Any]:
    """What every seat may know of it. `rules` tells built-in ones of the same name apart."""
    return {**(await materials.find(server, "scenario", id, rules)).shown(), "id": id}
