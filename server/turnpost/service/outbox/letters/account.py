"""Letters about a player's account, and the admin's alerts."""

from datetime import timedelta

from turnpost.service.common import alerts
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete
from turnpost.store import raised_alerts
from turnpost.store.codes import Purpose

STILL_WANTED = timedelta(hours=2)


async def sign_in(letter: LetterBuilder) -> None:
    if letter.age > STILL_WANTED:
        raise Obsolete
    secret = letter.codes.code(Purpose.SIGN_IN)
    letter.subject = "Sign in to Turnpost"
    letter.body.link("Sign in", letter.url("sign-in", secret))
    letter.body.say(f"Code: {secret}")
    letter.body.say(
        "The link or the code works once, within 30 minutes. For an API token, send the code to "
        "POST /api/v1/tokens. If you didn't ask for this, ignore it."
    )


async def address(letter: LetterBuilder) -> None:
    if await letter.overtaken_by("address"):
        raise Obsolete
    secret = letter.codes.code(Purpose.ADDRESS, email=letter.notice.data["to"])
    letter.subject = "Confirm your new address for Turnpost"
    letter.body.say("A player wants their games' mail to come to this address.")
    letter.body.link("Confirm", letter.url("address", secret))
    letter.body.say(f"Code: {secret}")
    letter.body.say("It works once, within a day. If that isn't you, ignore this.")


async def moved(letter: LetterBuilder) -> None:
    letter.subject = "Your address for Turnpost has changed"
    letter.body.say(
        "Your games' mail now goes to another address. If you didn't want that, tell the admin of "
        f"{letter.server.settings.base_url} at once."
    )


async def alert(letter: LetterBuilder) -> None:
    subject = letter.notice.data["subject"]
    letter.subject = f"Turnpost alert: {subject}"
    letter.body.say(f"At {letter.local(letter.notice.created_at)}: {letter.notice.data['text']}")
    async with letter.server.db.read() as connection:
        stands = await raised_alerts.stands(connection, subject)
    if not stands:
        letter.body.say("This has cleared up since.")
    elif page := alerts.page_of(subject):
        letter.body.link("See what it is about", letter.server.settings.base_url + page)
