"""An outgoing message, and the bytes that stand for it.

The parts are put together here, since the `email` package takes many times as long over a turn
mail. It would also decode an encoded-word in a user's text, and encode a long link or id in a
header, which mail programs then can't read.
"""

import base64
import binascii
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime

from turnpost.mail import headers

MARKER = "=== Turnpost: write your reply above this line ==="
"""Opens every body, so that the quoted part of a reply can be told from what was typed."""
END_MARKER = "=== Turnpost: end of this mail ==="
"""Closes every body, since some programs don't show where their quote ends."""

_CRLF, _WIDTH = b"\r\n", 76
# Neither quoted-printable nor base64 can hold `=_`, so no body has to be searched for it.
_BOUNDARY = "=_turnpost_{}"
_SMALL = '<p style="color:#667085;font:12px sans-serif">{}</p>'
_PLAIN_TYPE = re.compile(r"(?!multipart/|message/)[a-z]+/[a-z0-9.+-]+")


@dataclass(frozen=True)
class Attachment:
    name: str
    content_type: str
    data: bytes


@dataclass(frozen=True)
class Letter:
    to: str
    subject: str
    text: str
    html: str
    """A fragment for the body, with users' text already escaped."""
    message_id: str
    """Without angle brackets, like `thread`."""
    date: datetime
    thread: str | None = None
    reply_to: str | None = None
    unsubscribe_url: str | None = None
    attachments: Sequence[Attachment] = ()
    picture: bytes | None = None
    """A PNG, which `html` shows as `cid:map`."""


def serialise(letter: Letter, sender: str) -> bytes:
    """Raises `ValueError` for an address, id or link that can't stand in a header."""
    text = _text("plain", f"{MARKER}\n\n{letter.text}\n{END_MARKER}")
    content = _multipart("alternative", [text, _page(letter)])
    if letter.attachments:
        content = _multipart("mixed", [content, *map(_file, letter.attachments)])
    return _head({**_headers(letter, sender), "MIME-Version": "1.0"}) + content


def _headers(letter: Letter, sender: str) -> dict[str, str]:
    fields = {
        "From": headers.named_address(sender),
        "To": headers.address(letter.to),
        "Subject": headers.text(letter.subject),
        "Date": format_datetime(letter.date),
        "Message-ID": headers.bracketed(letter.message_id),
        "Auto-Submitted": "auto-generated",
        "X-Auto-Response-Suppress": "All",
    }
    if letter.thread:
        fields["In-Reply-To"] = fields["References"] = headers.bracketed(letter.thread)
    if letter.reply_to:
        fields["Reply-To"] = headers.named_address(letter.reply_to)
    if letter.unsubscribe_url:
        fields["List-Unsubscribe"] = headers.link(letter.unsubscribe_url)
        fields["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return fields


def _page(letter: Letter) -> bytes:
    page = _text(
        "html",
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"></head><body>\n'
        f"{_SMALL.format(MARKER)}\n{letter.html}\n{_SMALL.format(END_MARKER)}\n</body></html>",
    )
    if letter.picture is None:
        return page
    picture = _binary("image/png", 'inline; filename="map.png"', letter.picture)
    parts = [page, _head({"Content-ID": "<map>"}) + picture]
    return _multipart("related", parts, '; type="text/html"')


def _file(attachment: Attachment) -> bytes:
    plain = _PLAIN_TYPE.fullmatch(attachment.content_type)
    content_type = attachment.content_type if plain else "application/octet-stream"
    # Always base64, since text would have its line ends changed on the way.
    return _binary(content_type, headers.disposition(attachment.name), attachment.data)


def _text(subtype: str, text: str) -> bytes:
    kind = f'text/{subtype}; charset="utf-8"'
    head = _head({"Content-Type": kind, "Content-Transfer-Encoding": "quoted-printable"})
    return head + binascii.b2a_qp(_CRLF.join([b"", *text.encode().splitlines(), b""]))


def _binary(content_type: str, disposition: str, data: bytes) -> bytes:
    fields = {"Content-Type": content_type, "Content-Disposition": disposition}
    head = _head({**fields, "Content-Transfer-Encoding": "base64"})
    coded = base64.b64encode(data)
    lines = [coded[at : at + _WIDTH] for at in range(0, len(coded), _WIDTH)]
    return head + _CRLF.join([b"", *lines, b""])


def _multipart(subtype: str, parts: Sequence[bytes], parameters: str = "") -> bytes:
    boundary = _BOUNDARY.format(subtype)
    head = _head({"Content-Type": f'multipart/{subtype}; boundary="{boundary}"{parameters}'})
    line = f"\r\n--{boundary}".encode()
    return (line + _CRLF).join([head, *parts]) + line + b"--\r\n"


def _head(fields: dict[str, str]) -> bytes:
    """A long value comes folded already, with bare line feeds."""
    lines = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return lines.replace("\n", "\r\n").encode()
