"""The letter that tells a player that their webhook has stopped."""

import httpx

from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete
from turnpost.store import webhooks


async def stopped(letter: LetterBuilder) -> None:
    hook = await webhooks.get(letter.server.db, letter.notice.data["webhook"])
    if hook is None:
        raise Obsolete
    letter.subject = "Your webhook has stopped"
    # The rest of the URL may be a secret, as Discord's is.
    letter.body.say(
        f"Turnpost no longer calls your webhook at {httpx.URL(hook.url).host}, because "
        f"{hook.stopped_because}, which means that it is gone. To be called again, remove it and "
        "add a new one."
    )
    letter.body.link("Your settings", f"{letter.server.settings.base_url}/settings")
