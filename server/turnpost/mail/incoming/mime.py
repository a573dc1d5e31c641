"""Parsing a raw message within limits."""

import codecs
import re
from email import errors, policy
from email.message import MIMEPart
from email.parser import BytesParser
from encodings.aliases import aliases
from itertools import count
from typing import Any

from turnpost.settings import MEGABYTE

MAX_BYTES = 50 * MEGABYTE
MAX_LINES = 1_000_000
MAX_DEPTH = 20
MAX_PARTS = 200
MAX_HEADERS = 5000
MAX_HEADER = 64 * 1024
MAX_PARAMETERS = 100
HEAD = 128 * 1024
"""Bytes at the start of a message that hold its headers, and those that a bounce returns."""

_DECODED = 4000
"""The most characters of a header that the library is given to decode, as it is slow on more."""
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

# Outlook and Mutt write these labels, which Python doesn't know.
aliases.update(windows_874="cp874", iso_8859_8_i="iso8859_8", unknown_8bit="utf_8")


class Unreadable(Exception):
    """The message can't be read. The text says why."""


def parse(raw: bytes) -> MIMEPart:
    limit(len(raw), MAX_BYTES, "bytes")
    limit(raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"), MAX_LINES, "lines")
    message = _parser().parsebytes(raw.removeprefix(codecs.BOM_UTF8).lstrip())
    if not message.keys():
        raise Unreadable("this is not a mail message: it has no headers")
    return message


def parse_headers(head: bytes) -> MIMEPart:
    return _parser().parsebytes(head[:HEAD], headersonly=True)


def _parser() -> "BytesParser[MIMEPart]":
    parts, headers = count(2), count(1)

    class Part(MIMEPart):
        """Stops the parser as soon as it passes a limit."""

        depth = 0

        def attach(self, payload: Any) -> None:
            payload.depth = self.depth + 1
            limit(payload.depth, MAX_DEPTH, "levels of MIME parts")
            limit(next(parts), MAX_PARTS, "MIME parts")
            super().attach(payload)

        def set_raw(self, name: str, value: str) -> None:
            limit(next(headers), MAX_HEADERS, "headers")
            limit(len(value), MAX_HEADER, "characters in one header")
            if name.lower() in {"content-type", "content-disposition"}:
                limit(value.count(";"), MAX_PARAMETERS, "parameters in one header")
            super().set_raw(name, value)

    return BytesParser(Part, policy=policy.default.clone(header_factory=_as_written))


def _as_written(name: str, value: str) -> str:
    """The library's header classes are slow on long values, and cut an unquoted file name short."""
    if name.lower().startswith("content-"):
        value = value[:_DECODED]
    return storable(value.encode("ascii", "surrogateescape").decode(errors="replace").strip())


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
