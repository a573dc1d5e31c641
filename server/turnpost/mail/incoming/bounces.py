"""Reports that a message didn't arrive."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from email.message import MIMEPart

from flufl.bounce import all_failures

from turnpost.engine.text import shorten
from turnpost.mail.incoming import mime
from turnpost.mail.incoming.addresses import same, tokens_in
from turnpost.mail.incoming.auto_replies import may_be_a_bounce

_GUESSED_FROM = 16 * 1024
"""Bytes given to flufl.bounce for a report in free text, since its patterns aren't linear."""

_ID = r"<([^<>\s]{1,900})>"
_RETURNED_ID = re.compile(rf"message-id:\s{{0,20}}{_ID}", re.IGNORECASE)
_ANSWER = re.compile(r"(?<![\w.])(?:[45]\d\d[ -]|#?[45]\.\d{1,3}\.\d{1,3}\b(?!\.\d))[^\n]*")
_DELAY = re.compile(
    r"warning message only|only a (?:temporary failure )?warning|has been delayed"
    r"|will (?:be retried|retry|keep trying|continue)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Bounce:
    permanent: bool
    """False for a report of delay, when the message may yet arrive."""
    recipients: Sequence[str]
    reason: str
    tokens: Sequence[str]
    """From the address that the report came to, and then from the returned headers."""
    message_ids: Sequence[str]
    """The failed message's id is among these, if the report gives it."""

    def names(self, address: str) -> bool:
        return any(same(recipient, address) for recipient in self.recipients)


def read_bounce(
    message: MIMEPart, raw: bytes, reply_address: str, token: str | None
) -> Bounce | None:
    if not may_be_a_bounce(message):
        return None
    report = _readable(message)
    statuses = _statuses(message)
    if statuses:
        delayed, failed, reason = _from_statuses(statuses)
    else:
        delayed, failed, reason = _from_free_text(message, raw, report)
    if not (delayed or failed):
        return None
    thread = f"{message.get('In-Reply-To', '')} {message.get('References', '')}"
    return Bounce(
        permanent=bool(failed),
        recipients=sorted(failed or delayed),
        reason=shorten(" ".join(mime.one_line(reason).split()), 300) or "no reason was given",
        tokens=list(dict.fromkeys(filter(None, [token, *tokens_in(report, reply_address)]))),
        message_ids=list(dict.fromkeys(_RETURNED_ID.findall(report) + re.findall(_ID, thread))),
    )


def _statuses(message: MIMEPart) -> list[MIMEPart]:
    """The blocks of an RFC 3464 report that each tell of one recipient."""
    return [
        block
        for part in message.iter_parts()
        if part.get_content_type() == "message/delivery-status"
        for block in part.iter_parts()
        if "Action" in block
    ]


def _from_statuses(statuses: list[MIMEPart]) -> tuple[set[str], set[str], str]:
    # Given a report of success, flufl.bounce goes on to guess from its words, and finds a failure.
    failures = [s for s in statuses if s["Action"].lower().startswith(("fail", "error"))]
    delays = [s for s in statuses if s["Action"].lower().startswith("delayed")]
    if not (failures or delays):
        return set(), set(), ""
    first = (failures or delays)[0]
    status, answer = first.get("Status", ""), first.get("Diagnostic-Code", "").split(";", 1)[-1]
    reason = answer if status in answer else f"{status} {answer}"
    return _recipients(delays), _recipients(failures), reason


def _recipients(statuses: list[MIMEPart]) -> set[str]:
    named = (s.get("Original-Recipient") or s.get("Final-Recipient", "") for s in statuses)
    return {address.rpartition(";")[2].strip(" <>").lower() for address in named} - {""}


def _from_free_text(message: MIMEPart, raw: bytes, report: str) -> tuple[set[str], set[str], str]:
    try:
        found = all_failures(mime.parse(raw[:_GUESSED_FROM]))
    except Exception as error:  # Its detectors fail in many ways on layouts that they don't expect.
        raise mime.Unreadable("this looks like a bounce, but can't be read as one") from error
    delayed, failed = (
        {mime.storable(a.decode(errors="replace")).lower() for a in s} for s in found
    )
    # What follows is the returned message, whose words are ours or a player's.
    own_words = re.split(r"(?im)^(?:received|return-path|message-id):", report, maxsplit=1)[0]
    if _DELAY.search(own_words):
        delayed, failed = delayed | failed, set()
    answer = _ANSWER.search(own_words)
    return delayed, failed, answer[0] if answer else mime.words(message.get("Subject", ""))


def _readable(message: MIMEPart) -> str:
    """The report's text, with the headers that it returns."""
    pieces = []
    for part in message.walk():
        if part is not message:
            pieces += [f"{name}: {value}" for name, value in part.items()]
        if part.get_content_maintype() == "text":
            data = part.get_payload(decode=True)
            if isinstance(data, bytes):
                pieces.append(data[: mime.HEAD].decode(errors="replace"))
    return mime.storable("\n".join(pieces)[: 4 * mime.HEAD])
