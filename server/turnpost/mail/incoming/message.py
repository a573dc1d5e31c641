"""One incoming message, read."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.message import MIMEPart
from email.utils import parsedate_to_datetime

from turnpost.mail.incoming import addresses, mime
from turnpost.mail.incoming.auto_replies import is_automatic, may_be_a_bounce
from turnpost.mail.incoming.body import Typed, read_body
from turnpost.mail.incoming.bounces import Bounce, read_bounce
from turnpost.mail.incoming.parts import File, sort_parts
from turnpost.mail.incoming.quotes import MARKER_WORDS, Line

_MESSAGE_ID = re.compile(r"<([!-;=?-~]{1,250})>")


@dataclass(frozen=True)
class Incoming:
    """Automatic mail has no text and no files, so that nothing in it can be obeyed."""

    message_id: str
    """Without angle brackets. A digest of the message where it has no usable id."""
    sender: str | None
    """The From address, in lower case."""
    token: str | None
    automatic: bool
    date: datetime | None = None
    bounce: Bounce | None = None
    typed: Sequence[Typed] = ()
    untyped: Sequence[Line] = ()
    """Lines in and below a quote, which are never obeyed, though some may have been typed."""
    attached_lines: Sequence[str] = ()
    """The lines of attached text files, which are among `attachments` too."""
    attachments: Sequence[File] = ()
    has_winmail: bool = False

    @property
    def lines(self) -> list[str]:
        """What the sender typed, with their signature, since an order may stand below it."""
        return [line.text for line in self.typed]

    def is_from(self, address: str) -> bool:
        return addresses.same(self.sender or "", address)


def read_message(raw: bytes, reply_address: str) -> Incoming:
    try:
        return _read(raw, reply_address)
    except (LookupError, TypeError, ValueError) as error:
        # The standard library raises these for some malformed MIME parameters.
        raise mime.Unreadable(f"the message is malformed ({type(error).__name__})") from error


def read_headers(head: bytes, reply_address: str) -> Incoming | None:
    """What the headers alone say, even of a message that can't be read."""
    try:
        return _headed(mime.parse_headers(head), head, reply_address)
    except (mime.Unreadable, LookupError, TypeError, ValueError):
        return None


def is_ours(head: bytes, reply_address: str) -> bool:
    """Whether a message was sent to a token at that address, going by its headers.

    A bounce to a rewritten envelope sender is ours too, if `head` runs on into the returned mail.
    """
    try:
        message = mime.parse_headers(head)
    except mime.Unreadable:
        message = None
    if message and addresses.tokens_at(addresses.recipients(message), reply_address):
        return True
    if message and not may_be_a_bounce(message):
        return False
    text = head[: mime.HEAD].decode(errors="replace")
    return bool(addresses.tokens_at(text, reply_address) or MARKER_WORDS.search(text))


def _read(raw: bytes, reply_address: str) -> Incoming:
    message = mime.parse(raw)
    incoming = _headed(message, raw, reply_address)
    bounce = read_bounce(message, raw, reply_address, incoming.token)
    if bounce or incoming.automatic:
        return replace(incoming, automatic=True, bounce=bounce)
    parts = sort_parts(message)
    typed, untyped = read_body(parts)
    return replace(
        incoming,
        typed=typed,
        untyped=untyped,
        attached_lines=parts.attached_lines,
        attachments=parts.files,
        has_winmail=parts.has_winmail,
    )


def _headed(message: MIMEPart, raw: bytes, reply_address: str) -> Incoming:
    written_id = message.get("Message-ID", "")
    found_id = _MESSAGE_ID.search(written_id) or _MESSAGE_ID.fullmatch(f"<{written_id}>")
    return Incoming(
        message_id=found_id[1] if found_id else f"{hashlib.sha256(raw).hexdigest()}@digest.invalid",
        sender=addresses.sender(message),
        token=addresses.token(message, reply_address),
        automatic=is_automatic(message),
        date=_date(message.get("Date", "")),
    )


def _date(written: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(written[:200])
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
