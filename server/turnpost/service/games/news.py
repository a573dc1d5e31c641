"""All that a seat has been told since its last turn, however many lists it has played since."""

from itertools import groupby

from turnpost.engine.codec import Json
from turnpost.engine.journal import Entry
from turnpost.engine.reports import report
from turnpost.service.common import Caller, Server
from turnpost.service.games import runner, views
from turnpost.store import entries

MAX_STEPS = 2000
_STEPS_AT_A_TIME = 50


async def read(server: Server, caller: Caller, game_id: str, since: int | None) -> list[Json]:
    """Step by step, from `since` or else from the seat's last list in an earlier turn."""
    seen = await views.seat_position(server, caller, game_id)
    latest, seat, rules = seen.position.entry, seen.seat.number, seen.position.rules
    oldest = max(0, latest.step - MAX_STEPS)
    if since is None:
        since = (await _turn_opener(server, seen.game.id, latest, oldest)).acted[seat]
    found = await entries.during(server.db, seen.game.id, max(since, oldest), latest.step)

    def tell() -> list[Json]:
        # An entry stored since the game was read may belong to a step that this seat must begin.
        known = (entry for entry in found if entry.number <= latest.number)
        steps = [list(group) for _, group in groupby(known, lambda entry: entry.step)]
        return [
            {
                "step": step[0].step,
                "mine": 0 < step[0].step == step[-1].acted[seat],
                "events": report(rules, (event for one in step for event in one.events), seat),
            }
            for step in steps
        ]

    return await runner.in_place(server, tell)


async def _turn_opener(server: Server, game_id: str, latest: Entry, oldest: int) -> Entry:
    """The entry with which the present turn began."""
    opener = latest
    for last in range(latest.step, oldest - 1, -_STEPS_AT_A_TIME):
        page = await entries.during(server.db, game_id, last - _STEPS_AT_A_TIME + 1, last)
        for entry in reversed(page):
            if entry.number < opener.number:
                if entry.phase.turn != latest.phase.turn:
                    return opener
                opener = entry
    return opener
