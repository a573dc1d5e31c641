"""A game's terms in words, for an invitation or else for a player's first turn mail."""

from email.utils import parseaddr

from turnpost.engine import codec, journal
from turnpost.engine.contract import Rules
from turnpost.engine.words import label
from turnpost.service.common import Server
from turnpost.service.common.clock import Clock
from turnpost.service.games import catalogue, club_terms, open_step, option_words
from turnpost.service.outbox.letters.builder import LetterBuilder
from turnpost.service.players.authentication import ADMIN_PLAYER
from turnpost.store import players
from turnpost.store.game import Game, Seat

_A_MISS = {
    "wait": "costs nothing by itself: the game waits, and the others may vote to go on without you",
    "skip": "you are skipped",
    "boot": "you are skipped",
    "bot": "a bot plays for you that once",
}


async def state(letter: LetterBuilder, game: Game, rules: Rules) -> None:
    body, clock, limit = letter.body, open_step.clock_of(game), rules.turn_limit(None)
    letter.mails_through["mailed_terms"] = letter.notice.id
    terms = {}
    if source := rules.material_type:
        terms[label(source.kind)] = rules.material.name
    terms |= _clock(clock) if clock else {"Clock": "no deadlines, so nobody can miss one"}
    terms["Turn limit"] = f"the game ends after turn {limit} at the latest" if limit else "none"
    terms["Private messages"] = "allowed" if game.private_messages else "turned off"
    terms |= club_terms.described(rated=game.rated, public=game.public)
    body.heading("Seats")
    body.items(_seat_line(game, seat) for seat in game.seats)
    body.say(await _admins(letter.server, game))
    body.heading("Terms")
    body.items(f"{name}: {value}" for name, value in terms.items())
    chosen = option_words.described(
        catalogue.summary(game.rules).options, codec.show_options(rules)
    )
    body.heading("Settings")
    # With a bar in front of each, since the name of an option may be the verb of an order.
    body.quote(
        f"{name}: {'; '.join(value.splitlines())}"
        for name, value, _ in chosen
        if value and name not in terms
    )
    body.lines([f"seed hash: {journal.seed_hash(game.seed)}"])


def _seat_line(game: Game, seat: Seat) -> str:
    notes = ["bot" if seat.bot else seat.status]
    if seat.team:
        notes.append(f"team {seat.team}")
    if seat is game.seat_of(game.host_id):
        notes.append("host")
    return f"{seat.name} ({', '.join(notes)})"


def _clock(clock: Clock) -> dict[str, str]:
    cost = "you are booted from the game" if clock.boots_at == 1 else _A_MISS[clock.on_timeout]
    if clock.boots_at and clock.boots_at > 1:
        cost += f", and after {clock.boots_at} misses in a row you are booted"
    counts = clock.vacations and not clock.schedule
    runs = ". Yours runs while the game waits for you, and your deadline is when it is empty"
    return {
        "Clock": clock.timing() + runs * bool(clock.bank),
        "A missed deadline": cost,
        "Vacations": "stop your clock" if counts else "don't stop your clock",
    }


async def _admins(server: Server, game: Game) -> str:
    """The server knows its admin by the admin's own sign-in, and by the address for alerts."""
    async with server.db.read() as connection:
        member = await players.by_email(connection, parseaddr(server.settings.admin_email or "")[1])
    ids = {ADMIN_PLAYER, member.id} if member else {ADMIN_PLAYER}
    if held := [seat.name for seat in game.seats if seat.player_id in ids]:
        return (
            f"An admin of this server plays as {' and '.join(held)}. An admin can step into the "
            "game and look at what is hidden, and the game's log says so when they do."
        )
    return "No admin of this server is known to hold a seat."
