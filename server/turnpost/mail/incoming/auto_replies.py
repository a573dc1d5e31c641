"""Telling mail that a program sent from mail that a person did."""

import re
from email.message import Message

_VENDOR_HEADERS = (
    "X-Apple-Action",
    "X-Autoreply",
    "X-Autorespond",
    "X-Autoresponder",
    "X-Failed-Recipients",
    "X-MS-Exchange-Inbox-Rules-Loop",
    "X-MS-Exchange-Message-Is-Ndr",
)
ROBOT_HEADERS = (
    "Auto-Submitted",
    "Content-Type",
    "From",
    "Precedence",
    "Return-Path",
    *_VENDOR_HEADERS,
)

_DAEMON = re.compile(r"(?<![\w.+-])mailer-daemon(?![\w.+-])", re.IGNORECASE)
_POSTMASTER = re.compile(r"(?<![\w.+-])postmaster@", re.IGNORECASE)
_AUTOMATIC_SUBJECT = re.compile(
    r"(?:auto(?:matic)?[ -]?(?:reply|response)|out of (?:the )?office(?: autoreply)?|auto) ?:",
    re.IGNORECASE,
)


def is_automatic(message: Message) -> bool:
    return (
        _first_word(message, "Auto-Submitted") not in {"", "no"}
        or _first_word(message, "Precedence") in {"auto_reply", "bulk", "junk", "list"}
        or _first_word(message, "X-Precedence") == "auto_reply"
        or message.get_content_type() == "multipart/report"
        or any(name in message for name in _VENDOR_HEADERS)
        or _is_from_the_mail_system(message)
        or bool(_AUTOMATIC_SUBJECT.match(message.get("Subject", "")))
    )


def may_be_a_bounce(message: Message) -> bool:
    if message.get_content_type() == "multipart/report":
        return "delivery-status" in message["Content-Type"].lower()
    return (
        _is_from_the_mail_system(message)
        or "X-Failed-Recipients" in message
        or bool(_POSTMASTER.search(message.get("From", "")))
    )


def _is_from_the_mail_system(message: Message) -> bool:
    null_sender = message.get("Return-Path", "?").replace(" ", "") in {"<>", ""}
    senders = (message.get("From"), message.get("Return-Path"), message.get_unixfrom())
    return null_sender or any(_DAEMON.search(sender or "") for sender in senders)


def _first_word(message: Message, name: str) -> str:
    return re.split(r"[\s;(]", message.get(name, "").lower(), maxsplit=1)[0]
