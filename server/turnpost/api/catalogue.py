"""The rule sets that there are to play."""

from turnpost.engine import registry
from turnpost.http.dependencies import TheCaller, TheServer, routes
from turnpost.service.common.schemas import Page
from turnpost.service.games import catalogue
from turnpost.service.games.catalogue import RuleSetSummary
from turnpost.service.judging import installed
from turnpost.service.judging.installed import JudgeSummary

router = routes("Rules and maps")


@router.get("/rules")
async def list_rules(caller: TheCaller) -> Page[RuleSetSummary]:
    """The rule sets, each with JSON Schemas of its options and orders."""
    return Page(items=[catalogue.summary(name) for name in registry.names()], next=None)


@router.get("/judges")
async def list_judges(server: TheServer, caller: TheCaller) -> Page[JudgeSummary]:
    """The outside programs that a game's option `judge` can name."""
    return Page(items=await installed.listed(server), next=None)
