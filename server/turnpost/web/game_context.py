"""What every page about a game shows of it. None of it gives away the position."""

from math import inf
from typing import Any

from turnpost.service.common.access import Caller
from turnpost.service.common.schemas import Paging
from turnpost.service.common.server import Server
from turnpost.service.games import audit_log, catalogue, summaries
from turnpost.service.games.summaries import GameSummary, SeatSummary
from turnpost.store.games import Game
from turnpost.web import clocks, options, pictures


async def of(server: Server, caller: Caller, game: Game) -> dict[str, Any]:
    summary = await summaries.one(server, caller, game)
    return {
        "game": summary,
        "rules": catalogue.summary(game.rules),
        "phase": game.phase,
        "seat": next((seat for seat in summary.seats if seat.name == summary.you), None),
        "settings": await settings(server, summary),
        "cycle": _cycle(summary),
        "clock_fields": clocks.fields(summary.clock),
        "log": await audit_log.read(server, caller, game.id, Paging(limit=10)),
    }


async def settings(server: Server, game: GameSummary) -> list[tuple[str, str, str]]:
    chosen = dict(game.options)
    if stored := await pictures.material_of(server, game):
        chosen[stored.source.kind] = stored.value.name
    clock = game.clock.describe() if game.clock else "no deadlines"
    return [("Clock", clock, ""), *options.described(catalogue.summary(game.rules).options, chosen)]


def _cycle(game: GameSummary) -> list[str]:
    """The order that the seats' times gave. Each turn's move order is that, or its reverse."""
    seats = {seat.name: seat for seat in game.seats}

    def time(seat: SeatSummary) -> float:
        return inf if seat.seconds is None else seat.seconds

    def slowness(name: str) -> tuple[float, float]:
        own = seats[name]
        team = [seat for seat in game.seats if own.team and seat.team == own.team]
        return max(map(time, [own, *team])), time(own)

    order = game.move_order or []
    return min(order, order[::-1], key=lambda one: slowness(one[0])) if order else []
