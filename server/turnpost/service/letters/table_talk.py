"""The other letters about a game: invitations, news, messages, reminders and fresh links."""

import json
from collections.abc import Iterator
from typing import Any

from sqlalchemy import select

from turnpost.engine import codec, journal
from turnpost.service import game_log, messages, positions, waiting
from turnpost.service.letters.draft import Draft, Pointless
from turnpost.store import games, tables
from turnpost.store.games import Game, Seat, SeatStatus, Status
from turnpost.store.outbox import State

LONGEST_DIGEST = 50

_outbox, _messages, _seats = tables.outbox.c, tables.messages.c, tables.seats.c


async def invitation(draft: Draft) -> None:
    game, seat = await draft.seat()
    if seat.status == SeatStatus.DECLINED or (game.status == Status.FINISHED and not seat.seated):
        raise Pointless
    rules, body = await positions.rules_of(draft.server, draft.connection, game), draft.body
    host, clock = game.seat_of(game.host_id), waiting.clock_of(game)
    draft.keep_apart_from_orders(rules)
    draft.subject = f"[{game.name}] Invitation to play {rules.title}"
    inviter = f" by {host.name}" if host else ""
    body.lead(
        f"You are invited{inviter} to play {game.name}, a game of {rules.title}, as {seat.name}."
    )
    draft.link_to(game, "See the invitation")
    if draft.take_replies(game, 0) and not seat.seated:
        body.say("Or reply with the word join, alone on a line.")
    body.heading("Seats")
    body.items(_seat_line(one) for one in game.seats)
    body.heading("Settings")
    body.lines(
        [
            f"clock: {clock.describe() if clock else 'no deadlines'}",
            *_option_lines(codec.show_options(rules)),
            f"seed hash: {journal.seed_hash(game.seed)}",
        ]
    )
    if not seat.seated:
        body.say(
            "If you don't want to play, do nothing: you will get no more mail about this game."
        )


async def declined(draft: Draft) -> None:
    game, _ = await draft.seat()
    guest = game.seat_of(draft.notice.data["player"])
    if guest is None or guest.status != SeatStatus.DECLINED or await draft.overtaken_by("declined"):
        raise Pointless
    draft.unanswered_since = 0
    draft.subject = f"[{game.name}] {guest.name} declined"
    declining = ", ".join(s.name for s in game.seats if s.status == SeatStatus.DECLINED)
    draft.body.say(f"The invitation to {game.name} was declined by {declining}.")
    draft.body.say("You can give the seat to somebody else, start without it, or cancel the game.")
    draft.link_to(game, "Open the game")


async def news(draft: Draft) -> None:
    game, seat = await draft.seat()
    line = draft.notice.data["line"]
    about_the_clock = line["act"] in {"pause", "resume", "extend", "propose"}
    if about_the_clock and (draft.notice.step != game.step or game.closed):
        raise Pointless
    _, sentence = game_log.describe(game, line)
    draft.subject = f"[{game.name}] {sentence}"
    draft.body.lead(sentence)
    if line["act"] == "propose":
        draft.body.say("It needs your consent.")
    await _how_it_stands(draft, game, seat)


async def message(draft: Draft) -> None:
    game, seat = await draft.seat()
    if await draft.overtaken_by("message"):
        raise Pointless
    newest = draft.notice.data["message"]
    mine = (
        _outbox.game_id == game.id,
        _outbox.player_id == seat.player_id,
        _outbox.kind == "message",
    )
    last_sent = select(_outbox.data).where(
        *mine, _outbox.state == State.SENT, _outbox.id < draft.notice.id
    )
    mailed = await draft.connection.scalar(last_sent.order_by(_outbox.id.desc()).limit(1))
    unsent = _messages.id.between(mailed["message"] + 1 if mailed else 0, newest)
    query = (
        select(tables.messages).where(_messages.game_id == game.id, unsent).order_by(_messages.id)
    )
    found = [
        row
        for row in await draft.connection.execute(query)
        if row.seat != seat.number and messages.may_read(game, seat, row.team)
    ]
    if not found:
        raise Pointless
    draft.subject = f"[{game.name}] Message from {game.names[found[-1].seat]}"
    for row in found[-LONGEST_DIGEST:]:
        draft.body.say(
            f"From {game.names[row.seat]}, to {'your team' if row.team else 'the table'}:"
        )
        draft.body.quote([row.text])
    await _how_it_stands(draft, game, seat)


async def link(draft: Draft) -> None:
    game, seat = await draft.seat()
    draft.subject = f"[{game.name}] A fresh link"
    draft.body.say(f"Here is a fresh link to your seat in {game.name}. It works once.")
    await _how_it_stands(draft, game, seat)
    draft.unanswered_since = None


async def reminder(draft: Draft) -> None:
    mine = select(_seats.game_id).where(_seats.player_id == draft.notice.player_id, _seats.waiting)
    ids = list(await draft.connection.scalars(mine))
    awaited = [
        game
        for game in await games.load_many(draft.connection, ids)
        if game.status == Status.PLAYING
        if (seat := game.seat_of(draft.notice.player_id)) and seat.waiting and seat.seated
    ]
    if not awaited or await draft.overtaken_by("reminder"):
        raise Pointless
    awaited.sort(key=lambda game: (game.deadline is None, game.deadline or game.created_at))
    several = f"{len(awaited)} games are" if len(awaited) > 1 else f"{awaited[0].name} is"
    draft.subject = f"Reminder: {several} waiting for you"
    for game in awaited[:LONGEST_DIGEST]:
        due = f"the deadline is {draft.local(game.deadline)}" if game.deadline else "no deadline"
        draft.body.say(
            f"In {game.name}, turn {game.phase and game.phase.turn} waits for you; {due}."
        )
        draft.link_to(game, "Open the game")
    if draft.server.settings.reply_address:
        draft.body.say("To play by mail, reply to that game's own turn mail, not to this one.")


async def _how_it_stands(draft: Draft, game: Game, seat: Seat) -> None:
    """Read as the mail goes, so that it never promises time which is no longer given."""
    draft.keep_apart_from_orders(await positions.rules_of(draft.server, draft.connection, game))
    draft.unanswered_since = 0
    if game.phase:
        position = await positions.position_of(draft.server, draft.connection, game)
        draft.unanswered_since = position.entry.acted[seat.number]
        draft.take_replies(game, game.step)
    if game.status == Status.PAUSED:
        draft.body.say("The game is paused.")
    elif seat.waiting and game.deadline:
        draft.body.say(f"Your deadline: {draft.local(game.deadline)}")
    draft.link_to(game, "Open the game")


def _seat_line(seat: Seat) -> str:
    team = f", team {seat.team}" if seat.team else ""
    return f"{seat.name} ({'bot' if seat.bot else seat.status}{team})"


def _option_lines(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        if value is not None:
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield f"{name}: {shown}"
