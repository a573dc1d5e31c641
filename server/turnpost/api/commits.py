"""Sending an order list, which is the busiest route.

FastAPI finds it and describes it. The route reads its own parameters, since having them solved as
dependencies takes about as long as checking the list.
"""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from pydantic import Field, ValidationError

from turnpost.engine import Model, Name, Problem, Refusal, decode, explained
from turnpost.engine.problems import problems_of
from turnpost.http import bodies
from turnpost.http.dependencies import BEARER, identify_at
from turnpost.service.common import TooLarge
from turnpost.service.common.schemas import Id
from turnpost.service.turns import orders

SaveName = Annotated[Name, Field(pattern=r"^[^/\\]+$"), explained("must not hold a slash")]


class OrderList(Model):
    orders: list[Any]
    """`GET /rules` has each rule set's schema."""
    commit: bool = Field(True, strict=True)
    """False keeps a draft, which may be incomplete."""
    save_as: SaveName | None = None
    """In a step that is mine alone: the name of the save file that this commit sends on."""
    version: Name | None = None
    """That of the list which this one replaces. If another is stored by now, the answer is 409."""


class Parameters(Model):
    id: Id
    step: int = Field(ge=0, lt=2**31)
    dry_run: bool = False


_IN_QUERY = {"dry_run"}
_DESCRIPTION = {
    "parameters": [
        {"name": name, "in": "query", "required": False, "schema": schema}
        if name in _IN_QUERY
        else {"name": name, "in": "path", "required": True, "schema": schema}
        for name, schema in Parameters.model_json_schema()["properties"].items()
    ],
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": OrderList.model_json_schema()},
            "text/plain": {"schema": {"type": "string"}},
        },
    },
}


class _PlainRoute(APIRoute):
    """Its function takes the request and gives the response. Its dependencies only describe it."""

    def get_route_handler(self) -> Callable[..., Any]:
        return self.endpoint


router = APIRouter(tags=["Playing"], route_class=_PlainRoute, dependencies=[Depends(BEARER)])


@router.put(
    "/games/{id}/steps/{step}/orders", response_model=orders.Receipt, openapi_extra=_DESCRIPTION
)
async def put_orders(request: Request) -> Response:
    """Replace my whole list. Text always commits. Sending the same list again changes nothing."""
    bearer = await BEARER(request)
    try:
        asked, body = _parameters(request), await bodies.read(request)
    except (Refusal, TooLarge):
        await identify_at(request, bearer, None)  # Who is asking comes first.
        raise
    # Only now, or a slow sender could act on a token and a game as they were long ago.
    caller, game = await identify_at(request, bearer, asked.id)
    sent: str | list[Any]
    if request.headers.get("content-type", "").lower().startswith("text/plain"):
        sent, how = decode(body), {}
    else:
        written = bodies.parse(OrderList, body)
        sent, how = written.orders, written.model_dump(exclude={"orders"})
    receipt = await orders.submit(
        request.app.state.server, caller, game, asked.step, sent, dry_run=asked.dry_run, **how
    )
    return Response(receipt.model_dump_json(), media_type="application/json")


def _parameters(request: Request) -> Parameters:
    query = dict(request.query_params)
    if stray := query.keys() - _IN_QUERY:
        # A misspelt dry run must not commit.
        raise Refusal(Problem("extra_forbidden", f"there is no parameter {min(stray)!r}"))
    try:
        return Parameters.model_validate(request.path_params | query)
    except ValidationError as error:
        raise Refusal(*problems_of(error)) from None
