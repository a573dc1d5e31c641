"""Letters about a competition: a pairing, a point with no game, and the final table."""

from turnpost.club.formats import BRACKETS
from turnpost.service.common import Caller, NotFound
from turnpost.service.competitions import new_games, showing
from turnpost.service.competitions.showing import Row
from turnpost.service.games import open_step
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete
from turnpost.store import competitions, matches
from turnpost.store.competitions import Competition


async def pairing(letter: LetterBuilder) -> None:
    game, seat = await letter.seat()
    if game.result:
        raise Obsolete
    competition, opponent = await _find(letter, game.competition_id), game.names[1 - seat.number]
    letter.subject = f"[{game.name}] You play {opponent}"
    letter.body.lead(f"You play {opponent} in {game.name}.")
    letter.body.say(
        f"You have the {('first', 'second')[seat.number]} seat. The game starts by itself, and "
        "another mail tells you when it is your move."
    )
    if clock := open_step.clock_of(game):
        letter.body.say(f"The clock: {clock.describe()}. Leaving the game loses it.")
    letter.link_to(game, "Open the game")
    letter.body.minor_link("The standings", letter.url("competitions", competition.id))


async def walkover(letter: LetterBuilder) -> None:
    competition = await _find(letter, letter.notice.data["competition"])
    async with letter.server.db.read() as connection:
        stored = await matches.with_key(connection, competition.id, letter.notice.data["key"])
        match = stored.match if stored else None
        if not (match and match.walkover and letter.notice.player_id in match.players):
            raise Obsolete
        stage = await new_games.stage(connection, competition, match)
    why = "your opponent has withdrawn" if match.players[1:] else "you have the bye"
    letter.subject = f"[{competition.name}] No game for you: {stage}"
    letter.body.lead(f"In {competition.name}, {stage}, {why}.")
    if not competition.is_ladder:
        letter.body.say("It counts as a win. There is nothing for you to do.")
    _link(letter, competition.id)


async def unpaired(letter: LetterBuilder) -> None:
    competition = await _find(letter, letter.notice.data["competition"])
    letter.subject = f"[{competition.name}] Your pairing is taken back"
    letter.body.lead(f"Your pairing in {competition.name} is taken back.")
    letter.body.say(
        "The admin has corrected an earlier result, which changes who plays whom. Nobody had moved "
        "in your game, so it is deleted. You will be mailed if you have a new one."
    )
    _link(letter, competition.id)


async def final_table(letter: LetterBuilder) -> None:
    id, reader = letter.notice.data["competition"], letter.notice.player_id
    try:
        snapshot = await showing.snapshot(letter.server, Caller(reader), id)
    except NotFound:
        raise Obsolete from None
    shown = snapshot.shown
    if shown.status != "finished":
        raise Obsolete
    verdict = (
        f"{snapshot.names[shown.champion]} won" if shown.champion else "nobody was left to win"
    )
    title = "Corrected final table" if letter.notice.data.get("again") else "Final table"
    letter.subject = f"[{shown.name}] {title}: {verdict}"
    letter.body.lead(f"{shown.name} is over: {verdict}.")
    for row in shown.standings:
        if row.player == reader:
            letter.body.say(f"Your place is {row.place} of {len(shown.standings)}.")
    letter.body.heading(title)
    letter.body.lines(_line(row, shown.format) for row in shown.standings)
    _link(letter, id)


def _line(row: Row, format: str) -> str:
    """A bracket doesn't rank by points, and its champion may not have the most."""
    points = "" if format in BRACKETS else f", {row.points:g} point{'s' * (row.points != 1)}"
    return f"{row.place:>3}. {row.name}{points}" + " (withdrew)" * row.withdrawn


def _link(letter: LetterBuilder, id: str) -> None:
    letter.body.link("Sign in and see the competition", letter.url("competitions", id))


async def _find(letter: LetterBuilder, id: str | None) -> Competition:
    async with letter.server.db.read() as connection:
        competition = await competitions.get(connection, id or "")
    if competition is None:
        raise Obsolete
    return competition
