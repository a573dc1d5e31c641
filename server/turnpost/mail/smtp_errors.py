"""Why a message wasn't sent. Answers come in any wording, so little is read into them."""

import re
from typing import Literal

Stage = Literal["sender", "recipient", "message"]

REFUSED = "the mail server refused"

_STATUS = re.compile(r"(?<![\w.])[45]\.(\d{1,3}\.\d{1,3})(?!\.?\d)")
# RFC 3463's codes, without their class.
_BAD_ADDRESS = {"1.1", "1.2", "1.3", "1.6", "1.10"}
_TOO_LARGE = {"2.3", "3.4"}
_MAILBOX_FULL = "2.2"

_WHO = r"(?:user|mailbox|recipient|address|account)"
_NO_SUCH_MAILBOX = re.compile(
    rf"(?:no such|unknown|unrouteable) {_WHO}|{_WHO} (?:unknown|not found|does not exist)"
)
_ABOUT_THE_FILE = re.compile(r"^552\b|too (?:large|big)|attach")
_TOO_MANY_CONNECTIONS = re.compile(
    r"(?:too many|number of|max\w*)(?: \w+){0,2} (?:connections|sessions)"
    r"|connections? (?:\w+ )?limit"
)


class SendError(Exception):
    """The message wasn't sent. The text is fit for a log, an admin or a player."""


class ServerFault(SendError):
    """It failed before a recipient was named, so no mail can go out."""


class ServerFull(ServerFault):
    """It says that there are too many connections to it."""


class AddressRefused(SendError):
    """There is no such mailbox."""


class MessageRefused(SendError):
    """Any other failure. It may be the recipient's trouble or ours, and it may pass."""


class FileRefused(MessageRefused):
    """For its size, or the type of its attachment."""


def refusal(stage: Stage, code: int, answer: str) -> SendError:
    answer = f"{code} {answer}"
    said = f"{REFUSED} the {stage}: {answer}"
    if means_full(code, answer):
        return ServerFull(said)
    if stage != "sender" and means_no_such_mailbox(answer):
        return AddressRefused(said)
    if stage != "recipient" and blames_the_file(answer):
        return FileRefused(said)
    return ServerFault(said) if stage == "sender" else MessageRefused(said)


def means_full(code: int, answer: str) -> bool:
    """Most servers say so in their greeting. Exchange says it later, with a code of its own."""
    return code in {421, 432} and bool(_TOO_MANY_CONNECTIONS.search(_read(answer)[1]))


def means_no_such_mailbox(answer: str) -> bool:
    """For a server's answer, or the one that a bounce quotes. In doubt, it doesn't."""
    status, words = _read(answer)
    if words.startswith("4") or "sender" in words or status.startswith("7."):
        return False
    return status in _BAD_ADDRESS or bool(_NO_SUCH_MAILBOX.search(words))


def blames_the_file(answer: str) -> bool:
    """Whether the message might be taken without its attachment."""
    status, words = _read(answer)
    return status in _TOO_LARGE or (status != _MAILBOX_FULL and bool(_ABOUT_THE_FILE.search(words)))


def _read(answer: str) -> tuple[str, str]:
    # The answer often repeats an address, which may hold any word.
    words = " ".join(word for word in answer.lower().split() if "@" not in word)
    return found[1] if (found := _STATUS.search(words)) else "", words
