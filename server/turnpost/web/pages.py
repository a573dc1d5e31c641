"""Turning a template into an answer."""

import secrets
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from zoneinfo import available_timezones

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from turnpost.engine import Material, registry
from turnpost.engine.colours import seat_colours
from turnpost.engine.words import label
from turnpost.http import cookies, dependencies
from turnpost.service.common import Caller
from turnpost.service.games import catalogue, materials
from turnpost.service.games.summaries import GameSummary
from turnpost.service.hosting import newcomers
from turnpost.service.players import accounts
from turnpost.settings import MEGABYTE
from turnpost.web import clocks, wording
from turnpost.web.refill import refill

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

_DONE = {
    "saved": "Saved.",
    "done": "Done.",
    "draft": "Your draft is saved, but not committed.",
    "committed": "Your orders were committed.",
    "titled": "Your orders are stored. Lines that aren't orders were ignored.",
    "uploaded": "Your file is stored.",
    "resent": "It is on its way again.",
    "retried": "It is being tried again. If it fails, it comes back to this list.",
    "address": "A link is on its way to the new address. Nothing changes until you open it.",
}


@cache
def _time_zones() -> list[str]:
    return sorted({"UTC", *(name for name in available_timezones() if "/" in name)})


def _has_preview(rules: str) -> bool:
    source = registry.rule_set(rules).material_type
    return source is not None and type(source).preview is not Material.preview


def _game_of(game: GameSummary) -> str:
    """A judge goes by its name here, so that a list of games reads no files."""
    rules = catalogue.summary(game.rules)
    return label(game.options.get("judge", rules.title)) if rules.has_judge else rules.title


def _with_query(path: str, query: Mapping[str, str], **changes: str | None) -> str:
    given = urlencode({name: value for name, value in {**query, **changes}.items() if value})
    return f"{path}?{given}" if given else path


templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {
    "seat_colours": seat_colours,
    "rule_set": catalogue.summary,
    "game_of": _game_of,
    "rule_sets": registry.names,
    "has_preview": _has_preview,
    "time_zones": _time_zones,
    "nonce": lambda: secrets.token_hex(8),
    "MATERIAL_MB": materials.MAX_BYTES // MEGABYTE,
    "DAYS": clocks.DAYS,
    "UNITS": clocks.UNITS,
}
templates.filters |= {one.__name__: one for one in wording.FILTERS} | {"with_query": _with_query}
templates.tests["default_seat_name"] = newcomers.has_default_name


async def render(request: Request, template: str, **values: Any) -> HTMLResponse:
    server = request.app.state.server
    caller: Caller | None = getattr(request.state, "caller", None)
    account = caller if caller and not caller.only_game else await dependencies.browser(request)
    reader = caller or account
    profile = await accounts.show(server, Caller(reader.player_id)) if reader else None
    status, problems = getattr(request.state, "refused", (200, ()))
    values |= {"visitor": reader, "account": account, "problems": problems}
    zone = profile.time_zone if profile else "UTC"
    return render_for(request, template, status, zone=zone, **values)


def render_for(request: Request, template: str, status: int, **values: Any) -> HTMLResponse:
    """Without asking the database who is there."""
    server = request.app.state.server
    form_key = cookies.read(request, cookies.FORM_KEY)
    sent = getattr(request.state, "form", None)
    common = {
        "visitor": None,
        "account": None,
        "problems": (),
        "done": _DONE.get(request.query_params.get("done", "")),
        "form_page": sent["form_page"] if sent else _address(request),
        "uses_maildir": server.settings.smtp is None,
        "form_key": form_key or secrets.token_urlsafe(24),
        "now": server.now(),
        "base_url": server.settings.base_url,
    }
    page = templates.get_template(template).render(common | values)
    if sent and hasattr(request.state, "refused"):
        page = refill(page, sent)
    response = HTMLResponse(page, status, {"Content-Security-Policy": POLICY})
    if not form_key and common["form_key"] in page:
        cookies.write(request, response, cookies.FORM_KEY, common["form_key"])
    return response


def _address(request: Request) -> str:
    query = request.url.remove_query_params("done").query
    return f"{request.url.path}?{query}" if query else request.url.path


async def notice(request: Request, title: str, text: str, button: str = "") -> HTMLResponse:
    """A page that says one thing. Its button posts to the same address."""
    return await render(request, "notice.html", title=title, text=text, button=button)


async def secret(request: Request, title: str, value: str, back: str) -> HTMLResponse:
    """It is in the answer itself, so that it gets into no address."""
    return await render(request, "secret.html", title=title, secret=value, back=back)


def redirect(path: str, **query: str) -> RedirectResponse:
    return RedirectResponse(_with_query(path, query), 303)
