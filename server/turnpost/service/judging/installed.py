"""The judges that the admin has installed, as hosts are told of them."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from turnpost import judges
from turnpost.engine import JudgedRules, JudgeOptions, Problem, Refusal
from turnpost.engine.contract import Rules
from turnpost.engine.text import shorten
from turnpost.service.common import Server
from turnpost.service.common.schemas import ResponseModel


class JudgeSummary(ResponseModel):
    name: str
    title: str
    seats: tuple[int, int]
    """The fewest and the most."""
    orders: Literal["text", "file"]
    settings: dict[str, judges.Setting]
    """All that a host may choose, with the defaults."""
    choices: dict[str, list[judges.Setting]]
    """The only values that some of them may have."""


async def listed(server: Server) -> list[JudgeSummary]:
    shown = {"title", "seats", "orders", "settings", "choices"}
    return [
        JudgeSummary(name=name, **judge.model_dump(include=shown))
        for name, judge in (await asyncio.to_thread(_sound, server)).items()
    ]


async def settled(server: Server, rules: Rules) -> Rules:
    """With the judge's name and all its settings spelled out. Raises `Refusal`."""
    if not isinstance(rules, JudgedRules):
        return rules
    sound, name = await asyncio.to_thread(_sound, server), rules.options.judge
    if not name and len(sound) == 1:
        [name] = sound
    if name not in sound:
        fault = f"there is no judge called {shorten(name)!r}" if name else "name the judge"
        known = f"installed are {', '.join(sound)}" if sound else "the admin has installed none"
        raise Refusal(Problem("unknown_judge", f"{fault}; {known}", field="judge"))
    judge, seats = sound[name], len(rules.seats)
    fewest, most = judge.seats
    if not fewest <= seats <= most:
        wanted = most if fewest == most else f"{fewest} to {most}"
        message = f"{judge.title} takes {wanted} seats, not {seats}"
        raise Refusal(Problem("bad_seats", message, field="seats"))
    options = JudgeOptions(judge=name, settings=judge.choose(rules.options.settings))
    return type(rules)(options, rules.seats)


async def title_of(server: Server, rules: type[Rules], options: Mapping[str, Any]) -> str:
    """What a game is a game of: its judge's title, where it has one."""
    if issubclass(rules, JudgedRules):
        with suppress(judges.BadJudge):
            folder = server.settings.judges_folder
            return (await asyncio.to_thread(judges.find, folder, options["judge"])).title
    return rules.title


def _sound(server: Server) -> dict[str, judges.Judge]:
    """What is wrong with the others is for the admin, whom `turnpost judge list` tells."""
    folder, found = server.settings.judges_folder, {}
    for name in judges.names(folder):
        with suppress(judges.BadJudge):
            found[name] = judges.find(folder, name)
    return found
