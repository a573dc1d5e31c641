"""What there is to play: rule sets, maps and scenarios."""

import asyncio
from functools import cache
from typing import Any

from fastapi import Request, Response
from pydantic import ConfigDict, Field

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


class Territory(Answer):
    id: int
    name: str
    neighbors: list[int]
    """Where armies can go from here. A link may be one-way."""


class Bonus(Answer):
    id: int
    name: str
    value: int
    territories: list[int]


class Material(Answer):
    model_config = ConfigDict(extra="allow")

    id: str = Field(examples=["world"])
    """Give it as the `map` or `scenario` option of a new game."""
    name: str
    rules: str


class Map(Material):
    """It also has what a board needs to draw it."""

    territories: list[Territory]
    bonuses: list[Bonus]


class Scenario(Material):
    """Its other fields are those of its rule set's `played_on.file_schema` in `GET /rules`."""


async def _answer(stored: materials.Stored, status: int = 200, **named: str) -> Response:
    """In a thread, since a large one would hold up every other request."""
    body = await asyncio.to_thread(lambda: codec.canonical(stored.shown() | named))
    return Response(body, status, media_type="application/json")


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
    "/maps",
    status_code=201,
    response_model=Map,
    openapi_extra=bodies.raw("A Warzone, Domination or Conquest map"),
)
async def upload_map(request: Request, server: TheServer, caller: TheCaller) -> Response:
    """The format is told from the content. The same map again gives the same `id`."""
    data = await bodies.read(request, MAX_MATERIAL, "a map")
    return await _answer(await materials.upload(server, caller, "map", data), 201)


@router.get("/maps/{id}", response_model=Map)
async def get_map(server: TheServer, caller: TheCaller, id: PathId) -> Response:
    """An uploaded map, or `world`."""
    return await _answer(await materials.find(server, "map", id), id=id)


@router.post(
    "/scenarios",
    status_code=201,
    response_model=Scenario,
    openapi_extra=bodies.raw("A scenario, as TOML or JSON"),
)
async def upload_scenario(request: Request, server: TheServer, caller: TheCaller) -> Response:
    """The file names its rule set. The answer holds only what every seat may know."""
    data = await bodies.read(request, MAX_MATERIAL, "a scenario")
    return await _answer(await materials.upload(server, caller, "scenario", data), 201)


@router.get("/scenarios/{id}", response_model=Scenario)
async def get_scenario(
    server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> Response:
    """What every seat may know of it. `rules` tells built-in ones of the same name apart."""
    return await _answer(await materials.find(server, "scenario", id, rules), id=id)
