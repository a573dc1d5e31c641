"""Letters to a member as such: the welcome, and offers of vacant seats."""

from turnpost.service.games import club_terms, open_step, positions
from turnpost.service.hosting import vacancies
from turnpost.service.judging import installed
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete
from turnpost.service.players.mailed_codes import LIFE
from turnpost.store import games
from turnpost.store.codes import Purpose


async def welcome(letter: LetterBuilder) -> None:
    player, body, site = letter.player, letter.body, letter.server.settings.base_url
    assert player is not None
    letter.subject = "Welcome to your club's Turnpost"
    body.lead(f"Welcome, {player.name}." if player.named else "Welcome.")
    body.say(
        "Your club's admin has made you a member of its Turnpost server. There you play games in "
        "your own time, in a browser or by mail."
    )
    body.link("Sign in", letter.url("sign-in", letter.codes.code(Purpose.WELCOME)))
    body.say(
        f"The link works once, within {LIFE[Purpose.WELCOME].days} days, and opens your account, "
        f"so don't pass this mail on. There is no password: ask for a new link at {site}/sign-in "
        "whenever you need one."
    )
    letter.hear_of_answers()
    if letter.reply_token:
        body.say("Please don't reply. A reply would quote the link, which then stops working.")
    listed = "Other members can" if player.named else "Once you give your name, other members can"
    body.say(
        f"{listed} find you by name, and invite you. They never see your address. In your "
        "settings you can stay out of the directory, ask to hear of vacant seats, and change your "
        f"time zone, which is now {player.time_zone}."
    )
    body.minor_link("How to play", letter.url("help", "playing-in-a-browser"))


async def seat_offer(letter: LetterBuilder) -> None:
    """Its reader holds no seat, so it tells no more than the list of open seats does."""
    game, player = await games.get(letter.server.db, letter.notice.game_id or ""), letter.player
    if not (game and player and player.seat_offers and vacancies.could_take(game, player.id)):
        raise Obsolete
    if await letter.overtaken_by("seat_offer"):
        raise Obsolete
    rules, clock = await positions.rules_of(letter.server, game), open_step.clock_of(game)
    for_the_club = club_terms.described(rated=game.rated, public=game.public)
    title = await installed.title_of(letter.server, type(rules), dict(rules.options))
    vacant = [seat.name for seat in game.seats if seat.vacant]
    letter.subject = f"[{game.name}] A seat is free in a game of {title}"
    letter.body.lead(f"{game.name}, a game of {title}, is looking for a player.")
    letter.body.items(
        [
            f"Free: {', '.join(vacant)} ({len(vacant)} of {len(game.seats)} seats)",
            f"It is at turn {game.phase.turn}" if game.phase else "It hasn't started",
            f"Clock: {clock.describe() if clock else 'no deadlines'}",
            *(f"{name}: {value}" for name, value in for_the_club.items()),
        ]
    )
    letter.body.link("See the game, and take a seat", letter.url("seats", game.id))
    letter.body.say(
        "A seat goes to the first member who takes it. You asked to hear of vacant seats, and "
        "can turn that off in your settings."
    )
