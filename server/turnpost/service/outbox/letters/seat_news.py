"""Telling a player that the game went on without them: they were skipped, booted or replaced."""

from typing import Any

from turnpost.engine.words import count_of
from turnpost.service.games import open_step
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete
from turnpost.store import games
from turnpost.store.game import Game, Seat, SeatStatus

_INSTEAD = {
    "skipped": "so you were skipped",
    "bot": "so a bot played for you",
    "draft": "so your saved draft was played",
}


def untold_miss(letter: LetterBuilder, seat: Seat) -> dict[str, Any] | None:
    is_news = seat.missed and seat.missed["entry"] > letter.last_mailed_entry(seat)
    return seat.missed if is_news and seat.status != SeatStatus.BOOTED else None


def say_what_was_missed(letter: LetterBuilder, game: Game, seat: Seat) -> None:
    if (missed := untold_miss(letter, seat)) is None:
        return
    turn, clock = missed["turn"], open_step.clock_of(game)
    what = f"You missed the deadline of turn {turn}"
    if not missed["late"]:
        what = f"Turn {turn} was resolved without waiting for you"
    text = f"{what}, {_INSTEAD[missed['how']]}."
    if clock and clock.boots_at and seat.misses and not seat.out:
        left = clock.boots_at - seat.misses
        more = "the next one" if left <= 1 else f"the next {left}"
        text += f" If you miss {more} too, you will be booted."
    letter.body.say(text)


async def booted(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    if seat.status != SeatStatus.BOOTED:
        raise Obsolete
    missed = f"{count_of(seat.misses, 'deadline')} in a row" if seat.misses > 1 else "the deadline"
    causes = {"server": f"You missed {missed}.", "admin": "The admin decided this."}
    letter.subject = f"[{game.name}] You were booted"
    letter.body.lead(f"You were booted from {game.name}, {seat.name}, and are out of the game.")
    letter.body.say(causes.get(letter.notice.data["by"], "The other players decided this."))
    letter.link_to(game, "Open the game")


async def replaced(letter: LetterBuilder) -> None:
    """Its reader holds no seat any more, so it has no link and tells nothing of the game."""
    game = await games.get(letter.server.db, letter.notice.game_id or "")
    if game is None or game.seat_of(letter.notice.player_id):
        raise Obsolete
    seat = f"Your seat in {game.name}, {letter.notice.data['seat']},"
    if letter.notice.data["offered"]:
        letter.subject = f"[{game.name}] A substitute has taken your seat"
        letter.body.lead(f"{seat} has gone to a substitute, as you asked.")
    else:
        letter.subject = f"[{game.name}] You were replaced"
        letter.body.lead(f"{seat} was given to another player.")
    letter.body.say(
        "You are no longer in this game. Its links and reply addresses have stopped working for "
        "you, and you will get no more mail about it."
    )
