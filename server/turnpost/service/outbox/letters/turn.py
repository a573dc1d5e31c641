"""The letters that carry a save file: a turn, and the end of the game."""

from collections.abc import Iterable
from typing import Any

from turnpost.engine import Event, FileOrder, GameOver, Gate, Phase, RuleSet, examples
from turnpost.engine.contract import Rules
from turnpost.engine.reports import report
from turnpost.engine.words import time_in_words
from turnpost.mail.letter import Attachment
from turnpost.service.games import (
    banks,
    endings,
    files,
    jobs,
    open_step,
    positions,
    presence,
    runner,
    views,
)
from turnpost.service.games.positions import Position
from turnpost.service.judging.reports import of_position as reports_of
from turnpost.service.outbox.letters import reports, seat_news, terms
from turnpost.service.outbox.letters.body import Body
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete, RetryLater
from turnpost.settings import MEGABYTE
from turnpost.store import entries, game_files, ratings
from turnpost.store.game import Game, GameStatus, Seat

MAX_ATTACHMENT = 7 * MEGABYTE
MAX_EVENTS = 2000
_AS_TYPED = (
    "Reply with your orders above the quoted mail, or attach them as one text file. All that you "
    "type counts as orders, so leave out greetings. A command or a message goes below the orders, "
    "after an empty line."
)
QUIET_STEPS = 5
"""A seat that hasn't played for more steps than this is mailed at a limited rate."""


async def turn(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    step, resent = letter.notice.step or game.step, letter.notice.data.get("resent")
    if await letter.overtaken_by("turn", "end") and not await _is_a_copy(letter, game, seat, step):
        raise Obsolete
    letter.wait_until_away(game, seat)
    # Mail that waited for its reader to leave shows where they left off.
    left_off = seat.waiting and presence.mail_waits_until(game, seat) and step < game.step
    await of_step(letter, game, seat, game.step if left_off and not resent else step)


async def of_step(letter: LetterBuilder, game: Game, seat: Seat, step: int) -> None:
    then = await positions.opening(letter.server, game, step)
    phase = then.entry.phase
    assert isinstance(phase, Phase)
    if not letter.notice.data.keys() & {"resent", "events_after"}:
        await _drop_if_known(letter, game, seat, then)
    if step - then.entry.acted[seat.number] > QUIET_STEPS:
        letter.unanswered_since = then.entry.acted[seat.number]
    elif seat.bot or seat.misses > QUIET_STEPS:
        letter.unanswered_since = 0  # The lists that `acted` counts were a bot's.
    letter.calls_to_move = step == game.step and seat.waiting
    if letter.calls_to_move:
        letter.subject = f"[{game.name}] Your move: {where(phase)}"
        role = f" as {game.plays_as(seat)}" if game.plays_as(seat) else ""
        letter.body.lead(f"Your move, {seat.name}{role}: {where(phase)} of {game.name}.")
    else:
        if not (seat.out or seat_news.untold_miss(letter, seat)):
            letter.require_choice(seat, "all")
        letter.subject = f"[{game.name}] Report: {where(phase)}"
        out = " You are out of the game." if seat.out else ""
        letter.body.lead(f"Here is {where(phase)} of {game.name}, {seat.name}.{out}")
        if step == game.step and (awaited := [one.name for one in game.seats if one.waiting]):
            letter.body.say(f"Waiting for: {', '.join(awaited)}")
    seat_news.say_what_was_missed(letter, game, seat)
    await present(letter, game, seat, then)
    letter.link_to_rules(game)


async def end(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    letter.wait_until_away(game, seat)
    then = await positions.opening(letter.server, game, game.step)
    result = then.entry.phase
    assert isinstance(result, GameOver)
    winners = " and ".join(game.names[number] for number in result.winners)
    verdict = f"{winners} won" if winners else "no seat won"
    letter.subject = f"[{game.name}] Game over: {verdict}"
    letter.body.lead(f"The game {game.name} is over: {verdict}.")
    if game.rated and (
        rated := await ratings.after_game(letter.server.db, game.id, seat.player_id)
    ):
        pool, after = rated
        letter.body.say(f"After this game, your rating in {pool} is {after.rating}.")
    letter.body.say(await endings.why(letter.server, game))
    seat_news.say_what_was_missed(letter, game, seat)
    await present(letter, game, seat, then)
    if not then.rules.passes_files:
        letter.body.say(
            "Its record can be downloaded now. The command turnpost verify replays it, and checks "
            "it against your save files."
        )


async def present(letter: LetterBuilder, game: Game, seat: Seat, then: Position) -> None:
    """The position, and after it the terms for a reader whom no invitation has told them."""
    await _position(letter, game, seat, then)
    if game.phase and seat.mailed_terms in {None, letter.notice.id}:
        await terms.state(letter, game, then.rules)


async def _position(letter: LetterBuilder, game: Game, seat: Seat, then: Position) -> None:
    """The deadline, the link and, unless the seat must begin first, all that it may know."""
    step, phase, body = then.entry.open_step, then.entry.phase, letter.body
    limit = await runner.in_place(letter.server, lambda: then.rules.turn_limit(then.state))
    if isinstance(phase, Phase) and phase.turn == limit:
        body.say("This is the last turn: the game ends when it has been played.")
    to_act = step == game.step and game.phase is not None and seat.number in game.phase.actors
    if to_act:
        letter.announces = game
        await say_deadline(letter, game, seat)
    replies = game.phase is not None and letter.take_replies(game, step)
    if open_step.must_begin(game, seat):
        letter.keep_apart_from_orders(then.rules)
        body.say("The position stays hidden until you begin." + _timer_warning(game, then).rstrip())
        letter.link_to(game, "Open the game")
        if replies:
            takes_orders = game.phase is not None and game.phase.gate is Gate.TURN
            more = " Your orders may follow it." * takes_orders
            body.say(f"Or reply with the word begin, alone on a line.{more}")
        return
    letter.link_to(game, "Open the game")
    view = await runner.in_place(letter.server, then.view, seat.number)
    await _show(letter, game, seat, then, view)
    if to_act and replies:
        await runner.in_place(letter.server, _say_how_to_reply, body, game, then, view)


def where(phase: Phase) -> str:
    return f"turn {phase.turn}" + ("" if phase.name == "turn" else f" ({phase.name})")


async def say_deadline(letter: LetterBuilder, game: Game, seat: Seat) -> None:
    if game.status == GameStatus.PAUSED:
        letter.body.say(
            "The game is paused. It takes orders, but resolves nothing until it resumes."
        )
    elif (bank := banks.held_by(game, seat)) is not None:
        # A bank that stands still has no deadline.
        if seat.waiting:
            letter.body.say(f"Deadline: {await letter.deadline(game, seat)}")
        letter.body.say(f"Your time bank held {time_in_words(bank, 2)} as this move began.")
    elif game.deadline:
        letter.body.say(f"Deadline: {await letter.deadline(game, seat)}")


def list_events(letter: LetterBuilder, rules: Rules, events: Iterable[Event], seat: Seat) -> None:
    if told := [one["text"] for one in report(rules, events, seat.number, routine=False)]:
        letter.body.heading("What happened")
        left_out = [f"({len(told) - MAX_EVENTS} earlier events are in the reports.)"]
        letter.body.items(left_out * (len(told) > MAX_EVENTS) + told[-MAX_EVENTS:])


def reports_own_step(seat: Seat, then: Position) -> bool:
    """Whether the rules have the seat told of a step that its own list brought about."""
    entry, phase = then.entry, then.entry.phase
    if not isinstance(phase, Phase) or seat.number in phase.actors or then.rules.passes_files:
        return False
    return seat.number in phase.tell and 0 < entry.acted[seat.number] == entry.step


async def _drop_if_known(letter: LetterBuilder, game: Game, seat: Seat, then: Position) -> None:
    """A call to begin once the seat has, and a report that went with its receipt."""
    entry, phase = then.entry, then.entry.phase
    assert isinstance(phase, Phase)
    if phase.gate is Gate.TURN and seat.number in phase.actors and entry.opens != game.step:
        raise Obsolete
    if reports_own_step(seat, then):
        if await letter.is_coming("receipt", entry.step):
            raise RetryLater
        if seat.mailed_entry >= entry.number:
            raise Obsolete


async def _show(letter: LetterBuilder, game: Game, seat: Seat, then: Position, view: Any) -> None:
    rules, body = then.rules, letter.body
    after = letter.last_mailed_entry(seat)
    events = await entries.events_after(letter.server.db, game.id, after, then.entry)
    letter.events_after, letter.mails_through["mailed_entry"] = after, then.entry.number
    if type(rules).draw is not RuleSet.draw:
        state = then.entry.state
        letter.picture = await runner.run(letter.server, game, jobs.paint, state, seat.number)

    own_reports = reports_of(then, seat.number)

    def write() -> None:
        letter.keep_apart_from_orders(rules, view)
        if letter.picture:
            body.picture()
        list_events(letter, rules, events, seat)
        if own_reports:
            return  # They stand in for the position.
        body.heading("The position")
        body.position(rules.describe(view))
        if isinstance(phase := then.entry.phase, Phase) and phase.move_order:
            body.say(f"This turn's sequence: {', '.join(game.names[n] for n in phase.move_order)}.")

    await runner.in_place(letter.server, write)
    if own_reports:
        await reports.attach(letter, game, then.entry.open_step, own_reports, MAX_ATTACHMENT)
    elif not rules.passes_files:
        save = await views.save_of(letter.server, game, seat, then)
        _attach(letter, save.name, len(save.data), "application/json", save.data)
    elif order := await views.file_of(letter.server, then, seat):
        await _attach_upload(letter, game, order)


async def _attach_upload(letter: LetterBuilder, game: Game, order: FileOrder) -> None:
    file_id = await game_files.id_of(letter.server.db, game.id, order.digest)
    if file_id is None:
        letter.body.say(f"The file {order.name} is no longer kept.")
        return
    size = order.size if order.size <= MAX_ATTACHMENT else 0
    data = b"".join([chunk async for chunk in files.chunks(letter.server, file_id, size)])
    _attach(letter, order.name, order.size, "application/octet-stream", data)


def _attach(letter: LetterBuilder, name: str, size: int, content_type: str, data: bytes) -> None:
    if size > MAX_ATTACHMENT or letter.notice.data.get("link_only"):
        why = "is too large to attach" if size > MAX_ATTACHMENT else "was refused as an attachment"
        letter.body.say(f"Your save file, {name}, {why}: get it by the link above.")
    else:
        letter.attachments.append(Attachment(name, content_type, data))
        letter.body.say(f"Your save file is attached: {name}")


async def _is_a_copy(letter: LetterBuilder, game: Game, seat: Seat, step: int) -> bool:
    """Of a judge's reports, or of an upload that still stands. No later file makes up for it."""
    then = await positions.opening(letter.server, game, step)
    if reports_of(then, seat.number):
        return True
    phase = then.entry.phase
    if not (then.rules.passes_files and isinstance(phase, Phase) and seat.number in phase.tell):
        return False
    return await game_files.any_published(letter.server.db, game.id, then.entry.step)


def _timer_warning(game: Game, then: Position) -> str:
    if game.phase is None or game.phase.gate is not Gate.TIMER:
        return ""
    return (
        f" Your time runs from then to your last commit. {then.rules.page_texts.get('timer', '')}"
    )


def _say_how_to_reply(body: Body, game: Game, then: Position, view: Any) -> None:
    body.heading("How to reply")
    body.say(_how_to_reply(game, then, view))
    body.quote(examples.for_view(then.rules, view))
    body.say("For messages, vacations and the other commands, reply with the word help.")


def _how_to_reply(game: Game, then: Position, view: Any) -> str:
    takes_file = game.phase is not None and game.phase.takes_file
    if not then.rules.parses_orders:
        return "Reply with your file of orders attached." if takes_file else _AS_TYPED
    if takes_file:
        return (
            "Reply with your save file attached. What you type is a note that every seat can read. "
            "With it you may give orders like these, without the bar:"
        )
    may_pass = not then.rules.check(view, [])
    none = " To give none, write the word pass." if may_pass else ""
    return f"Reply with one order on each line.{none} They look like these, without the bar:"
