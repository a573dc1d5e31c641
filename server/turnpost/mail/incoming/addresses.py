"""Whom a message is from, and the token that it was sent to."""

import re
from email.message import Message

from turnpost.mail import headers

RECIPIENT_HEADERS = (
    "To",
    "Cc",
    "Delivered-To",
    "X-Original-To",
    "Envelope-To",
    "X-Envelope-To",
    "X-Delivered-To",
    "X-Forwarded-To",
    "Resent-To",
    "Bcc",
)

_NAME_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|\([^()]*\)')
_BRACKETED = re.compile(r"<([^<>]*)>")
_MAX_FROM = 2000
_LIKE_A_TOKEN = re.compile(r'\+([0-9a-z]{26})"?@', re.IGNORECASE | re.ASCII)


def sender(message: Message) -> str | None:
    """The one address in From, in lower case. A name that looks like an address isn't one."""
    written = ", ".join(message.get_all("From", []))
    if len(written) > _MAX_FROM:
        return None
    bare = _NAME_OR_COMMENT.sub(" ", written).lower()
    candidates = _BRACKETED.findall(bare) or bare.replace(",", " ").split()
    found = {address.strip() for address in candidates if "@" in address}
    return found.pop() if len(found) == 1 else None


def same(one: str, other: str) -> bool:
    """Ignores case, and whether a domain is spelt in Unicode or in ASCII."""
    try:
        return headers.address(one.lower()) == headers.address(other.lower())
    except ValueError:
        return False


def recipients(message: Message) -> str:
    return " ".join(value for name in RECIPIENT_HEADERS for value in message.get_all(name, []))


def token(message: Message, reply_address: str) -> str | None:
    return next(iter(tokens_in(recipients(message), reply_address)), None)


def tokens_in(text: str, reply_address: str) -> list[str]:
    """Those at the reply address come first. Any other may be from before that address changed."""
    return list(dict.fromkeys(tokens_at(text, reply_address) + tokens_anywhere(text)))


def tokens_anywhere(text: str) -> list[str]:
    """Each `+TAG@` that has the shape of our tokens."""
    return [found.lower() for found in _LIKE_A_TOKEN.findall(text)]


def tokens_at(text: str, reply_address: str) -> list[str]:
    """Each TOKEN of a `local+TOKEN@domain` in the text."""
    local, _, domain = reply_address.partition("@")
    domains = f"{re.escape(domain)}|{re.escape(headers.ascii_domain(domain))}"
    pattern = rf"(?<![\w.+-]){re.escape(local)}\+([\w.=-]{{1,64}})\"?@(?:{domains})(?!\.?[\w-])"
    return list(dict.fromkeys(found.lower() for found in re.findall(pattern, text, re.IGNORECASE)))
