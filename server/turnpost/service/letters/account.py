"""Letters about a player's account, and the admin's alerts."""

from datetime import timedelta

from sqlalchemy import select

from turnpost.service.codes import Purpose
from turnpost.service.letters.draft import Draft, Pointless
from turnpost.store import tables

STILL_WANTED = timedelta(hours=2)


async def sign_in(draft: Draft) -> None:
    if draft.age > STILL_WANTED:
        raise Pointless
    secret = draft.mint.code(Purpose.SIGN_IN)
    draft.subject = "Sign in to Turnpost"
    draft.body.link("Sign in", draft.url("sign-in", secret))
    draft.body.say(f"Code: {secret}")
    draft.body.say(
        "The link or the code works once, within 30 minutes. For an API token, send the code to "
        "POST /api/v1/tokens. If you didn't ask for this, ignore it."
    )


async def address(draft: Draft) -> None:
    if await draft.overtaken_by("address"):
        raise Pointless
    secret = draft.mint.code(Purpose.ADDRESS, email=draft.notice.data["to"])
    draft.subject = "Confirm your new address for Turnpost"
    draft.body.say("A player wants their games' mail to come to this address.")
    draft.body.link("Confirm", draft.url("address", secret))
    draft.body.say(f"Code: {secret}")
    draft.body.say("It works once, within a day. If that isn't you, ignore this.")


async def moved(draft: Draft) -> None:
    draft.subject = "Your address for Turnpost has changed"
    draft.body.say(
        "Your games' mail now goes to another address. If you didn't want that, tell the admin of "
        f"{draft.server.settings.base_url} at once."
    )


async def alert(draft: Draft) -> None:
    subject = draft.notice.data["subject"]
    standing = select(tables.alerts.c.subject).where(tables.alerts.c.subject == subject)
    draft.subject = f"Turnpost alert: {subject}"
    draft.body.say(f"At {draft.local(draft.notice.created_at)}: {draft.notice.data['text']}")
    if not await draft.connection.scalar(standing):
        draft.body.say("This has cleared up since.")
