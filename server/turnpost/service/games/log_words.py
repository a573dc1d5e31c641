"""Putting a line of the log into words. Its facts hold no names, so that a player can be erased."""

import re
from typing import Any

from turnpost.engine import Event, registry
from turnpost.engine.reports import report
from turnpost.engine.words import label
from turnpost.service.common import Server
from turnpost.service.common.clock import Clock, in_words
from turnpost.service.games import positions, runner, turn_names
from turnpost.store import players, proposals
from turnpost.store.game import Game

_BLANK = re.compile(r"\{(\w+)\}")

# Each act as a proposal, after "to".
_PROPOSED = {
    "pause": "pause the game",
    "resume": "resume the game",
    "extend": "extend {turn} by {by}",
    "clock": "change the clock{clock}",
    "force": "go on with {turn} without the missing seats",
    "rewind": "rewind the game to {position}{returning}",
    "replace": "give {about}'s seat to {newcomer}",
    "bot": "hand {about}'s seat to a bot",
    "human": "hand {about}'s seat back to its player",
    "boot": "boot {about}",
    "end": "end the game{winners}",
}


async def fill_in(server: Server, game: Game, wording: str, facts: dict[str, Any]) -> str:
    blanks = {name: await _words(server, game, name, facts) for name in _BLANK.findall(wording)}
    return wording.format_map(blanks)


async def narrate(server: Server, game: Game, event: Event) -> str:
    if not registry.is_installed(game.rules):
        return f"{label(event.kind)}."
    rules = await positions.rules_of(server, game)
    [told] = await runner.in_place(server, report, rules, [event], None)
    return str(told["text"])


async def _words(server: Server, game: Game, blank: str, facts: dict[str, Any]) -> str:
    fact: Any = facts.get(blank)
    match blank:
        case "about":
            return _names(game, [fact])
        case "by":
            return in_words(fact)
        case "turn":
            return await turn_names.of_step(server, game, facts["step"])
        case "position":
            return await turn_names.of_position(server, game, facts["to_step"])
        case "newcomer":
            return await _newcomer(server, game, facts)
        case "proposal":
            # 0.1.0 stored the wording itself.
            return await fill_in(server, game, fact or _PROPOSED[facts["proposed"]], facts)
        case "clock" if blank in facts:
            return f": {Clock.model_validate(fact).describe() if fact else 'no deadlines'}"
        case "winners" if blank in facts:
            return f", with {_names(game, fact) or 'nobody'} winning"
        case "returning":
            return f", with {_names(game, fact)} back in play" if fact else ""
    return "" if fact is None else str(fact)


def _names(game: Game, seats: list[int]) -> str:
    return " and ".join(game.names[number] for number in seats)


async def _newcomer(server: Server, game: Game, facts: dict[str, Any]) -> str:
    """Enough to know who is meant. At most the start of an address, and only if it was typed."""
    async with server.db.read() as connection:
        if player := await players.by_id(connection, facts.get("newcomer") or ""):
            return player.shown_name if facts.get("by_id") else player.name
        proposal = await proposals.get(connection, game.id, facts.get("proposal_id", ""))
    if proposal is None:
        return "another player"
    return f"{proposal.act['email'].rpartition('@')[0]}@… (not a member)"
