"""Finding the raw message in what a mail service posts.

A post can be three times the size of its message, so that is decoded piece by piece, over the post.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote_to_bytes

from pydantic import BaseModel, ValidationError
from python_multipart.multipart import MultipartParser, parse_options_header

from turnpost.mail.incoming.mime import MAX_HEADERS, Unreadable, limit

MAX_FIELDS = MAX_HEADERS
"""Mailgun adds a field for each header."""

_MESSAGE_FIELDS = (b"body-mime", b"email")
_PIECE = 64 * 1024
_PADDING = re.compile(rb"(?:\xef\xbb\xbf)?\s*+")
_STARTS_A_MESSAGE = re.compile(rb"From |\w[\w.-]{0,200}:")
# Neither kind of piece ends within an escape, or a character, or between two surrogates.
_JSON_PIECE = re.compile(
    rb'(?:[^"\\]{1,256}+[\x80-\xbf]{0,3}+|(?:\\u[dD][89abAB]..)?+\\(?:u....|.)){1,256}+'
)
_FORM_PIECE = re.compile(rb"[^&]{1,65536}+(?:(?<=%)[^&%]{1,2}+|(?<=%.)[^&%])?+")
_ADDRESSES = re.compile(rb"[ -~]{1,900}")
_NO_MESSAGE = (
    "the post holds no raw mail message. For Mailgun, end the URL with `mime`; for Postmark, "
    "include the raw email content; for SendGrid, post the raw, full MIME message"
)


class _SendGridEnvelope(BaseModel):
    to: list[bytes]


def message_in(body: bytearray, content_type: str) -> bytearray:
    """The body itself, or the message that Mailgun, Postmark or SendGrid has wrapped in it."""
    # The body decides, since `curl --data-binary` labels a bare message as a form.
    if _STARTS_A_MESSAGE.match(_trim(body)):
        return body
    try:
        raw, recipient = _unwrap(body, content_type)
    except ValueError:
        raise Unreadable(_NO_MESSAGE) from None
    if not _STARTS_A_MESSAGE.match(_trim(raw)):
        raise Unreadable(_NO_MESSAGE)
    # After a Bcc, only the envelope has the token.
    if _ADDRESSES.fullmatch(recipient):
        raw[:0] = b"X-Original-To: %b\r\n" % recipient
    return raw


def _trim(raw: bytearray) -> bytearray:
    if padding := _PADDING.match(raw):
        del raw[: padding.end()]
    return raw


def _unwrap(body: bytearray, content_type: str) -> tuple[bytearray, bytes]:
    """The message, and whom its envelope was addressed to."""
    if body.startswith(b"{"):
        return _from_json(body)
    kind, options = parse_options_header(content_type)
    if kind.lower() == b"multipart/form-data":
        raw, fields = _from_multipart(body, options.get(b"boundary", b""))
    else:
        raw, fields = _from_form(body)
    with suppress(ValidationError):
        envelope = _SendGridEnvelope.model_validate_json(fields.get(b"envelope", b""))
        return raw, b", ".join(envelope.to)
    return raw, bytes(fields.get(b"recipient", b""))


def _from_json(body: bytearray) -> tuple[bytearray, bytes]:
    """Within a string each quote has a backslash, so these can only match a field's name."""
    start = re.search(rb'"RawEmail"\s*:\s*"', body)
    if not start or not body[-_PIECE:].rstrip().endswith(b"}"):
        raise ValueError
    to = re.search(rb'"OriginalRecipient"\s*:\s*"((?:[^"\\]|\\.){0,2000}+)"', body)
    recipient = _unescape_json(to[1]) if to else b""
    if _decode_over(body, start.end(), _JSON_PIECE, _unescape_json) != b'"':
        raise ValueError
    return body, recipient


def _unescape_json(piece: bytes) -> bytes:
    return str(json.loads(b'"%b"' % piece)).encode()


def _from_form(body: bytearray) -> tuple[bytearray, dict[bytes, bytes]]:
    limit(body.count(b"&") + 1, MAX_FIELDS, "fields in its form")
    fields = {
        bytes(found[1]): _unescape_form(found[2])
        for found in re.finditer(rb"(?:^|&)(recipient|envelope)=([^&]{0,9000})", body)
    }
    for name in _MESSAGE_FIELDS:
        if start := re.search(rb"(?:^|&)%b=(?=[^&])" % name, body):
            _decode_over(body, start.end(), _FORM_PIECE, _unescape_form)
            return body, fields
    raise ValueError


def _unescape_form(piece: bytes) -> bytes:
    return unquote_to_bytes(bytes(piece).replace(b"+", b" "))


def _decode_over(
    body: bytearray, at: int, piece: re.Pattern[bytes], decode: Callable[[bytes], bytes]
) -> bytes:
    """Leaves in `body` only the value that starts at `at`. Gives the byte that ended it."""
    size = 0
    while found := piece.match(body, at):
        at, data = found.end(), decode(found[0])
        body[size : size + len(data)] = data
        size += len(data)
    ending = bytes(body[at : at + 1])
    del body[size:]
    return ending


def _from_multipart(body: bytearray, boundary: bytes) -> tuple[bytearray, dict[bytes, bytes]]:
    """As bytes, since a message's parts may each have a character set of their own."""
    fields: dict[bytes, bytearray] = {}
    headers, value, count = bytearray(), bytearray(), 0

    def end_field() -> None:
        nonlocal headers, value, count
        limit(count := count + 1, MAX_FIELDS, "fields in its form")
        if name := re.search(rb';\s*name="?(body-mime|email|recipient|envelope)[";\n]', headers):
            fields[bytes(name[1])] = value
        headers, value = bytearray(), bytearray()

    parser = MultipartParser(
        boundary,
        {
            "on_header_value": lambda data, start, end: headers.extend(data[start:end]),
            "on_header_end": lambda: headers.extend(b"\n"),
            "on_part_data": lambda data, start, end: value.extend(data[start:end]),
            "on_part_end": end_field,
        },
    )
    for at in range(0, len(body), _PIECE):
        parser.write(bytes(body[at : at + _PIECE]))
    body.clear()
    first, second = (fields.pop(name, bytearray()) for name in _MESSAGE_FIELDS)
    return first or second, {name: bytes(value) for name, value in fields.items()}
