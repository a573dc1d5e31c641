"""The commands of a reply that aren't moves: votes, vacations, substitutes and the like.

Each calls what the API calls, before the reply is marked as done. After a crash in between it is
called again, and a second call changes nothing.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import cast

from turnpost.engine import Refusal
from turnpost.engine.inputs import Rewind
from turnpost.engine.words import count_of
from turnpost.service.common import Conflict, Denied, Server
from turnpost.service.common.access import my_game, my_seat
from turnpost.service.games import positions
from turnpost.service.games.transaction import Transaction
from turnpost.service.hosting import lobby, mail_choice, permissions, proposals, substitutes
from turnpost.service.hosting.acts import ToHuman
from turnpost.service.inbox import acknowledge, command_text, mailed_messages, unparsed_orders
from turnpost.service.inbox.order_check import order_lines, verbs_of
from turnpost.service.inbox.sender import Reply
from turnpost.service.outbox.letters.command_words import Command, command_in
from turnpost.service.outbox.letters.reply_outcome import CommandOutcome, ReplyOutcome
from turnpost.service.players import accounts
from turnpost.service.turns import orders
from turnpost.store import entries, games, order_lists
from turnpost.store.game import MailChoice, Seat

MAX_COMMANDS = 10
"""In one reply, messages included."""

_NOTHING_DONE = {"no_orders", "no_file", "closed", "not_now", "not_joined", "not_begun"}
_MAIL = {
    "all": "all of this game's mail",
    "turns": "only the mail of this game that waits for your answer, and its last",
    "none": "no mail of this game unless you ask for it. Your clock still runs",
}


async def obey(server: Server, reply: Reply, seat: Seat) -> Reply:
    """Gives the reply with what came of its commands, and with only its other lines left."""
    verbs, is_answer = verbs_of(reply.game), "message" in reply.topic
    parted = await asyncio.to_thread(
        command_text.part, reply.incoming.typed, verbs, is_answer=is_answer
    )
    if not positions.parses_orders(reply.game) and (unclear := unparsed_orders.keep_apart(parted)):
        reply = reply if reply.has_files else reply.with_outcome(unclear)
    reply = replace(reply, incoming=replace(reply.incoming, typed=parted.rest))
    if len(parted.commands) + len(parted.messages) > MAX_COMMANDS:
        cause = Conflict(f"a reply may hold at most {MAX_COMMANDS}")
        outcome = CommandOutcome.failed("No command was obeyed", cause)
        return reply.without_move().with_outcome(outcome)
    for command in dict.fromkeys(parted.commands):
        reply = await _obey(server, reply, command)
    if any(command.name == "take_back" for command in parted.commands):
        reply = await _for_the_reopened_move(server, reply, seat)
    return await mailed_messages.prepare(server, reply, seat, parted.messages)


async def reword(server: Server, reply: Reply, receipt: ReplyOutcome) -> ReplyOutcome:
    """A reply that tried no move is told of its commands instead, or else gets the help."""
    seat, lines = reply.game.seat_of(reply.player.id), reply.incoming.lines
    if seat is None or receipt.verdict not in _NOTHING_DONE or any(map(command_in, lines)):
        return receipt
    if receipt.verdict != "no_orders" and (
        reply.has_files or await order_lines(server, reply.game, seat, lines)
    ):
        return receipt
    if not (reply.outcomes or reply.messages or reply.wants):
        return replace(receipt, help=True)
    unsigned = [line.text for line in reply.incoming.unsigned]
    return replace(receipt, verdict="commands", ignored=acknowledge.brief(unsigned))


async def finish(tx: Transaction, reply: Reply, receipt: ReplyOutcome) -> ReplyOutcome:
    """Posts the reply's messages, and gives its whole receipt."""
    outcomes = [*reply.outcomes, *await mailed_messages.post(tx, reply)]
    only_help = receipt.help or (receipt.verdict == "commands" and reply.wants == {"help"})
    return replace(
        receipt,
        commands=outcomes,
        status="status" in reply.wants,
        help=receipt.help or "help" in reply.wants,
        helps=reply.topic.get("helps", 0) + 1 if only_help and not outcomes else 0,
        proposal=reply.topic.get("proposal", ""),
    )


async def _obey(server: Server, reply: Reply, command: Command) -> Reply:
    if command.name in {"status", "help"}:
        return replace(reply, wants=reply.wants | {command.name})
    try:
        outcome = await _HANDLERS[command.name](server, reply, command)
    except (Refusal, Denied) as error:
        outcome = CommandOutcome.failed(f"Not done ({command.line})", error)
        if command.name in {"agree", "reject"}:
            reply = replace(reply, wants=reply.wants | {"status"})  # It lists the open proposals.
    game = await games.get(server.db, reply.game.id) or reply.game
    return replace(reply, game=game).with_outcome(outcome)


async def _decline(server: Server, reply: Reply, command: Command) -> CommandOutcome:
    await lobby.decline(server, reply.caller, reply.game.id)
    return CommandOutcome("You have declined", "You have declined, and won't play in this game.")


async def _vote(server: Server, reply: Reply, command: Command) -> CommandOutcome:
    """Only on a proposal that the voter has been shown, so that none can be slipped in."""
    caller, game_id, agree = reply.caller, reply.game.id, command.name == "agree"
    meant = reply.topic.get("proposal")
    if command.argument:
        still_open = (await proposals.of_open_step(server, caller, game_id)).items
        meant = next((one.id for one in still_open if one.id.endswith(command.argument)), None)
        if meant is None:
            raise Conflict("no open proposal has that code")
    if meant is None:
        raise Conflict("reply to the mail about that proposal, or add its code")
    after = await proposals.answer(server, caller, game_id, meant, agree=agree)
    if not agree:
        done = "withdrawn" if after.yours else "rejected"
        return CommandOutcome(f"Proposal {done}", f"You have {done} the proposal to {after.text}.")
    awaited = ", ".join(after.waiting_for)
    stands = f"It still waits for {awaited}." if awaited else f"It is {after.state}."
    return CommandOutcome("You have agreed", f"You have agreed to {after.text}. {stands}")


async def _take_back(server: Server, reply: Reply, command: Command) -> CommandOutcome:
    game = await my_game(server, reply.caller, reply.game.id)
    seat, step = my_seat(reply.caller, game), reply.step
    if game.phase and game.phase.may_take_back == seat.number and step == game.step:
        step = (await positions.latest(server, game)).entry.step  # They answered their own copy.
    sent = await order_lists.of_seat(server.db, game.id, step, seat.number)
    if reply.was_written_before(sent):
        raise Conflict("you wrote this before what you last sent, which therefore stands")
    await orders.take_back(server, reply.caller, game.id, step)
    if step != game.step:
        return CommandOutcome("Taken back", "You have taken your move back, and it is yours again.")
    text = "You have taken your orders back. They are a draft now, and the game waits for you."
    return CommandOutcome("Taken back", text)


async def _for_the_reopened_move(server: Server, reply: Reply, seat: Seat) -> Reply:
    """A file that comes with `take back` stands in for the one that was taken back."""
    opening = await entries.opening(server.db, reply.game.id, reply.game.step)
    match opening and opening.input:
        case Rewind(to_step=step, taken_back_by=seat.number) if step <= reply.step:
            return replace(reply, code=replace(reply.code, step=reply.game.step))
    return reply


async def _vacation(server: Server, reply: Reply, command: Command) -> CommandOutcome:
    days = int(command.argument or 0)
    if not days:
        raise Conflict("say for how many days, as in `vacation 7`")
    account = await accounts.start_vacation(server, reply.caller, days)
    text = (
        f"You are on vacation for {count_of(days, 'day')} from now, in each of your games that "
        f"allows it. That leaves {count_of(account.vacation_days_left, 'day')}."
    )
    return CommandOutcome("You are on vacation", text)


async def _end_vacation(server: Server, reply: Reply, command: Command) -> CommandOutcome:
    left = (await accounts.end_vacation(server, reply.caller)).vacation_days_left
    text = f"You aren't on vacation any more, and have {count_of(left, 'day')} left."
    return CommandOutcome("Your vacation is over", text)


async def _substitute(server: Server, reply: Reply, command: Command) -> CommandOutcome:
    await substitutes.ask_for_substitute(server, reply.caller, reply.game.id, True)
    text = (
        "Your seat is offered to any member, and is yours to play until one takes it. To withdraw "
        "the offer, reply with the words keep seat."
    )
    return CommandOutcome("Your seat is offered", text)


async def _keep_seat(server: Server, reply: Reply, command: Command) -> CommandOutcome:
    await substitutes.ask_for_substitute(server, reply.caller, reply.game.id, False)
    if (seat := my_seat(reply.caller, reply.game)).bot:
        await permissions.perform(server, reply.caller, reply.game.id, ToHuman(seat=seat.name))
        return CommandOutcome("You keep your seat", "You have your seat back from the bot.")
    return CommandOutcome("You keep your seat", "Your seat is no longer offered.")


async def _mail(server: Server, reply: Reply, command: Command) -> CommandOutcome:
    choice = cast(MailChoice, command.argument)
    await mail_choice.choose(server, reply.caller, reply.game.id, choice)
    return CommandOutcome("Your choice of mail", f"From now on you get {_MAIL[choice]}.")


_HANDLERS: dict[str, Callable[[Server, Reply, Command], Awaitable[CommandOutcome]]] = {
    "decline": _decline,
    "agree": _vote,
    "reject": _vote,
    "take_back": _take_back,
    "vacation": _vacation,
    "end_vacation": _end_vacation,
    "substitute": _substitute,
    "keep_seat": _keep_seat,
    "mail": _mail,
}
