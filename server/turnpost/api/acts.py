"""One route for each way to step into a game."""

from typing import Any, get_args

from fastapi import APIRouter
from pydantic import ValidationError

from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.games import summaries
from turnpost.service.games.summaries import GameSummary
from turnpost.service.hosting import permissions
from turnpost.service.hosting.acts import Act

ACTS: tuple[Any, ...] = get_args(get_args(Act)[0])


def add_route(router: APIRouter, kind: Any, who: Any, name_prefix: str = "") -> None:
    """`who` is the dependency that gives the caller."""
    try:
        default = kind()
    except ValidationError:
        default = ...  # It needs a body.

    async def endpoint(
        server: TheServer, caller: who, id: PathId, act: kind = default
    ) -> GameSummary:
        game = await permissions.perform(server, caller, id, act)
        return await summaries.one(server, caller, game)

    name = kind.model_fields["act"].default
    route = router.post(f"/games/{{id}}/{name}", name=name_prefix + name, description=kind.__doc__)
    route(endpoint)
