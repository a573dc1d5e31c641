"""Why a game ended, as a sentence."""

from turnpost.engine.inputs import Leave
from turnpost.service.common import Server
from turnpost.service.games import catalogue
from turnpost.store import entries
from turnpost.store.game import Game

_FROM_OUTSIDE = {
    "admin": "The admin ended it.",
    "vote": "The players agreed to end it.",
    "abandoned": "Everyone who was left missed the deadline, so it was abandoned.",
    "stalled": "No person had played for too long, so it was stopped.",
}


async def why(server: Server, game: Game) -> str:
    """Empty unless it was played and is over."""
    if game.result is None or game.entry is None:
        return ""
    if game.correction:
        did = "declared the result void" if game.correction["void"] else "corrected the result"
        return f"The admin {did}: “{game.correction['reason']}”"
    last, reason = await entries.opening(server.db, game.id, game.step), game.result.reason
    if last and isinstance(last.input, Leave):
        left = "surrendered" if last.input.reason == "surrender" else "was booted"
        return f"It ended when {game.names[last.input.seat]} {left}."
    known = {**catalogue.rule_set(game.rules).endings, **_FROM_OUTSIDE}
    return known.get(reason, f"The rules give the reason: {reason.replace('_', ' ')}.")
