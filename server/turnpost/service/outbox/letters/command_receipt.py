"""The parts of a receipt that answer commands: what came of each, the status and the help."""

from turnpost.service.common import Caller
from turnpost.service.games import open_step, summaries
from turnpost.service.games.summaries import GameSummary
from turnpost.service.hosting import proposals
from turnpost.service.outbox.letters.builder import LetterBuilder
from turnpost.service.outbox.letters.command_words import CODE_LENGTH, HELP
from turnpost.service.outbox.letters.reply_outcome import ReplyOutcome
from turnpost.service.players import accounts
from turnpost.service.turns import orders
from turnpost.store.game import Game, Seat


def say_outcomes(letter: LetterBuilder, game: Game, told: ReplyOutcome) -> None:
    if told.verdict == "commands":
        subjects = [one.subject for one in told.commands] or ["Status" if told.status else "Help"]
        letter.subject = f"[{game.name}] {'. '.join(dict.fromkeys(filter(None, subjects)))}"
    for outcome in told.commands:
        letter.body.say(outcome.text)
        letter.body.quote(outcome.quoted)


async def say_status(letter: LetterBuilder, game: Game, seat: Seat) -> None:
    server, caller, body = letter.server, Caller(seat.player_id), letter.body
    summary, account = (
        await summaries.one(server, caller, game),
        await accounts.show(server, caller),
    )
    facts = [_standing(summary), f"Seats: {', '.join(_seats(summary))}."]
    if account.vacation_until:
        facts.append(f"You are on vacation until {letter.local(account.vacation_until)}.")
    facts.append(f"Vacation days left: {account.vacation_days_left}.")
    facts.append(f"Your choice of this game's mail: {seat.mail}.")
    body.heading("Where the game stands")
    body.items(facts)
    for proposal in (await proposals.of_open_step(server, caller, game.id)).items:
        awaited, code = ", ".join(proposal.waiting_for), proposal.id[-CODE_LENGTH:]
        body.say(f"{proposal.by} proposes to {proposal.text}. It waits for {awaited or 'nobody'}.")
        if seat.name in proposal.waiting_for:
            body.quote([f"agree {code}", f"reject {code}"])
        elif seat.name == proposal.by:
            body.quote([f"reject {code}"])
    if game.phase and seat.seated and not open_step.must_begin(game, seat):
        own = await orders.read(server, caller, game.id, game.step)
        if own.text or own.committed:
            body.heading("Your committed orders" if own.committed else "Your draft")
            body.quote(own.text or ["pass"])


def say_help(letter: LetterBuilder) -> None:
    letter.body.heading("What a reply can hold")
    letter.body.say(
        "Write above the quoted mail. Give orders one on each line, as your turn mail shows. "
        "Put each of these commands on a line of its own, at the top or below an empty line:"
    )
    letter.body.quote(f"{words}\n    {effect}." for words, effect in HELP.items())


async def no_game(letter: LetterBuilder) -> None:
    """It has no reply address, so it ends any exchange with a robot."""
    letter.subject = "Your reply changed nothing"
    letter.body.lead("You answered a mail that stands for no one game, such as a reminder.")
    letter.body.say("Nothing was changed. Please reply to a mail of the game itself instead.")
    say_help(letter)


def _standing(game: GameSummary) -> str:
    if game.status == "lobby":
        return "The game hasn't started."
    if game.status == "finished":
        winners = " and ".join(game.winners)
        return f"The game is over: {winners or 'no seat'} won."
    paused = ", and the game is paused" if game.status == "paused" else ""
    return f"Turn {game.turn} waits for {', '.join(game.waiting_for) or 'the server'}{paused}."


def _seats(game: GameSummary) -> list[str]:
    return [
        f"{seat.name} ({'bot' if seat.bot else seat.status}"
        f"{', offered to a substitute' if seat.vacant and seat.status == 'joined' else ''})"
        for seat in game.seats
    ]
