"""Messages that come by mail: the answer to one, and those that a reply addresses itself."""

import re
from dataclasses import replace

from turnpost.engine import Problem, Refusal, fold
from turnpost.service.common import Conflict, Denied, Server
from turnpost.service.common.access import playing_seat, seats_named
from turnpost.service.games.transaction import Transaction
from turnpost.service.hosting import chat
from turnpost.service.hosting.chat import NewMessage
from turnpost.service.inbox import acknowledge
from turnpost.service.inbox.command_text import TypedMessage
from turnpost.service.inbox.order_check import order_lines, verbs_of
from turnpost.service.inbox.sender import Reply
from turnpost.service.outbox.letters.command_words import first_word, hides_message, is_any_command
from turnpost.service.outbox.letters.reply_outcome import CommandOutcome
from turnpost.store import messages
from turnpost.store.game import Game, Seat

MAX_TEXT = 4000
MAX_REPEATS = 2
"""The same words once more are taken for two robots that answer each other."""

_GROUPS: dict[str, chat.Audience] = {
    **dict.fromkeys(("all", "everyone", "table", "thetable"), "table"),
    **dict.fromkeys(("team", "myteam", "theteam"), "team"),
}
_NOT_SENT = "Nobody got your message"
HIDDEN_MESSAGE = (
    "a line may be meant for other readers; start each `message to`, spelt like that, on a line "
    "of its own below an empty one, or put # and a space before a line that is only talk"
)
_HOW_TO_SEND = "To put such a line in a message, start it with # and a space."


async def prepare(server: Server, reply: Reply, seat: Seat, typed: list[TypedMessage]) -> Reply:
    """The reply with the messages that are fit to post, and with what is wrong with the others."""
    if "message" in reply.topic:
        reply, answer = await _take_answer(server, reply, seat)
        typed = answer + typed
    for one in typed:
        reply = replace(reply, talk=(*reply.talk, *one.lines))
        if orders := await order_lines(server, reply.game, seat, one.lines):
            # The orders above it may be half a list, so they don't count either.
            reply = reply.without_move().with_outcome(_holds_orders(orders))
            continue
        try:
            new = NewMessage(to=await _audience(server, reply, seat, one), text=_text(one))
            reply = replace(reply, messages=(*reply.messages, new))
        except (Refusal, Denied) as error:
            reply = reply.with_outcome(_not_sent(error))
    return reply


async def check_again(server: Server, reply: Reply, seat: Seat) -> Reply:
    """For a seat that has only now begun, so that the game's names can show what is an order."""
    if orders := await order_lines(server, reply.game, seat, reply.talk):
        return replace(reply.without_move(), messages=()).with_outcome(_holds_orders(orders))
    return reply


async def post(tx: Transaction, reply: Reply) -> list[CommandOutcome]:
    """In the transaction that marks the reply as done, so that none is ever posted twice."""
    outcomes = []
    for new in reply.messages:
        try:
            await chat.add(tx, playing_seat(reply.caller, tx.game), new)
        except (Refusal, Denied) as error:
            outcomes.append(_not_sent(error))
        else:
            sent = f"Your message went to {chat.in_words(new.to)}."
            outcomes.append(CommandOutcome("Message sent", sent, [new.text]))
    return outcomes


async def _take_answer(
    server: Server, reply: Reply, seat: Seat
) -> tuple[Reply, list[TypedMessage]]:
    """A reply with nothing but orders, or a file, is left to be played like any other."""
    lines = [line.text for line in reply.incoming.unsigned]
    written = [line for line in lines if line]
    if not (written or reply.has_files):
        return reply, []
    # A lone verb, such as "Fight!", is more likely talk.
    verbs = verbs_of(reply.game)
    all_verbs = all(" " in line and first_word(line) in verbs for line in written)
    if all_verbs and len(await order_lines(server, reply.game, seat, written)) == len(written):
        text = f"Nobody got this as a message, since it was taken for a move. {_HOW_TO_SEND}"
        return reply.with_outcome(CommandOutcome("", text)), []
    if reply.has_files:
        text = f"{_NOT_SENT}, since it has a file attached, and the file wasn't taken either."
        return reply.without_move().with_outcome(CommandOutcome(_NOT_SENT, text)), []
    if any(map(is_any_command, written)):
        text = "In an answer to a message, a command is only talk. To give one, reply to this mail."
        reply = reply.with_outcome(CommandOutcome("", text))
    return reply.without_move(), [TypedMessage(None, lines)]


async def _audience(server: Server, reply: Reply, seat: Seat, typed: TypedMessage) -> chat.Audience:
    if typed.in_doubt:
        raise Conflict("its first line may be part of a sentence; put an empty line above it")
    if any(hides_message(line, reply.game.names) for line in typed.lines):
        raise Conflict(HIDDEN_MESSAGE)
    if typed.names is not None:
        return _named(reply.game, typed.names)
    answered = await messages.get(server.db, reply.topic["message"])
    if answered is None:
        raise Conflict("the message that you answered has been erased")
    own = await messages.latest_like(server.db, answered, MAX_REPEATS, by=seat.player_id)
    if [one.text for one in own] == [_text(typed)] * MAX_REPEATS:
        raise Conflict(f"your last {MAX_REPEATS} messages to them said the same")
    return chat.audience_of_answer(reply.game, seat, answered)


def _named(game: Game, names: str) -> chat.Audience:
    is_seat, group = fold(names) in map(fold, game.names), _GROUPS.get(fold(names))
    if group and is_seat:
        raise Conflict(
            f"{names!r} is also a seat's name; write everyone or my team, or use the page"
        )
    parts = [names] if is_seat else re.split(r"(?i),(?: and )?| and | & ", names)
    seats = [part.strip() for part in parts[:100] if part.strip()]
    if not seats:
        raise Refusal(Problem("no_reader", "say who is to read it, as in `message to all: Hello`"))
    return group or [seat.name for seat in seats_named(game, seats)]


def _text(typed: TypedMessage) -> str:
    """A line may start with `# `, which keeps it from being taken for an order."""
    text = "\n".join(line.removeprefix("# ") for line in typed.lines)
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", " ", text)
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    if not 0 < len(text) <= MAX_TEXT:
        cause = f"it may have at most {MAX_TEXT:,} characters" if text else "it has no text"
        raise Refusal(Problem("bad_text", cause))
    return text


def _holds_orders(lines: list[str]) -> CommandOutcome:
    text = (
        f"{_NOT_SENT}, since a line of it looks like an order. No orders were taken either: give "
        f"them in reply to this mail. {_HOW_TO_SEND}"
    )
    return CommandOutcome(_NOT_SENT, text, acknowledge.brief(lines))


def _not_sent(error: Refusal | Denied) -> CommandOutcome:
    return CommandOutcome.failed(_NOT_SENT, error)
