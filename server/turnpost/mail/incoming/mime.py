"""Parsing a raw message within limits.

The library keeps several copies of whatever it parses. So it isn't given a large part's body, which
stays where it is in the raw message until it is decoded.
"""

import binascii
import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from email import errors, policy
from email.message import MIMEPart
from email.parser import BytesFeedParser, BytesParser
from encodings.aliases import aliases
from itertools import count
from typing import Any

from turnpost.settings import MEGABYTE

MAX_BYTES = 50 * MEGABYTE
MAX_LINES = 1_000_000
MAX_PARSED = 8 * MEGABYTE
"""Bytes that are no part of a large body."""
MAX_DEPTH = 20
MAX_PARTS = 200
MAX_HEADERS = 5000
MAX_HEADER = 64 * 1024
MAX_PARAMETERS = 100
HEAD = 128 * 1024
"""Bytes at the start of a message that hold its headers, and those that a bounce returns."""

_LARGE = 16 * 1024
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*+")
_HEADERS_END = re.compile(rb"\n\r?\n|\r\r|\Z")
_DECODED = 4000
"""The most characters of a header that the library is given to decode, as it is slow on more."""
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

# Outlook and Mutt write these labels, which Python doesn't know.
aliases.update(windows_874="cp874", iso_8859_8_i="iso8859_8", unknown_8bit="utf_8")


class Unreadable(Exception):
    """The message can't be read. The text says why."""


class _Part(MIMEPart):
    within: tuple[tuple[str, str | None], ...] = ()
    """The type and the boundary of each part that holds this one."""
    large_body: memoryview | None = None

    def get_payload(self, i: Any = None, decode: Any = False) -> Any:
        if self.large_body is None or not decode:
            return super().get_payload(i, decode)
        if self.encoding == "quoted-printable":
            return binascii.a2b_qp(self.large_body)
        if self.encoding != "base64":
            return bytes(self.large_body)
        with suppress(binascii.Error):
            return binascii.a2b_base64(self.large_body)
        with suppress(binascii.Error):
            return binascii.a2b_base64(b"".join((self.large_body, b"==")))
        self.defects.append(errors.InvalidBase64LengthDefect())
        return b""

    @property
    def encoding(self) -> str:
        return str(self.get("Content-Transfer-Encoding", "")).lower()

    @property
    def is_plain_leaf(self) -> bool:
        """Its body runs to the next boundary, and `get_payload` above can decode it."""
        return not (
            self.get_content_maintype() in {"multipart", "message"}
            or "uue" in self.encoding
            or any(kind == "message/delivery-status" for kind, _ in self.within)
        )

    def body_end(self, raw: bytes, start: int) -> int:
        """The line break before a boundary belongs to the boundary."""
        names = [re.escape(name.encode()) for _, name in self.within if name]
        if not names:
            return len(raw)
        boundary = re.compile(rb"[\r\n]--(?:%b)(?:--)?[ \t]*+(?![^\r\n])" % b"|".join(names))
        if not (found := boundary.search(raw, start - 1)):
            return len(raw)
        return found.start() - (raw[found.start() - 1 : found.start() + 1] == b"\r\n")


def parse(raw: bytes) -> MIMEPart:
    limit(raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"), MAX_LINES, "lines")
    headed: list[_Part] = []
    parser, at, parsed = BytesFeedParser(_limited(headed.append), policy=_POLICY), _start(raw), 0
    while at < len(raw):
        end = raw.find(b"\n", at) + 1 or len(raw)
        limit(parsed := parsed + end - at, MAX_PARSED, "bytes outside its texts and files")
        line, at = raw[at:end], end
        headed.clear()
        parser.feed(line)
        if headed and line in {b"\n", b"\r\n"} and (part := headed[-1]).is_plain_leaf:
            end = part.body_end(raw, at)
            if end - at > _LARGE:
                part.large_body, at = memoryview(raw)[at:end], end
    message = parser.close()
    headed.clear()
    return _with_headers(message)


def parse_headers(raw: bytes) -> MIMEPart:
    parser = BytesParser(_limited(lambda part: None), policy=_POLICY)
    return _with_headers(parser.parsebytes(headers_in(raw), headersonly=True))


def headers_in(raw: bytes) -> bytes:
    start = _start(raw)
    end = _HEADERS_END.search(raw, start, HEAD)
    return raw[start : end.end()] if end else b""


def _start(raw: bytes) -> int:
    """Past a byte order mark and empty lines."""
    return found.end() if (found := _START.match(raw)) else 0


def _with_headers(message: MIMEPart) -> MIMEPart:
    if not message.keys():
        raise Unreadable("this is not a mail message: it has no headers")
    return message


def _limited(after_headers: Callable[[_Part], None]) -> Any:
    """A class of parts that stop the parser as soon as it passes a limit."""
    parts, headers = count(2), count(1)

    class Part(_Part):
        is_headed = False

        def attach(self, payload: Any) -> None:
            boundary = self.get_boundary() if self.get_content_maintype() == "multipart" else None
            payload.within = (*self.within, (self.get_content_type(), boundary))
            limit(len(payload.within), MAX_DEPTH, "levels of MIME parts")
            limit(next(parts), MAX_PARTS, "MIME parts")
            super().attach(payload)

        def set_raw(self, name: str, value: str) -> None:
            limit(next(headers), MAX_HEADERS, "headers")
            limit(len(value), MAX_HEADER, "characters in one header")
            if name.lower() in {"content-type", "content-disposition"}:
                limit(value.count(";"), MAX_PARAMETERS, "parameters in one header")
            super().set_raw(name, value)

        def get_content_type(self) -> str:
            # The parser first asks for this once it has read the part's headers.
            if not self.is_headed:
                self.is_headed = True
                after_headers(self)
            return super().get_content_type()

    return Part


def _as_written(name: str, value: str) -> str:
    """The library's header classes are slow on long values, and cut an unquoted file name short."""
    if name.lower().startswith("content-"):
        value = value[:_DECODED]
    return storable(value.encode("ascii", "surrogateescape").decode(errors="replace").strip())


_POLICY = policy.default.clone(header_factory=_as_written)


def limit(found: int, most: int, what: str) -> None:
    if found > most:
        raise Unreadable(f"the message has more than {most:,} {what}")


def content(part: MIMEPart) -> bytes:
    data = part.get_payload(decode=True)
    # The library would hand back the base64 itself.
    if any(isinstance(defect, errors.InvalidBase64LengthDefect) for defect in part.defects):
        raise Unreadable("a part of the message is damaged: its base64 is cut short")
    return data if isinstance(data, bytes) else b""


def text(part: MIMEPart) -> str:
    """A part's text, in the character set that it declares."""
    try:
        # Punycode is no character set, and its time grows with the square of the length.
        if codecs.lookup(part.get_content_charset("ascii")).name == "punycode":
            raise LookupError
        return storable(part.get_content())
    except (LookupError, ValueError):
        raise Unreadable("the message holds text in an unknown character set") from None


def words(value: str) -> str:
    """Free text from a header, on one line, with its encoded-words decoded."""
    return one_line(policy.default.header_factory("Subject", value[:_DECODED]))


def one_line(value: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", storable(value))


def storable(value: str) -> str:
    return _UNSTORABLE.sub("\ufffd", value)
