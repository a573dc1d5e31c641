"""The admin overrules a finished game's result. Its journal, and so its record, stay as played."""

from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from turnpost.engine import Model, Name
from turnpost.engine.models import Note
from turnpost.service.common import Caller, Conflict, Server
from turnpost.service.common.access import seats_named
from turnpost.service.games import audit_log, competing, webhook_events
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.ratings import counting
from turnpost.service.results import listing
from turnpost.store import results
from turnpost.store.game import Game

BATCHES_AT_ONCE = 5
"""Of results to rate again before the admin gets an answer. The worker does the rest."""


class Correction(Model):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"winners": ["Red"], "reason": "Blue's orders were late"}]}
    )

    winners: list[Name] | None = Field(None, max_length=100)
    """Seats' names. With none, it is a draw."""
    void: bool = False
    """Instead of `winners`: the game counts for nothing."""
    reason: Note
    """The seats are told it."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.void == (self.winners is not None):
            raise ValueError("either name the winners, with none for a draw, or void the game")
        if not self.reason:
            raise ValueError("give a reason, which the seats are told")
        return self


async def correct(
    server: Server, caller: Caller, game_id: str, wanted: Correction
) -> listing.GameResult:
    """The same correction again changes nothing."""
    caller.require_admin()
    async with transaction(server, game_id) as tx:
        game = tx.game
        if game.result is None:
            raise Conflict("the game isn't over; to decide it now, end it")
        if game.entry is None:
            raise Conflict("the game was cancelled, so it has no result to correct")
        if (correction := _as_stored(game, wanted)) != game.correction:
            await _overrule(tx, caller, correction)
    for _ in range(BATCHES_AT_ONCE):
        if not await counting.catch_up(server):
            break
    server.wake(counting.LOOP)
    [result] = await listing.in_full(server, [game])
    return result


async def _overrule(tx: Transaction, caller: Caller, correction: dict[str, Any]) -> None:
    tx.game.correction = correction
    tx.game.finish_number = await results.next_number(await tx.connection())
    await counting.recount(tx)
    await competing.note_correction(tx)
    act = "void" if correction["void"] else "correct"
    audit_log.add(tx, caller, act, winners=correction["winners"], reason=correction["reason"])
    tx.mail("corrected", tx.seated)
    await webhook_events.queue(tx, "game_over", tx.seated)


def _as_stored(game: Game, wanted: Correction) -> dict[str, Any]:
    winners = [seat.number for seat in seats_named(game, wanted.winners or ())]
    reason = " ".join(wanted.reason.split())
    return {"winners": winners, "void": wanted.void, "reason": reason}
