"""All that a seat has been told since its last turn, however many lists it has played since."""

from functools import partial
from itertools import groupby

from turnpost.engine.codec import Json
from turnpost.engine.journal import Entry
from turnpost.engine.reports import report
from turnpost.service.common import Caller, Server
from turnpost.service.games import runner, views
from turnpost.service.games.views import SeatPosition
from turnpost.store import entries

MAX_STEPS = 2000
MAX_SENTENCES = 300


async def read(server: Server, caller: Caller, game_id: str, since: int | None) -> list[Json]:
    """Step by step, from `since` or else from the seat's last list in an earlier turn."""
    seen = await views.seat_position(server, caller, game_id)
    seat, rules = seen.seat.number, seen.position.rules
    found = await _entries(server, seen, since, MAX_STEPS)

    def tell() -> list[Json]:
        steps = [list(group) for _, group in groupby(found, lambda entry: entry.step)]
        return [
            {
                "step": step[0].step,
                "mine": 0 < step[0].step == step[-1].acted[seat],
                "events": report(rules, (event for one in step for event in one.events), seat),
            }
            for step in steps
        ]

    return await runner.in_place(server, tell)


async def sentences(server: Server, seen: SeatPosition) -> list[str]:
    """The last of the same, without what is routine."""
    found = await _entries(server, seen, None, MAX_SENTENCES)
    events = [event for entry in found for event in entry.events]
    tell = partial(report, seen.position.rules, events, seen.seat.number, routine=False)
    return [event["text"] for event in await runner.in_place(server, tell)][-MAX_SENTENCES:]


async def _entries(
    server: Server, seen: SeatPosition, since: int | None, most_steps: int
) -> list[Entry]:
    latest = seen.position.entry
    oldest = max(0, latest.step - most_steps)
    if since is None:
        since = (await _turn_opener(server, seen.game.id, latest, oldest)).acted[seen.seat.number]
    found = await entries.during(server.db, seen.game.id, max(since, oldest), latest.step)
    # An entry stored since the game was read may belong to a step that this seat must begin.
    return [entry for entry in found if entry.number <= latest.number]


async def _turn_opener(server: Server, game_id: str, latest: Entry, oldest: int) -> Entry:
    """The entry with which the present turn began."""
    # Most turns are one step long, and some are hundreds.
    opener, last, steps = latest, latest.step, 2
    while last >= oldest:
        for entry in reversed(await entries.during(server.db, game_id, last - steps + 1, last)):
            if entry.number < opener.number:
                if entry.phase.turn != latest.phase.turn:
                    return opener
                opener = entry
        last, steps = last - steps, 2 * steps
    return opener
