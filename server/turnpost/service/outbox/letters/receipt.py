"""The answer to a reply: what was done, what was understood, and what was ignored."""

from datetime import timedelta

from turnpost.engine import Phase
from turnpost.engine.text import shorten
from turnpost.service.games import open_step, positions, runner
from turnpost.service.outbox.letters import command_receipt, turn
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete, RetryLater
from turnpost.service.outbox.letters.reply_outcome import UNCHANGED, WORDS, ReplyOutcome
from turnpost.store import entries
from turnpost.store.codes import Purpose
from turnpost.store.game import Game, GameStatus, Seat
from turnpost.store.outbox import Notice

WAIT_FOR_THE_RULES = timedelta(seconds=20)

_ORDERS = {"What": "Orders", "what": "orders", "is": "are", "was": "were"}
_FILE = {"What": "File", "what": "file", "is": "is", "was": "was"}
_NOTHING_ELSE_ASKED = {"no_orders", "no_file", "closed", "not_now", "not_begun"}
_FOR_THE_OPEN_STEP = {"closed", "joined", "joined_before", "commands"}
_WINMAIL = (
    "Outlook packed your attachments into a winmail.dat, which can't be read here. To send a "
    "file, choose Format Text and then HTML or Plain Text in your reply, and attach it again."
)


async def receipt(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    told = ReplyOutcome.from_json(letter.notice.data)
    unresolved = told.alone and game.phase is not None and game.step == told.step
    if told.verdict == "begun" and told.alone and not unresolved:
        told.step += 1  # Beginning used up a step.
    if unresolved and (game.closed or game.pending) and letter.age < WAIT_FOR_THE_RULES:
        raise RetryLater
    if unresolved:
        letter.delayed_turns.append(Notice("delayed_turn", seat.player_id, game.id, told.step))
    letter.keep_apart_from_orders(await positions.rules_of(letter.server, game))
    if told.verdict != "commands":
        await _say_verdict(letter, game, told)
    command_receipt.say_outcomes(letter, game, told)
    _list_lines(letter, told)
    if told.verdict == "accepted" and told.file:
        await _say_how_to_take_back(letter, game, seat, told)
    if told.help:
        command_receipt.say_help(letter)
    if told.status:
        await command_receipt.say_status(letter, game, seat)
    step = game.step if told.verdict in _FOR_THE_OPEN_STEP else told.step
    if await _shows_position(letter, game, seat, told):
        step = game.step
        await _present(letter, game, seat, told)
    elif told.status and seat.seated and game.entry is not None:
        step = game.step
        await turn.present(letter, game, seat, await positions.opening(letter.server, game, step))
    elif not await _show_result(letter, game, seat, told):
        await _say_what_next(letter, game, seat, told, step)
    purpose = Purpose.SURRENDER if told.asks_surrender else Purpose.REPLY
    letter.take_replies(game, step, purpose, told.topic)


async def delayed_turn(letter: LetterBuilder) -> None:
    """The turn mail for a seat whose receipt went before its step resolved, as in a paused game."""
    game, seat = await letter.seat()
    if await letter.overtaken_by("delayed_turn", "turn", "end"):
        raise Obsolete
    if game.phase and game.step == letter.notice.step:
        raise RetryLater
    if not await _lacks_position(letter, game, seat):
        raise Obsolete
    await turn.of_step(letter, game, seat, game.step)


async def wrong_sender(letter: LetterBuilder) -> None:
    game, _ = await letter.seat()
    sender = shorten(ReplyOutcome.from_json(letter.notice.data).cause, 254) or "no clear address"
    letter.subject = f"[{game.name}] A reply from another address was ignored"
    letter.body.lead(f"A reply to your mail about {game.name} came from {sender}.")
    letter.body.say(
        f"{UNCHANGED} Only replies from the address that this mail went to count. If it was you, "
        "send it again from there. If not, somebody else has a copy of your mail."
    )
    letter.link_to(game, "Open the game")
    letter.take_replies(game, letter.notice.step or 0)


async def _say_verdict(letter: LetterBuilder, game: Game, told: ReplyOutcome) -> None:
    opening = await entries.opening(letter.server.db, game.id, told.step)
    phase = opening.phase if opening and isinstance(opening.phase, Phase) else None
    came_without = told.verdict == "accepted" and not told.file
    takes_file = phase is not None and phase.takes_file and not came_without
    words = {
        **(_FILE if takes_file else _ORDERS),
        "all_of_it": "the file" if takes_file else "the whole list",
        "where": turn.where(phase) if phase else "the invitation",
        "cause": told.cause,
    }
    subject, text = (part.format_map(words) for part in WORDS[told.verdict])
    if told.began and told.verdict not in {"accepted", "begun"}:
        text = f"You have begun. {text}"
    if told.began or told.commands:
        text = text.replace("was changed", "else was changed")
    if told.verdict == "closed" and game.phase is None:
        over = game.status == GameStatus.FINISHED
        subject = "The game is over" if over else "The game hasn't started"
        text = f"{subject}, so your reply changed nothing."
    if not (told.asks_surrender and told.verdict in _NOTHING_ELSE_ASKED):
        first, stop, rest = text.partition(". ")
        letter.body.lead(first + stop.strip())
        if rest:
            letter.body.say(rest)
    if told.asks_surrender:
        subject = "Do you really surrender?"
        letter.body.lead(f"Do you really want to surrender {game.name}?")
        letter.body.say(
            "That can't be undone. If so, reply to this mail within three days with the word "
            "surrender, alone on a line. If not, play on."
        )
    letter.subject = f"[{game.name}] {subject}"


def _list_lines(letter: LetterBuilder, told: ReplyOutcome) -> None:
    body, accepted = letter.body, told.verdict == "accepted"
    if told.winmail:
        body.say(_WINMAIL)
    if told.problems:
        body.heading("What is wrong")
        body.quote(f"{line}\n    {cause}" if line else cause for line, cause in told.problems)
    if told.answer:
        body.heading("The judge says")
        body.quote([told.answer])
    if understood := [told.file] * bool(told.file) + told.understood or ["pass"] * accepted:
        body.heading("Understood" if accepted else "Understood, but not stored")
        body.quote(understood)
    if told.note:
        body.heading("Your note, which every seat can read")
        body.quote([told.note])
    if told.ignored:
        body.heading("Ignored")
        body.quote(told.ignored)


async def _say_how_to_take_back(
    letter: LetterBuilder, game: Game, seat: Seat, told: ReplyOutcome
) -> None:
    how = (
        "To take it back, reply with the words take back, alone on a line, or use the game's page."
    )
    if game.phase and game.step == told.step:
        letter.body.say(f"Your file hasn't been played yet. {how}")
        return
    now = await positions.latest(letter.server, game)
    if game.phase and game.phase.may_take_back == seat.number and now.entry.step == told.step:
        letter.body.say(f"{now.rules.page_texts.get('take_back', '')} {how}".strip())
    else:
        letter.body.say("The game has moved on, so it is too late to take your file back.")


async def _shows_position(
    letter: LetterBuilder, game: Game, seat: Seat, told: ReplyOutcome
) -> bool:
    if told.verdict in {"begun", "begun_before"} and game.phase and game.step == told.step:
        return True
    return await _lacks_position(letter, game, seat)


async def _lacks_position(letter: LetterBuilder, game: Game, seat: Seat) -> bool:
    """Whether the seat has to act on a position that no mail has shown it, or is about to."""
    if not (seat.seated and seat.waiting) or open_step.must_begin(game, seat):
        return False
    now = await positions.opening(letter.server, game, game.step)
    return seat.mailed_entry < now.entry.number and not await letter.is_coming("turn", game.step)


async def _present(letter: LetterBuilder, game: Game, seat: Seat, told: ReplyOutcome) -> None:
    assert game.phase is not None
    if game.step != told.step:
        letter.body.heading(f"Your move: {turn.where(game.phase)}")
    if told.verdict == "accepted" and not told.asks_surrender:
        letter.subject = f"[{game.name}] Orders accepted. Your move: {turn.where(game.phase)}"
    now = await positions.opening(letter.server, game, game.step)
    await turn.present(letter, game, seat, now)


async def _show_result(letter: LetterBuilder, game: Game, seat: Seat, told: ReplyOutcome) -> bool:
    """What came of a list that was played at once. True if that took the whole new position."""
    played_at_once = told.verdict == "accepted" and told.alone and not told.file
    if not played_at_once or game.step == told.step or open_step.must_begin(game, seat):
        return False
    now = await positions.opening(letter.server, game, game.step)
    if now.entry.step == told.step and turn.reports_own_step(seat, now):
        await turn.present(letter, game, seat, now)
        return True
    found = await entries.during(letter.server.db, game.id, told.step, told.step)
    events = [event for entry in found for event in entry.events]
    await runner.in_place(letter.server, turn.list_events, letter, now.rules, events, seat)
    return False


async def _say_what_next(
    letter: LetterBuilder, game: Game, seat: Seat, told: ReplyOutcome, step: int
) -> None:
    is_open = game.phase is not None and step == game.step and not game.closed
    if is_open and seat.seated and game.phase and seat.number in game.phase.actors:
        if told.verdict in {"closed", "commands"} and told.step != step:
            letter.body.say(
                f"A reply to this mail counts for the open move, in {turn.where(game.phase)}."
            )
        elif not seat.waiting and told.verdict == "accepted":
            letter.body.say(
                "Until they are played, another reply replaces all the orders that you sent."
            )
        elif not seat.waiting:
            letter.body.say("What you committed earlier still stands.")
        await turn.say_deadline(letter, game, seat)
    letter.link_to(game, "Open the game")
