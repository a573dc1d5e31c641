"""Going back to an earlier position. Nothing is deleted: it opens as a new, higher step."""

from sqlalchemy import update

from turnpost.engine.inputs import Rewind
from turnpost.service import steps
from turnpost.service.locking import Locked
from turnpost.store import entries, tables

_files = tables.files.c


async def rewind(held: Locked, given: Rewind) -> None:
    await steps.apply(held, given)
    if (await held.rules()).passes_files:
        await _mark_rewound_files(held)


async def _mark_rewound_files(held: Locked) -> None:
    """Only the files that led to the present position count as sent before."""
    game = held.game
    led_here, step = [], game.step
    for entry in reversed(await entries.during(held.connection, game.id, 0, game.step)):
        if entry.opens == step and isinstance(entry.input, Rewind):
            step = entry.input.to_step
        elif entry.opens == step:
            step = entry.step
            led_here.append(step)
    for was, now, where in (
        ("published", "rewound", _files.step.not_in(led_here)),
        ("rewound", "published", _files.step.in_(led_here)),
    ):
        moved = update(tables.files).where(_files.game_id == game.id, _files.state == was, where)
        await held.connection.execute(moved.values(state=now))
