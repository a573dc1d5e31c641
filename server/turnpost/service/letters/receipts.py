"""The answer to a reply: what was done, what was understood, and what was ignored."""

from datetime import timedelta

from turnpost.engine import Phase
from turnpost.engine.text import shorten
from turnpost.service import positions, seeing, waiting
from turnpost.service.codes import Purpose
from turnpost.service.letters import turns
from turnpost.service.letters.draft import Draft, NotYet, Pointless
from turnpost.service.letters.verdicts import UNCHANGED, WORDS, Receipt
from turnpost.store import entries
from turnpost.store.games import Game, Seat, Status
from turnpost.store.outbox import Notice

WAIT_FOR_THE_RULES = timedelta(seconds=20)

_ORDERS = {"What": "Orders", "what": "orders", "is": "are", "was": "were"}
_FILE = {"What": "File", "what": "file", "is": "is", "was": "was"}
_NOTHING_ELSE_ASKED = {"no_orders", "no_file", "closed", "not_now", "not_begun"}
_WINMAIL = (
    "Outlook packed your attachments into a winmail.dat, which can't be read here. To send a "
    "file, choose Format Text and then HTML or Plain Text in your reply, and attach it again."
)


async def receipt(draft: Draft) -> None:
    game, seat = await draft.seat()
    told = Receipt.from_json(draft.notice.data)
    unresolved = told.alone and game.phase is not None and game.step == told.step
    if unresolved and game.closed and draft.age < WAIT_FOR_THE_RULES:
        raise NotYet
    if unresolved:
        draft.sequels.append(Notice("sequel", seat.player_id, game.id, told.step))
    draft.keep_apart_from_orders(await positions.rules_of(draft.server, draft.connection, game))
    await _say_verdict(draft, game, told)
    _list_lines(draft, told)
    step = game.step if told.verdict in {"closed", "joined", "joined_before"} else told.step
    if await _shows_position(draft, game, seat, told):
        step = game.step
        await _present(draft, game, seat, told)
    else:
        _say_what_next(draft, game, seat, told, step)
    if game.status != Status.FINISHED:
        draft.take_replies(game, step, Purpose.SURRENDER if told.asks_surrender else Purpose.REPLY)


async def sequel(draft: Draft) -> None:
    """The turn mail for a seat whose receipt went before its step resolved, as in a paused game."""
    game, seat = await draft.seat()
    if await draft.overtaken_by("sequel", "turn", "end"):
        raise Pointless
    if game.phase and game.step == draft.notice.step:
        raise NotYet
    if not await _lacks_position(draft, game, seat):
        raise Pointless
    await turns.of_step(draft, game, seat, game.step)


async def stranger(draft: Draft) -> None:
    game, _ = await draft.seat()
    sender = shorten(Receipt.from_json(draft.notice.data).cause, 254) or "no clear address"
    draft.subject = f"[{game.name}] A reply from another address was ignored"
    draft.body.lead(f"A reply to your mail about {game.name} came from {sender}.")
    draft.body.say(
        f"{UNCHANGED} Only replies from the address that this mail went to count. If it was you, "
        "send it again from there. If not, somebody else has a copy of your mail."
    )
    draft.link_to(game, "Open the game")
    draft.take_replies(game, draft.notice.step or 0)


async def _say_verdict(draft: Draft, game: Game, told: Receipt) -> None:
    opening = await entries.opening(draft.connection, game.id, told.step)
    phase = opening.phase if opening and isinstance(opening.phase, Phase) else None
    takes_file = phase is not None and phase.takes_file
    words = {
        **(_FILE if takes_file else _ORDERS),
        "all_of_it": "the file" if takes_file else "the whole list",
        "where": turns.where(phase) if phase else "the invitation",
        "cause": told.cause,
    }
    subject, text = (part.format_map(words) for part in WORDS[told.verdict])
    if told.verdict == "closed" and game.phase is None:
        over = game.status == Status.FINISHED
        subject = "The game is over" if over else "The game hasn't started"
        text = f"{subject}, so your reply changed nothing."
    if not (told.asks_surrender and told.verdict in _NOTHING_ELSE_ASKED):
        first, stop, rest = text.partition(". ")
        draft.body.lead(first + stop.strip())
        if rest:
            draft.body.say(rest)
    if told.asks_surrender:
        subject = "Do you really surrender?"
        draft.body.lead(f"Do you really want to surrender {game.name}?")
        draft.body.say(
            "That can't be undone. If so, reply to this mail within three days with the word "
            "surrender, alone on a line. If not, play on."
        )
    draft.subject = f"[{game.name}] {subject}"


def _list_lines(draft: Draft, told: Receipt) -> None:
    body, accepted = draft.body, told.verdict == "accepted"
    if told.winmail:
        body.say(_WINMAIL)
    if told.problems:
        body.heading("What is wrong")
        body.quote(f"{line}\n    {cause}" if line else cause for line, cause in told.problems)
    if understood := [told.file] * bool(told.file) + told.understood or ["pass"] * accepted:
        body.heading("Understood" if accepted else "Understood, but not stored")
        body.quote(understood)
    if told.note:
        body.heading("Your note, which every seat can read")
        body.quote([told.note])
    if told.ignored:
        body.heading("Ignored")
        body.quote(told.ignored)


async def _shows_position(draft: Draft, game: Game, seat: Seat, told: Receipt) -> bool:
    if told.verdict in {"begun", "begun_before"} and game.phase and game.step == told.step:
        return True
    return await _lacks_position(draft, game, seat)


async def _lacks_position(draft: Draft, game: Game, seat: Seat) -> bool:
    """Whether the seat has to act on a position that no mail has shown it, or is about to."""
    if not (seat.seated and seat.waiting) or waiting.must_begin(game, seat):
        return False
    now = await seeing.opening_of(draft.server, draft.connection, game, game.step)
    return seat.mailed_entry < now.entry.number and not await draft.is_coming("turn", game.step)


async def _present(draft: Draft, game: Game, seat: Seat, told: Receipt) -> None:
    assert game.phase is not None
    if game.step != told.step:
        draft.body.heading(f"Your move: {turns.where(game.phase)}")
    if told.verdict == "accepted" and not told.asks_surrender:
        draft.subject = f"[{game.name}] Orders accepted. Your move: {turns.where(game.phase)}"
    now = await seeing.opening_of(draft.server, draft.connection, game, game.step)
    await turns.present(draft, game, seat, now)


def _say_what_next(draft: Draft, game: Game, seat: Seat, told: Receipt, step: int) -> None:
    is_open = game.phase is not None and step == game.step and not game.closed
    if is_open and game.phase and seat.number in game.phase.actors:
        if told.verdict == "closed":
            draft.body.say(
                f"A reply to this mail counts for the open step, in {turns.where(game.phase)}."
            )
        elif not seat.waiting and told.verdict == "accepted":
            draft.body.say("Until this step closes, another reply replaces all that you sent.")
        elif not seat.waiting:
            draft.body.say("What you committed earlier still stands.")
        turns.say_deadline(draft, game)
    draft.link_to(game, "Open the game")
