"""An outgoing message, and the bytes that stand for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime

from turnpost.mail import headers

MARKER = "=== Turnpost: write your reply above this line ==="
"""Opens every body, so that the quoted part of a reply can be told from what was typed."""
END_MARKER = "=== Turnpost: end of this mail ==="
"""Closes every body, since some programs don't show where their quote ends."""

# Headers are set raw and never refolded: the library would decode an encoded-word in a user's
# text, and would encode a long link or id, which mail programs then can't read.
_WIRE = policy.SMTPUTF8.clone(refold_source="none")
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
    message = EmailMessage()
    for name, value in _headers(letter, sender).items():
        message.set_raw(name, value)
    message.set_content(f"{MARKER}\n\n{letter.text}\n{END_MARKER}\n", cte="quoted-printable")
    message.make_alternative(_BOUNDARY.format("alternative"))
    message.attach(_page(letter))
    if letter.attachments:
        message.make_mixed(_BOUNDARY.format("mixed"))
    for attachment in letter.attachments:
        message.attach(_file(attachment))
    return message.as_bytes(policy=_WIRE)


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


def _page(letter: Letter) -> EmailMessage:
    page = EmailMessage()
    page.set_content(
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"></head><body>\n'
        f"{_SMALL.format(MARKER)}\n{letter.html}\n{_SMALL.format(END_MARKER)}\n</body></html>",
        subtype="html",
        cte="quoted-printable",
    )
    if letter.picture is not None:
        page.make_related(_BOUNDARY.format("related"))
        page.add_related(
            letter.picture, "image", "png", cid="<map>", disposition="inline", filename="map.png"
        )
        page.set_param("type", "text/html")
    return page


def _file(attachment: Attachment) -> EmailMessage:
    plain = _PLAIN_TYPE.fullmatch(attachment.content_type)
    content_type = attachment.content_type if plain else "application/octet-stream"
    part = EmailMessage()
    # Always base64, since text would have its line ends changed on the way.
    part.set_content(attachment.data, *content_type.split("/"), cte="base64")
    part.set_raw("Content-Disposition", headers.disposition(attachment.name))
    return part
