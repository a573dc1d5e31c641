"""The form for a new competition. It is a new game's, with a format in place of the seats."""

from fastapi import APIRouter, Request, Response

from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.common import Caller, Server
from turnpost.service.common.clock import Clock
from turnpost.service.competitions import organising
from turnpost.service.competitions.organising import NewCompetition
from turnpost.web import clocks, errors, new_game, pages, visitors
from turnpost.web.library import files_posted
from turnpost.web.new_game import Plan
from turnpost.web.visitors import Form, Visitor

router = APIRouter(prefix="/competitions/new")

_TEMPLATE = "competitions/new.html"
_USUAL_CLOCK = Clock(limit="P3D", on_timeout="boot")


@router.get("/{rules}")
async def show_form(
    request: Request, server: TheServer, caller: Visitor, rules: PathId
) -> Response:
    return await new_game.show(request, server, await _blank(server, caller, rules), _TEMPLATE)


@router.post("/{rules}")
async def post_form(request: Request, server: TheServer, rules: PathId, _: Visitor) -> Response:
    async with files_posted(request) as form:
        caller = await visitors.identify(request, form)
        plan = await _blank(server, caller, rules, form["judge"])
        with errors.shown_on_form(request):
            await new_game.take_form(request, server, caller, plan, form)
            if form["do"] in {"", "create"}:
                new = await _wanted(server, caller, plan, form)
                id, _new = await organising.create(server, caller, new)
                return pages.redirect(f"/competitions/{id}")
    return await new_game.show(request, server, plan, _TEMPLATE)


async def _blank(server: Server, caller: Caller, rules: str, judge: str = "") -> Plan:
    await organising.require_organiser(server, caller)
    plan = await new_game.blank(server, caller, rules, judge)
    own = {"format": "knockout", "rounds": "", "entrants": "", "everyone": ""}
    plan.typed |= {"name": "", **own, **clocks.fields(_USUAL_CLOCK)}
    plan.seats = [{"name": name, "team": ""} for name in organising.SEAT_NAMES]
    return plan


async def _wanted(server: Server, caller: Caller, plan: Plan, form: Form) -> NewCompetition:
    typed = plan.typed
    wanted = {
        "name": typed["name"],
        "format": typed["format"],
        "rounds": typed["rounds"].strip() or None if typed["format"] == "swiss" else None,
        "entrants": await organising.member_ids(server, caller, typed["entrants"].splitlines()),
        "everyone": bool(typed["everyone"]),
        "game": {
            "rules": plan.rules.name,
            "options": plan.chosen_options(),
            "clock": clocks.read(form),
            "private_messages": bool(typed["private_messages"]),
        },
    }
    return NewCompetition.model_validate(wanted | {"ref": new_game.ref_of(form, wanted)})
