"""The other letters about a game: invitations, news, reminders and fresh links."""

from datetime import datetime
from typing import Any

from turnpost.service.common import Caller
from turnpost.service.games import audit_log, log_words, open_step, positions
from turnpost.service.hosting import host_time, proposals
from turnpost.service.judging import installed
from turnpost.service.outbox.letters import terms
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete
from turnpost.store import game_lists, games
from turnpost.store.game import Game, GameStatus, Seat, SeatStatus

MAX_DIGEST = 50


async def invitation(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    if seat.status == SeatStatus.DECLINED or (
        game.status == GameStatus.FINISHED and not seat.seated
    ):
        raise Obsolete
    rules, body = await positions.rules_of(letter.server, game), letter.body
    host = game.seat_of(game.host_id)
    letter.keep_apart_from_orders(rules)
    letter.announces = None if seat.seated else game
    title = await installed.title_of(letter.server, type(rules), dict(rules.options))
    letter.subject = f"[{game.name}] Invitation to play {title}"
    inviter = f" by {host.name}" if host else ""
    body.lead(f"You are invited{inviter} to play {game.name}, a game of {title}, as {seat.name}.")
    letter.link_to(game, "See the invitation")
    if letter.take_replies(game, 0) and not seat.seated:
        body.say("Or reply with the word join, or decline, alone on a line.")
    letter.link_to_rules(game)
    await terms.state(letter, game, rules)
    if not seat.seated:
        body.say(
            "If you don't want to play, do nothing: you will get no more mail about this game."
        )


async def declined(letter: LetterBuilder) -> None:
    game = await games.get(letter.server.db, letter.notice.game_id or "")
    if game is None or game.host_id != letter.notice.player_id or game.result:
        raise Obsolete
    guest = game.seat_of(letter.notice.data["player"])
    if (
        guest is None
        or guest.status != SeatStatus.DECLINED
        or await letter.overtaken_by("declined")
    ):
        raise Obsolete
    letter.unanswered_since = 0
    letter.subject = f"[{game.name}] {guest.name} declined"
    declining = ", ".join(s.name for s in game.seats if s.status == SeatStatus.DECLINED)
    letter.body.say(f"The invitation to {game.name} was declined by {declining}.")
    if game.status == GameStatus.LOBBY:
        letter.body.say("You can give the seat to somebody else, start without it, or cancel.")
    else:
        letter.body.say("The seat has nobody to play it. You can propose what becomes of it.")
    if game.seat_of(game.host_id):
        letter.link_to(game, "Open the game")
    else:
        letter.body.link("Sign in and open the game", letter.url("games", game.id))


async def decided(letter: LetterBuilder) -> None:
    """What became of the proposal of a host with no seat."""
    game, data = await games.get(letter.server.db, letter.notice.game_id or ""), letter.notice.data
    if game is None or game.host_id != letter.notice.player_id:
        raise Obsolete
    outcome = (
        "Your proposal was carried" if data["state"] == "carried" else "Your proposal has lapsed"
    )
    if data["by"] is not None:
        outcome = f"{game.names[data['by']]} rejected your proposal"
    wish = await log_words.fill_in(letter.server, game, "{proposal}", data["facts"])
    letter.subject = f"[{game.name}] {outcome}"
    letter.body.lead(f"{outcome}. It was to {wish}.")
    letter.body.link("Sign in and open the game", letter.url("games", game.id))


async def news(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    line = letter.notice.data["line"]
    about_the_clock = line["act"] in {"pause", "resume", "extend"}
    if about_the_clock and (letter.notice.step != game.step or game.closed):
        raise Obsolete
    concerns_them = line["act"] == "propose" or line["data"].get("about") == seat.number
    if not (concerns_them or seat.waiting):
        letter.require_choice(seat, "all")
    _, sentence = await audit_log.describe(letter.server, game, line)
    letter.subject = f"[{game.name}] {sentence}"
    letter.body.lead(sentence)
    if line["act"] == "propose":
        await _ask_consent(letter, game, seat, line["data"])
    elif seat.bot and not seat.out:
        by_mail = ", or reply with the words keep seat" * bool(letter.server.settings.reply_address)
        letter.body.say(f"To take your seat back from the bot, open the game{by_mail}.")
    await how_it_stands(letter, game, seat)


async def _ask_consent(
    letter: LetterBuilder, game: Game, seat: Seat, facts: dict[str, Any]
) -> None:
    if "proposal_id" not in facts:  # 0.1.0 queued it.
        letter.body.say("It needs your consent, which you can give on the game's page.")
        return
    standing = await proposals.open_in(letter.server, Caller(seat.player_id), game)
    proposal = next((one for one in standing if one.id == facts["proposal_id"]), None)
    if proposal is None or not proposal.waiting_for:
        raise Obsolete
    if proposal.yours:
        letter.body.say(f"It needs the consent of {', '.join(proposal.waiting_for)}.")
        return
    if seat.name in proposal.waiting_for:
        letter.body.say("It needs your consent.")
    else:
        letter.body.say(f"As things stand, it waits only for {', '.join(proposal.waiting_for)}.")
    if facts.get("about") == seat.number and facts.get("proposed") != "human":
        letter.body.say("If the game waits too long for your move, it can be carried without you.")
    if letter.take_replies(game, game.step, topic={"proposal": proposal.id}):
        letter.body.say("To answer by mail, reply with the word agree, or reject, alone on a line.")


async def link(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    letter.subject = f"[{game.name}] A fresh link"
    letter.body.say(f"Here is a fresh link to your seat in {game.name}. It works once.")
    await how_it_stands(letter, game, seat)
    letter.unanswered_since = None


async def reminder(letter: LetterBuilder) -> None:
    ids = await game_lists.waiting_for(letter.server.db, letter.notice.player_id)
    awaited = [
        game
        for game in await games.get_many(letter.server.db, ids)
        if game.status == GameStatus.PLAYING
        if (seat := game.seat_of(letter.notice.player_id)) and seat.waiting and seat.seated
        if seat.mail != "none"
    ]
    if not awaited or await letter.overtaken_by("reminder"):
        raise Obsolete

    def urgency(game: Game) -> tuple[bool, datetime]:
        seat = game.seat_of(letter.notice.player_id)
        deadline = seat and open_step.time_for(game, seat)[1]
        return deadline is None, deadline or game.created_at

    awaited.sort(key=urgency)
    several = f"{len(awaited)} games are" if len(awaited) > 1 else f"{awaited[0].name} is"
    letter.subject = f"Reminder: {several} waiting for you"
    for game in awaited[:MAX_DIGEST]:
        seat, due = game.seat_of(letter.notice.player_id), "no deadline"
        if seat and game.deadline:
            due = f"the deadline is {await letter.deadline(game, seat)}"
        letter.body.say(
            f"In {game.name}, turn {game.phase and game.phase.turn} waits for you; {due}."
        )
        letter.link_to(game, "Open the game")
    if letter.server.settings.reply_address:
        letter.body.say("To play by mail, reply to that game's own turn mail, not to this one.")


async def how_it_stands(letter: LetterBuilder, game: Game, seat: Seat) -> None:
    """Read as the mail goes, so that it never promises time which is no longer given."""
    letter.keep_apart_from_orders(await positions.rules_of(letter.server, game))
    letter.unanswered_since = 0
    if game.phase:
        position = await positions.latest(letter.server, game)
        letter.unanswered_since = position.entry.acted[seat.number]
    if ends_at := host_time.pause_ends_at(game, letter.server.now()):
        letter.body.say(f"The game is paused, until {letter.local(ends_at)} at the latest.")
    elif game.status == GameStatus.PAUSED:
        letter.body.say("The game is paused.")
    elif seat.waiting and game.deadline:
        letter.body.say(f"Your deadline: {await letter.deadline(game, seat)}")
    letter.link_to(game, "Open the game")
