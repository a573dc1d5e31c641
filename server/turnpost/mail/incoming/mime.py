"""Parsing a raw message within limits."""

import codecs
import re
from contextlib import suppress
from email import errors
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from itertools import count
from typing import Any

from turnpost.engine import Refusal, decode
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

_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape"}
# Mail programs use these labels for the larger sets that Windows made of them.
_WIDER = {"iso8859-1": "cp1252", "gb2312": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s+(?==\?))?)+", re.IGNORECASE)


class Unreadable(Exception):
    """The message can't be read. The text says why."""


class _Policy(Compat32):
    """The older parser is many times quicker than the new, and kinder to sloppy headers."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        limit(len(value), MAX_HEADER, "characters in one header")
        if name.lower() in {"content-type", "content-disposition"}:
            limit(value.count(";"), MAX_PARAMETERS, "parameters in one header")
        unfolded = value.replace("\r", "").replace("\n", "").strip()
        return name, storable(unfolded.encode("ascii", "surrogateescape").decode(errors="replace"))


def parse(raw: bytes) -> Message:
    limit(len(raw), MAX_BYTES, "bytes")
    limit(raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"), MAX_LINES, "lines")
    parts, headers = count(2), count(1)

    class Part(Message):
        """Stops the parser as soon as it passes a limit."""

        depth = 0

        def attach(self, payload: Any) -> None:
            payload.depth = self.depth + 1
            limit(payload.depth, MAX_DEPTH, "levels of MIME parts")
            limit(next(parts), MAX_PARTS, "MIME parts")
            super().attach(payload)

        def set_raw(self, name: str, value: str) -> None:
            limit(next(headers), MAX_HEADERS, "headers")
            super().set_raw(name, value)

    message = BytesParser(Part, policy=_Policy()).parsebytes(
        raw.removeprefix(codecs.BOM_UTF8).lstrip()
    )
    if not message.keys():
        raise Unreadable("this is not a mail message: it has no headers")
    return message


def parse_headers(head: bytes) -> Message:
    return BytesParser(policy=_Policy()).parsebytes(head[:HEAD], headersonly=True)


def limit(found: int, most: int, what: str) -> None:
    if found > most:
        raise Unreadable(f"the message has more than {most:,} {what}")


def children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def content(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    # The library would hand back the base64 itself.
    if any(isinstance(defect, errors.InvalidBase64LengthDefect) for defect in part.defects):
        raise Unreadable("a part of the message is damaged: its base64 is cut short")
    return data if isinstance(data, bytes) else b""


def text(data: bytes, charset: str | None) -> str:
    """Text in the charset that the message declares or, where that is wrong, as any file's."""
    with suppress(LookupError, ValueError):
        codec = codecs.lookup(charset or "ascii").name
        if codec in _NOT_CHARSETS:
            codec = "ascii"
        return storable(data.decode(_WIDER.get(codec, codec)))
    try:
        return storable(decode(data))
    except Refusal:
        raise Unreadable("the message holds text in an unknown character set") from None


def words(value: str) -> str:
    """A header's text on one line, its encoded-words decoded."""

    def decoded(run: re.Match[str]) -> str:
        try:
            pieces = decode_header(run[0])
            return "".join(text(p, charset) if isinstance(p, bytes) else p for p, charset in pieces)
        except (errors.HeaderParseError, Unreadable):
            return run[0]

    return one_line(_ENCODED_WORDS.sub(decoded, value[:4000]))


def one_line(value: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", storable(value))


def storable(value: str) -> str:
    return _UNSTORABLE.sub("\ufffd", value)
