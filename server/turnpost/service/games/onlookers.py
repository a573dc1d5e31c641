"""What a member with no part in a public game may know of it."""

from collections.abc import Sequence

from turnpost.engine.codec import Json
from turnpost.engine.contract import Rules
from turnpost.engine.inputs import Orders
from turnpost.engine.journal import Entry
from turnpost.engine.reports import JOURNAL_KINDS, report
from turnpost.service.common import Caller, Server
from turnpost.service.common.access import visible
from turnpost.store import games
from turnpost.store.game import Game


async def followed_game(server: Server, caller: Caller, game_id: str) -> Game:
    """The caller's own, or a public one. A lobby isn't public, since its guests haven't agreed."""
    game = await games.get(server.db, game_id)
    if game and game.public and game.entry is not None and not caller.only_game:
        return game
    return visible(caller, game)


def is_onlooker(caller: Caller, game: Game) -> bool:
    return not (caller.admin or caller.hosts(game) or game.seat_of(caller.player_id))


def events(rules: Rules, played: Sequence[Entry]) -> list[Json]:
    """Of a game that is over. What the rules say of files may quote them, so it is left out."""
    if not rules.passes_files:
        return report(rules, (event for entry in played for event in entry.events), None)
    told = []
    for entry in played:
        for one in entry.input.lists if isinstance(entry.input, Orders) else ():
            name = rules.names[one.seat]
            told.append({"kind": "played", "seat": name, "text": f"{name} played.", "data": {}})
        told += report(rules, (e for e in entry.events if e.kind in JOURNAL_KINDS), None)
    return told


def has_notes(played: Sequence[Entry]) -> bool:
    """A note that went with a file is a message, and a record can't leave it out."""
    return any(
        order.get("type") == "file" and order.get("note")
        for entry in played
        if isinstance(entry.input, Orders)
        for one in entry.input.lists
        for order in one.orders
    )
