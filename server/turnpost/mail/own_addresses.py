"""The server's own addresses, as a mail that goes out has them."""

from email.utils import parseaddr

from turnpost.mail.headers import ascii_domain
from turnpost.settings import Settings


def for_answers(settings: Settings, token: str) -> str:
    """For replies and bounces. Where those are read, the token comes back in their address."""
    if settings.reply_address:
        return settings.reply_address.replace("@", f"+{token}@")
    return parseaddr(settings.sender)[1]


def message_id(settings: Settings, key: str) -> str:
    domain = parseaddr(settings.sender)[1].partition("@")[2]
    return f"{key}@{ascii_domain(domain)}"
