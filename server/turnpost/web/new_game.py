"""The form for a new game. Every button posts it, so it needs no script."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from fastapi import APIRouter, Request, Response

from turnpost.engine import Problem, Refusal, codec, fold, registry
from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.games import catalogue, library, materials
from turnpost.service.games.catalogue import RuleSetSummary
from turnpost.service.hosting import creation
from turnpost.service.hosting.creation import NewGame
from turnpost.service.judging import installed
from turnpost.service.judging.installed import JudgeSummary
from turnpost.service.members import directory
from turnpost.service.members.directory import Choices, Member
from turnpost.service.players import accounts
from turnpost.web import clocks, errors, options, pages, visitors
from turnpost.web.library import files_posted, take_file, take_outlines
from turnpost.web.options import Option
from turnpost.web.visitors import Form, Visitor

router = APIRouter(prefix="/new")

_SEAT_FIELDS = ("name", "holder", "email", "team")
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}


@dataclass
class Plan:
    """The form as it stands."""

    rules: RuleSetSummary
    options: list[Option]
    typed: dict[str, str]
    members: Choices
    seats: list[dict[str, str]] = field(default_factory=list)
    judges: list[JudgeSummary] = field(default_factory=list)
    judge: JudgeSummary | None = None
    """The chosen one."""

    @property
    def seat_range(self) -> tuple[int, int]:
        return (self.judge or self.rules).seats

    @property
    def judge_choices(self) -> list[tuple[str, str]]:
        return [(one.name, one.title) for one in self.judges]

    def preset(self, name: str) -> dict[str, str]:
        return options.texts(self.options, self.rules.presets.get(name, {}))

    def chosen_options(self) -> dict[str, Any]:
        rules, typed = self.rules, self.typed
        chosen = options.values(self.options, typed)
        if rules.played_on:
            chosen[rules.played_on.kind] = typed["material"]
        if rules.has_judge:
            chosen["judge"] = typed["judge"]
        if typed["preset"] and "preset" in rules.options.get("properties", {}):
            chosen["preset"] = typed["preset"]
        return chosen

    def add_seat(self) -> None:
        holder = "bot" if self.rules.has_bot else "email"
        self.seats.append({"name": "", "holder": holder, "email": "", "team": ""})

    def add_seats_up_to(self, count: int) -> None:
        while len(self.seats) < min(count, self.seat_range[1]):
            self.add_seat()


@router.get("")
async def choose_rules(request: Request, caller: Visitor) -> Response:
    return await pages.render(request, "rule_sets.html")


@router.get("/{rules}")
async def show_form(
    request: Request, server: TheServer, caller: Visitor, rules: PathId, material: str = ""
) -> Response:
    plan = await blank(server, caller, rules)
    plan.typed["material"] = material or plan.typed["material"]
    return await show(request, server, plan)


@router.post("/{rules}")
async def post_form(request: Request, server: TheServer, rules: PathId, _: Visitor) -> Response:
    async with files_posted(request) as form:
        caller = await visitors.identify(request, form)
        plan = await blank(server, caller, rules, form["judge"])
        with errors.shown_on_form(request):
            await take_form(request, server, caller, plan, form)
            if form["do"] in {"", "create"}:
                game, _new = await creation.create(
                    server, caller, _wanted(plan, form), in_browser=True
                )
                return pages.redirect(f"/games/{game.id}")
    return await show(request, server, plan)


async def take_form(
    request: Request, server: Server, caller: Caller, plan: Plan, form: Form
) -> None:
    _fill(plan, form)
    # The plan gives the form back, since a preset or an upload changes its fields.
    del request.state.form
    typed, rules = plan.typed, plan.rules.name
    typed["material"] = await take_file(server, caller, form, rules) or typed["material"]
    typed["material"] = await take_outlines(server, caller, form, rules, typed["material"])


async def blank(server: Server, caller: Caller, name: str, judge_name: str = "") -> Plan:
    if name not in registry.names():
        raise NotFound("there is no such rule set")
    rules, me = catalogue.summary(name), await accounts.show(server, caller)
    kind = rules.played_on.kind if rules.played_on else ""
    typed = {
        "name": f"{me.name[:50]}'s {rules.title} game" if me.named else f"{rules.title} game",
        "preset": "",
        "private_messages": "on",
        "rated": "",
        "public": "",
        "material": rules.options.get("properties", {}).get(kind, {}).get("default", ""),
        **clocks.fields(None),
    }
    judges = await installed.listed(server) if rules.has_judge else []
    judge = next((one for one in judges if judge_name in ("", one.name)), None)
    typed["judge"] = judge.name if judge else judge_name
    schema = _settings_schema(judge) if rules.has_judge else rules.options
    fields = options.options_of(schema, ["preset", kind])
    members = await directory.choices(server, caller)
    plan = Plan(rules, fields, typed, members, judges=judges, judge=judge)
    plan.typed |= plan.preset("")
    plan.seats.append(
        {"name": me.name if me.named else "", "holder": "me", "email": "", "team": ""}
    )
    plan.add_seats_up_to(max(plan.seat_range[0], 1 + rules.has_bot))
    return plan


def _settings_schema(judge: JudgeSummary | None) -> codec.Json:
    """A field for each of the judge's settings, in place of the rule set's own options."""
    if not (judge and judge.settings):
        return {}
    fields = {
        name: {"type": _JSON_TYPES[type(default)], "default": default}
        | ({"enum": judge.choices[name]} if name in judge.choices else {})
        for name, default in judge.settings.items()
    }
    return {"properties": {"settings": {"properties": fields}}}


def _fill(plan: Plan, form: Form) -> None:
    # Fields that the host hasn't changed follow the preset.
    before, after = plan.preset(form["shown_preset"]), plan.preset(form["preset"])
    plan.typed |= {name: form[name] for name in plan.typed if name in form.data}
    for name, text in before.items():
        if name not in form.data or form[name] == text:
            plan.typed[name] = after[name]
    numbers = [n for n in range(plan.rules.seats[1]) if f"seats.{n}.name" in form.data]
    if numbers:
        kept = [n for n in numbers if form["do"] != f"remove {n}"]
        plan.seats = [{key: form[f"seats.{n}.{key}"] for key in _SEAT_FIELDS} for n in kept]
    if form["do"] == "add":
        plan.add_seats_up_to(len(plan.seats) + 1)
    elif form["do"] == "update":
        plan.add_seats_up_to(plan.seat_range[0])


def _wanted(plan: Plan, form: Form) -> NewGame:
    rules, typed = plan.rules, plan.typed
    wanted = {
        "name": typed["name"],
        "rules": rules.name,
        "seats": _seats(plan),
        "options": plan.chosen_options(),
        "clock": clocks.read(form),
        **{name: bool(typed[name]) for name in ("private_messages", "rated", "public")},
    }
    return NewGame.model_validate(wanted | {"ref": ref_of(form, wanted)})


def ref_of(form: Form, wanted: codec.Json) -> str | None:
    """A double click makes one thing, but the same page with other settings makes another."""
    return f"page {codec.digest([form['once'], wanted])[:24]}" if form["once"] else None


def _seats(plan: Plan) -> list[dict[str, Any]]:
    """A member's seat that is given no name takes theirs, if no other seat has it."""
    seats, taken = [], {fold(seat["name"]) for seat in plan.seats}
    for number, seat in enumerate(plan.seats, 1):
        holder, guest, name = seat["holder"], seat["email"].strip(), seat["name"].strip()
        held: dict[str, Any] = {"email": guest}
        if holder in {"me", "bot", "open"}:
            held = {holder: True}
        elif member := guest and _member(plan, guest, number):
            held = {"player": member.id}
            if not name and fold(member.name) not in taken:
                name = member.name
                taken.add(fold(name))
        name = name or f"{'Bot' if holder == 'bot' else 'Player'} {number}"
        seats.append({"name": name, "team": seat["team"].strip() or None, **held})
    return seats


def _member(plan: Plan, typed: str, seat: int) -> Member | None:
    try:
        return plan.members.find(typed)
    except Refusal as refusal:
        raise Refusal(Problem("bad_seats", f"seat {seat}: {refusal}", field="seats")) from None


async def show(
    request: Request, server: Server, plan: Plan, template: str = "new_game.html"
) -> Response:
    source, material = plan.rules.played_on, None
    if source:
        with suppress(NotFound):
            material = await materials.find(
                server, source.kind, plan.typed["material"], plan.rules.name
            )
    listed = await library.items(server, request.state.caller, None, plan.rules.name)
    return await pages.render(request, template, plan=plan, material=material, listed=listed)
