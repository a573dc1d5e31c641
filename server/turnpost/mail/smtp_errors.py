"""Why a message wasn't sent, and whose fault that is."""

import re
from typing import Literal

Stage = Literal["sender", "recipient", "message"]

REFUSED = "the mail server refused"

_STATUS = re.compile(r"\b[45]\.(\d{1,3}\.\d{1,3})\b")
# RFC 3463's codes, without their class.
_BAD_ADDRESS = {"1.1", "1.2", "1.3", "1.6", "1.10", "2.1"}
_TOO_LARGE = {"2.3", "3.4"}
_OUR_FAULT = {"1.7", "1.8", "4.5", "7.8", "7.9"}
_MAILBOX_FULL = "2.2"

_SIZE_WORDS = re.compile(r"too (?:large|big|long)|size")
_FULL_WORDS = re.compile(r"mailbox (?:is )?full|over ?quota")
_SERVER_WORDS = re.compile(
    r"quota|(?:sending|rate|daily|hourly) limit|relay|authenticat|not verified|sendas|send as"
    r"|sender|from address|client host|\bhelo\b|starttls|b(?:lack|lock)list"
)


class SendError(Exception):
    """The message wasn't sent. The text is fit for a log, an admin or a player."""


class ServerFault(SendError):
    """The server or our account on it is at fault: keep the mail, and blame no address."""

    def __init__(self, message: str, *, maybe_recipient_fault: bool = False) -> None:
        super().__init__(message)
        self.maybe_recipient_fault = maybe_recipient_fault
        """It came once the recipient was named, and may be that one's trouble alone."""


class TryLater(SendError):
    """This recipient or message is refused for now."""


class AddressRefused(SendError):
    """This address is permanently bad."""


class MessageRefused(SendError):
    """This message will never be taken, though another to the same address may be."""

    def __init__(self, message: str, *, too_large: bool = False) -> None:
        super().__init__(message)
        self.too_large = too_large


def refusal(stage: Stage, code: int, answer: str) -> SendError:
    """What an SMTP server's answer means. In doubt, it never blames the address."""
    said = f"{REFUSED} the {stage}: {code} {answer}"
    # The answer often repeats an address, which may hold any word.
    words = " ".join(word for word in answer.lower().split() if "@" not in word)
    status = found[1] if (found := _STATUS.search(words)) else ""
    permanent = code >= 500
    if code in {530, 535} or status in _OUR_FAULT:
        return ServerFault(said)
    if code == 421 or code < 400:
        return ServerFault(said, maybe_recipient_fault=stage != "sender")
    if permanent and _is_about_size(stage, code, status, words):
        return MessageRefused(said, too_large=True)
    if stage == "sender":
        return ServerFault(said)
    if status in _BAD_ADDRESS and "sender address" not in words:
        return AddressRefused(said) if permanent else TryLater(said)
    if stage == "recipient" and (status == _MAILBOX_FULL or _FULL_WORDS.search(words)):
        return TryLater(said)
    if _SERVER_WORDS.search(words):
        return ServerFault(said, maybe_recipient_fault=True)
    return _final(stage, code, status, said) if permanent else TryLater(said)


def _is_about_size(stage: Stage, code: int, status: str, words: str) -> bool:
    return status in _TOO_LARGE or (
        code == 552 and (stage == "sender" or bool(_SIZE_WORDS.search(words)))
    )


def _final(stage: Stage, code: int, status: str, said: str) -> SendError:
    if stage == "message":
        return MessageRefused(said)
    if code == 552:  # RFC 5321 has clients take this as 452.
        return TryLater(said)
    if status.startswith(("3.", "7.")) or code in {500, 502, 503}:
        return ServerFault(said, maybe_recipient_fault=True)
    return AddressRefused(said)
