"""What there is to play: rule sets, maps and scenarios."""

from fastapi import Request, Response
from pydantic import ConfigDict

from turnpost.engine import Name, codec, registry
from turnpost.http import bodies
from turnpost.http.dependencies import PathId, TheCaller, TheServer, routes
from turnpost.service.common import Server
from turnpost.service.common.schemas import Page, ResponseModel
from turnpost.service.games import catalogue, materials, runner
from turnpost.service.games.catalogue import RuleSetSummary

router = routes("Rules and maps")


class Material(ResponseModel):
    model_config = ConfigDict(extra="allow")

    id: str
    """Give it as the `map` or `scenario` option of a new game."""
    name: str
    rules: str


class Map(Material):
    """Its other fields are its rule set's. `openapi.py` adds them to the document."""


class Scenario(Material):
    """Its other fields are those of its rule set's `played_on.file_schema` in `GET /rules`."""


async def _answer(
    server: Server, stored: materials.Stored, status: int = 200, **named: str
) -> Response:
    """In a thread, since a large one would hold up every other request."""
    body = await runner.in_place(server, lambda: codec.canonical(stored.shown() | named))
    return Response(body, status, media_type="application/json")


@router.get("/rules")
async def list_rules(caller: TheCaller) -> Page[RuleSetSummary]:
    """The rule sets, each with JSON Schemas of its options and orders."""
    return Page(items=[catalogue.summary(name) for name in registry.names()], next=None)


@router.post("/maps", status_code=201, response_model=Map, openapi_extra=bodies.raw("A map file"))
async def upload_map(
    request: Request, server: TheServer, caller: TheCaller, rules: Name | None = None
) -> Response:
    """`rules` names the rule set that is to read it. The same map again gives the same `id`."""
    data = await bodies.read(request, materials.MAX_BYTES, "a map")
    return await _answer(server, await materials.upload(server, caller, "map", data, rules), 201)


@router.get("/maps/{id}", response_model=Map)
async def get_map(
    server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> Response:
    """An uploaded or built-in map. `rules` tells built-in ones of the same name apart."""
    return await _answer(server, await materials.find(server, "map", id, rules), id=id)


@router.post(
    "/scenarios",
    status_code=201,
    response_model=Scenario,
    openapi_extra=bodies.raw("A scenario, as TOML or JSON"),
)
async def upload_scenario(
    request: Request, server: TheServer, caller: TheCaller, rules: Name | None = None
) -> Response:
    """The file or `rules` names its rule set. The answer holds only what every seat may know."""
    data = await bodies.read(request, materials.MAX_BYTES, "a scenario")
    stored = await materials.upload(server, caller, "scenario", data, rules)
    return await _answer(server, stored, 201)


@router.get("/scenarios/{id}", response_model=Scenario)
async def get_scenario(
    server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> Response:
    """What every seat may know of it. `rules` tells built-in ones of the same name apart."""
    return await _answer(server, await materials.find(server, "scenario", id, rules), id=id)
