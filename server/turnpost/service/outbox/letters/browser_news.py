"""The lines that open a player's next mail, after a link has let a browser into their seat."""

from turnpost.service.outbox.letters.builder import LetterBuilder
from turnpost.store import new_browsers

MAX_LINES = 20
"""The rest wait for the mail after this one."""


async def add_to(letter: LetterBuilder) -> None:
    # Mail about a change of address goes to a mailbox that may not be theirs.
    if letter.player is None or "to" in letter.notice.data:
        return
    untold = await new_browsers.untold(letter.server.db, letter.player.id, MAX_LINES)
    for browser in untold:
        letter.new_browsers.append(browser.id)
        letter.body.say(
            f"A new browser opened your seat in {browser.game_name} on {letter.local(browser.at)}."
        )
    if untold:
        letter.body.say(
            "If that wasn't you, sign in and revoke it under Tokens and browsers, at "
            f"{letter.server.settings.base_url}/settings"
        )
