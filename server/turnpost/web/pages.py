"""Turning a template into an answer."""

import secrets
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from turnpost.api import asking, cookies
from turnpost.engine import registry
from turnpost.engine.drawing import seat_colour
from turnpost.service import accounts
from turnpost.service.access import Caller
from turnpost.web import wording

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {"seat_colour": seat_colour, "rule_set": registry.rule_set}
templates.filters |= wording.FILTERS


async def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    server = request.app.state.server
    caller: Caller | None = getattr(request.state, "caller", None)
    account = caller if caller and not caller.only_game else await asking.browser(request)
    reader = caller or account
    profile = await accounts.show(server, Caller(reader.player_id)) if reader else None
    return render_for(
        request,
        template,
        status,
        visitor=reader,
        account=account,
        zone=profile.time_zone if profile else "UTC",
        **values,
    )


def render_for(request: Request, template: str, status: int, **values: Any) -> HTMLResponse:
    """Without asking the database who is there."""
    server = request.app.state.server
    form_key = cookies.read(request, cookies.FORM_KEY)
    common = {
        "visitor": None,
        "account": None,
        "problems": (),
        "form_key": form_key or secrets.token_urlsafe(24),
        "now": server.now(),
        "base_url": server.settings.base_url,
    }
    page = templates.get_template(template).render(common | values)
    response = HTMLResponse(page, status, {"Content-Security-Policy": POLICY})
    if not form_key:
        cookies.write(request, response, cookies.FORM_KEY, common["form_key"])
    return response


async def notice(request: Request, title: str, text: str, button: str = "") -> HTMLResponse:
    """A page that says one thing. Its button posts to the same address."""
    return await render(request, "notice.html", title=title, text=text, button=button)


def redirect(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
