"""What every page about a game shows of it. None of it gives away the position."""

import json
from collections.abc import Sequence
from typing import Any

from turnpost.service.common import Caller, Server
from turnpost.service.common.schemas import Paging
from turnpost.service.games import (
    audit_log,
    catalogue,
    club_terms,
    endings,
    option_words,
    summaries,
)
from turnpost.service.games.summaries import GameSummary
from turnpost.service.judging import installed
from turnpost.service.members import directory
from turnpost.service.results import listing
from turnpost.store.game import Game
from turnpost.web import clocks, pictures, powers


async def of(server: Server, caller: Caller, game: Game) -> dict[str, Any]:
    summary = await summaries.one(server, caller, game)
    return {
        "game": summary,
        "rules": catalogue.summary(game.rules),
        "plays": await installed.title_of(server, catalogue.rule_set(game.rules), summary.options),
        "phase": game.phase,
        "result": await listing.one(server, caller, game.id) if game.result else None,
        "why_over": await endings.why(server, game),
        "seat": next((seat for seat in summary.seats if seat.name == summary.you), None),
        "settings": await settings(server, summary),
        "texts": catalogue.rule_set(game.rules).page_texts,
        "powers": powers.of(game, caller, server.now()),
        "rankings": _rankings(game),
        "members": await directory.choices(server, caller),
        "clock_fields": clocks.fields(summary.clock),
        "log": await audit_log.read(server, caller, game.id, Paging(limit=10)),
    }


async def settings(server: Server, game: GameSummary) -> list[tuple[str, str, str]]:
    chosen = dict(game.options)
    if stored := await pictures.material_of(server, game):
        chosen[stored.source.kind] = stored.value.name
    clock = game.clock.describe() if game.clock else "no deadlines"
    private = "Private messages", "allowed" if game.private_messages else "turned off", ""
    for_the_club = club_terms.described(rated=game.rated, public=game.public)
    return [
        ("Clock", clock, ""),
        private,
        *((name, value, "") for name, value in for_the_club.items()),
        *option_words.described(catalogue.summary(game.rules).options, chosen),
    ]


def _rankings(game: Game) -> dict[str, Sequence[int]]:
    columns = catalogue.rule_set(game.rules).rankings.items()
    return {
        heading: seats
        for heading, rank in columns
        if game.phase and (seats := rank(json.loads(game.options), game.phase))
    }
