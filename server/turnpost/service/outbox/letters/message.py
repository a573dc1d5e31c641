"""The mail with other seats' messages. It holds one conversation, which an answer goes back to."""

from contextlib import suppress

from turnpost.service.common import Conflict
from turnpost.service.hosting import chat
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete, RetryLater
from turnpost.service.outbox.letters.game_news import how_it_stands
from turnpost.store import messages

MAX_DIGEST = 50


async def message(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    db, notice = letter.server.db, letter.notice
    cause = await messages.get(db, notice.data["message"])
    # Its reader may hold a seat in another team by the time they ask for it again.
    if cause is None or cause.team not in {None, seat.team}:
        raise Obsolete
    mailed = await messages.last_mailed(db, seat.player_id, cause)
    if cause.id <= mailed and not letter.is_repeat:
        raise Obsolete
    # A mail that is sent again starts at the message that caused it.
    unsent = await messages.latest_like(db, cause, MAX_DIGEST, after=min(mailed, cause.id - 1))
    found = [one for one in unsent if one.player_id != seat.player_id]
    if not found:
        raise Obsolete
    if cause.conversation and {one.seat for one in found} & {*chat.held_from(game, seat)}:
        raise RetryLater
    letter.last_message = last = found[-1]
    kind = "Private message" if last.readers else "Message"
    letter.subject = f"[{game.name}] {kind} from {game.names[last.seat]}"
    for one in found:
        to = ["you" if n == seat.number else game.names[n] for n in one.to_seats or ()]
        said_to = chat.in_words(to or ("team" if one.team else "table"))
        letter.body.say(f"From {game.names[one.seat]}, to {said_to}:")
        letter.body.quote([one.text])
    await how_it_stands(letter, game, seat)
    if letter.take_replies(game, game.step, topic={"message": last.id}):
        with suppress(Conflict):
            readers = chat.in_words(chat.audience_of_answer(game, seat, last))
            letter.body.say(f"What you write in reply goes to {readers}.")
        letter.body.say("Commands count only in reply to another mail of this game.")
