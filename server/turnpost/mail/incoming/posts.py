"""Finding the raw message in what a mail service posts."""

import codecs
import re
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field, ValidationError
from python_multipart.multipart import FormParser, parse_options_header

from turnpost.mail.incoming.mime import MAX_HEADERS, Unreadable, limit

MAX_FIELDS = MAX_HEADERS
"""Mailgun adds a field for each header."""

_STARTS_A_MESSAGE = re.compile(rb"From |\w[\w.-]{0,200}:")
_ADDRESSES = re.compile(rb"[ -~]{1,900}")
_NO_MESSAGE = (
    "the post holds no raw mail message. For Mailgun, end the URL with `mime`; for Postmark, "
    "include the raw email content; for SendGrid, post the raw, full MIME message"
)


class _Postmark(BaseModel):
    raw: bytes = Field(alias="RawEmail")
    recipient: bytes | None = Field(None, alias="OriginalRecipient")


class _SendGridEnvelope(BaseModel):
    to: list[bytes]


def message_in(body: bytes, content_type: str) -> bytes:
    """The body itself, or the message that Mailgun, Postmark or SendGrid has wrapped in it."""
    # The body decides, since `curl --data-binary` labels a bare message as a form.
    if _STARTS_A_MESSAGE.match(_trimmed(body)):
        return body
    try:
        raw, recipient = _unwrap(body, content_type)
    except ValueError:
        raise Unreadable(_NO_MESSAGE) from None
    raw = _trimmed(raw)
    if not _STARTS_A_MESSAGE.match(raw):
        raise Unreadable(_NO_MESSAGE)
    # After a Bcc, only the envelope has the token.
    return b"X-Original-To: %b\r\n%b" % (recipient, raw) if _ADDRESSES.fullmatch(recipient) else raw


def _trimmed(raw: bytes) -> bytes:
    return raw.removeprefix(codecs.BOM_UTF8).lstrip()


def _unwrap(body: bytes, content_type: str) -> tuple[bytes, bytes]:
    """The message, and whom its envelope was addressed to."""
    if _trimmed(body).startswith(b"{"):
        post = _Postmark.model_validate_json(_trimmed(body))
        return post.raw, post.recipient or b""
    fields = _form(body, content_type)
    recipient = fields.get(b"recipient", b"")
    with suppress(ValidationError):
        envelope = _SendGridEnvelope.model_validate_json(fields.get(b"envelope", b""))
        recipient = b", ".join(envelope.to)
    return fields.get(b"body-mime") or fields.get(b"email", b""), recipient


def _form(body: bytes, content_type: str) -> dict[bytes, bytes]:
    """As bytes, since a message's parts may each have a character set of their own."""
    kind, options = parse_options_header(content_type)
    if kind.lower() != b"multipart/form-data":
        pairs = parse_qsl(body.decode("latin-1"), encoding="latin-1", max_num_fields=MAX_FIELDS)
        return {name.encode("latin-1"): value.encode("latin-1") for name, value in pairs}
    found: list[tuple[bytes, bytes]] = []

    def keep(name: bytes, value: bytes | None) -> None:
        found.append((name, value or b""))
        limit(len(found), MAX_FIELDS, "fields in its form")

    def keep_field(field: Any) -> None:
        keep(field.field_name, field.value)

    def keep_file(file: Any) -> None:
        keep(file.field_name, file.file_object.getvalue())

    parser = FormParser(
        "multipart/form-data",
        keep_field,
        keep_file,
        boundary=options.get(b"boundary"),
        config={"MAX_MEMORY_FILE_SIZE": len(body)},
    )
    parser.write(body)
    return dict(found)
