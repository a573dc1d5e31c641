"""A game's transcript, kept beside its test so that any change to the rules shows in a diff."""

import os
from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice
from pathlib import Path

from turnpost.engine import codec, journal
from turnpost.engine.inputs import Orders
from turnpost.engine.orders import FileOrder
from turnpost.engine.phase import Phase
from turnpost.testing.table import Table

UPDATE = "UPDATE_GOLDEN"
MAX_LINES = 6


def check_transcript(game: Table, path: Path) -> None:
    lines = list(_transcript(game))
    if os.environ.get(UPDATE) == "1":
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert path.exists(), f"there is no {path}; run this test with {UPDATE}=1 to write it"
    kept = path.read_text(encoding="utf-8").splitlines()
    diff = "\n".join(islice(unified_diff(kept, lines, str(path), "now", lineterm=""), 40))
    assert not diff, (
        f"The game plays otherwise. If that is meant, raise the rule set's `version` and run this "
        f"test with {UPDATE}=1.\n{diff}"
    )


def _transcript(game: Table) -> Iterator[str]:
    yield f"{game.rules.name}, version {game.rules.version}: {', '.join(game.rules.names)}"
    for entry in game.entries:
        yield ""
        if entry.number:
            before = game.branch(entry.number - 1)
            assert isinstance(before.phase, Phase)
            yield f"Step {entry.step}: turn {before.phase.turn}, {before.phase.name}"
            if isinstance(entry.input, Orders):
                yield from _orders(before, entry.input)
        else:
            yield "Set-up"
        yield from _few([f"  {event['text']}" for event in game.branch(entry.number).report()])
        # The digest covers whatever the lines above leave out.
        sealed = journal.sealed(entry)
        yield f"  = {codec.digest([sealed['events'], sealed['state_digest']])[:12]}"


def _orders(table: Table, given: Orders) -> Iterator[str]:
    rules = table.rules
    for one in given.lists:
        name = rules.names[one.seat]
        view = table.view(name)
        lines = [
            f"[{order.name}]" if isinstance(order, FileOrder) else rules.write(view, order)
            for order in codec.load_orders(rules, one.orders)
        ]
        yield from _few([f"  {name}> {line}" for line in lines or ["pass"]])


def _few(lines: list[str]) -> list[str]:
    if len(lines) <= MAX_LINES:
        return lines
    return [*lines[: MAX_LINES - 1], f"  … and {len(lines) - MAX_LINES + 1} more"]
