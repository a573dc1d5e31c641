"""The rule sets that there are to play."""

from turnpost.engine import registry
from turnpost.http.dependencies import TheCaller, routes
from turnpost.service.common.schemas import Page
from turnpost.service.games import catalogue
from turnpost.service.games.catalogue import RuleSetSummary

router = routes("Rules and maps")


@router.get("/rules")
async def list_rules(caller: TheCaller) -> Page[RuleSetSummary]:
    """The rule sets, each with JSON Schemas of its options and orders."""
    return Page(items=[catalogue.summary(name) for name in registry.names()], next=None)
