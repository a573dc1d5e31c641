"""One incoming message, read."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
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

    @property
    def unsigned(self) -> list[Typed]:
        """What the sender typed, without their signature."""
        return [line for line in self.typed if not line.in_signature]

    @property
    def files(self) -> list[File]:
        """The attachments, without pictures within the text."""
        return [file for file in self.attachments if not file.inline_image]

    def is_from(self, address: str) -> bool:
        return addresses.same(self.sender or "", address)


def read_message(raw: bytes, reply_address: str) -> Incoming:
    with _malformed():
        return _read(raw, reply_address)


def read_start(raw: bytes, reply_address: str) -> Incoming:
    """What the headers say. Only a bounce is read further, as far as the headers it returns."""
    with _malformed():
        message = mime.parse_headers(raw)
        incoming = _headed(message, raw, reply_address)
        if may_be_a_bounce(message):
            head = raw[: mime.HEAD]
            if bounce := read_bounce(mime.parse(head), head, reply_address, incoming.token):
                return replace(incoming, automatic=True, bounce=bounce)
        return incoming


def read_headers(head: bytes, reply_address: str) -> Incoming | None:
    """What the headers alone say, even of a message that can't be read."""
    with suppress(mime.Unreadable), _malformed():
        return _headed(mime.parse_headers(head), head, reply_address)
    return None


def without_body(head: bytes) -> bytes:
    """As much as `read_start` reads, and the admin needs to see why it couldn't."""
    with suppress(mime.Unreadable), _malformed():
        if not may_be_a_bounce(mime.parse_headers(head)):
            return mime.headers_in(head)
    return head


@contextmanager
def _malformed() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError) as error:
        # The standard library raises these for some malformed MIME parameters.
        raise mime.Unreadable(f"the message is malformed ({type(error).__name__})") from error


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
    mime.limit(len(raw), mime.MAX_BYTES, "bytes")
    incoming = read_start(raw, reply_address)
    if incoming.automatic:
        return incoming
    parts = sort_parts(mime.parse(raw))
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
