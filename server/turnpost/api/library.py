"""The club's maps and scenarios."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import ConfigDict

from turnpost.engine import Name, codec
from turnpost.http import bodies
from turnpost.http.dependencies import PathId, TheCaller, TheServer, routes
from turnpost.service.common import Server
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import library, materials, runner
from turnpost.service.games.library import LibraryItem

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


class LibraryFilter(Paging):
    rules: Name | None = None


Filter = Annotated[LibraryFilter, Query()]


@router.get("/maps")
async def list_maps(server: TheServer, caller: TheCaller, wanted: Filter) -> Page[LibraryItem]:
    """The library: each rule set's built-in maps, and then the club's by name."""
    return library.page(await library.items(server, caller, "map", wanted.rules), wanted)


@router.post("/maps", status_code=201, response_model=Map, openapi_extra=bodies.raw("A map file"))
async def upload_map(
    request: Request,
    server: TheServer,
    caller: TheCaller,
    rules: Name | None = None,
    name: Name | None = None,
) -> Response:
    """Adds it to the library. The same map again gives the same `id`.

    `rules` names the rule set that is to read it, and `name` replaces the name in the file.
    """
    data = await bodies.read(request, materials.MAX_BYTES, "a map")
    return await _answer(server, await library.upload(server, caller, "map", data, rules, name))


@router.get("/maps/{id}", response_model=Map)
async def get_map(
    server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> Response:
    """By its id, or by its name with `_` for each space. `rules` tells namesakes apart."""
    return await _found(server, "map", id, rules)


@router.post(
    "/maps/{id}/outlines",
    status_code=201,
    response_model=Map,
    openapi_extra=bodies.raw("A file of outlines"),
)
async def add_outlines(
    request: Request, server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> Response:
    """Makes a map with a new `id`. If the old one is yours, it takes its place in the library."""
    data = await bodies.read(request, materials.MAX_BYTES, "a file of outlines")
    plain = await materials.find(server, "map", id, rules)
    return await _answer(server, await library.add_outlines(server, caller, plain, data))


@router.delete("/maps/{id}", status_code=204)
async def remove_map(
    server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> None:
    """Takes it out of the library. Games on it go on, and its `id` still works."""
    await library.remove(server, caller, "map", id, rules)


@router.get("/scenarios")
async def list_scenarios(server: TheServer, caller: TheCaller, wanted: Filter) -> Page[LibraryItem]:
    """The library: each rule set's built-in scenarios, and then the club's by name."""
    return library.page(await library.items(server, caller, "scenario", wanted.rules), wanted)


@router.post(
    "/scenarios",
    status_code=201,
    response_model=Scenario,
    openapi_extra=bodies.raw("A scenario, as TOML or JSON"),
)
async def upload_scenario(
    request: Request,
    server: TheServer,
    caller: TheCaller,
    rules: Name | None = None,
    name: Name | None = None,
) -> Response:
    """Adds it to the library. The answer holds only what every seat may know.

    The file or `rules` names its rule set, and `name` replaces the name in the file.
    """
    data = await bodies.read(request, materials.MAX_BYTES, "a scenario")
    added = await library.upload(server, caller, "scenario", data, rules, name)
    return await _answer(server, added)


@router.get("/scenarios/{id}", response_model=Scenario)
async def get_scenario(
    server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> Response:
    """What every seat may know of it. It is found like a map."""
    return await _found(server, "scenario", id, rules)


@router.delete("/scenarios/{id}", status_code=204)
async def remove_scenario(
    server: TheServer, caller: TheCaller, id: PathId, rules: Name | None = None
) -> None:
    """Takes it out of the library. Games on it go on, and its `id` still works."""
    await library.remove(server, caller, "scenario", id, rules)


async def _found(server: Server, kind: str, name: str, rules: str | None) -> Response:
    stored = await materials.find(server, kind, name, rules)
    return await _answer(server, stored, 200, id=stored.reference(name))


async def _answer(
    server: Server, stored: materials.Stored, status: int = 201, **named: str
) -> Response:
    """In a thread, since a large one would hold up every other request."""
    body = await runner.in_place(server, lambda: codec.canonical(stored.shown() | named))
    return Response(body, status, media_type="application/json")
