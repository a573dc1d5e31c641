"""Sorting a message's parts into its body and its files."""

import mimetypes
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email import errors
from email.message import MIMEPart

from turnpost.engine import Refusal, decode
from turnpost.mail.incoming import mime
from turnpost.settings import MEGABYTE

MAX_TEXT = 2 * MEGABYTE

# What a mail program adds of its own accord: signatures, keys, cards and resource forks.
_NOT_FILES = {
    "application/applefile",
    "application/pgp-keys",
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
    "text/vcard",
    "text/x-vcard",
}
_SIGNATURE_NAMES = {"smime.p7s", "signature.asc"}
_SEALED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
_WINMAIL = {"application/ms-tnef", "application/vnd.ms-tnef"}
_BROKEN = (
    errors.CloseBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.StartBoundaryNotFoundDefect,
)
_INK = re.compile(rb"\S")
# Exchange turns the rest of a body that follows an attachment into a file of this name.
_REST_OF_BODY = re.compile(r"ATT\d{5}\.(?:txt|html?)")


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    inline_image: bool = False
    """A picture within the text, such as a logo or our own map quoted back."""
    is_text: bool = False
    """Its lines were read, as they may be orders."""


@dataclass
class Parts:
    body: list[MIMEPart] = field(default_factory=list)
    """In sequence, and in plain text where there is a choice."""
    other_body: list[MIMEPart] = field(default_factory=list)
    """The same again, as HTML."""
    files: list[File] = field(default_factory=list)
    attached_lines: list[str] = field(default_factory=list)
    room_for_text: int = MAX_TEXT
    has_winmail: bool = False


def sort_parts(message: MIMEPart) -> Parts:
    parts = Parts()
    parts.body = _visit(message, parts, related=False)
    return parts


def _visit(part: MIMEPart, parts: Parts, *, related: bool) -> list[MIMEPart]:
    """Notes the files under a part, and returns its share of the body."""
    kind = part.get_content_type()
    if kind in _SEALED:
        raise mime.Unreadable("the message is encrypted or sealed; it must be sent as plain mail")
    if any(isinstance(defect, _BROKEN) for defect in part.defects):
        raise mime.Unreadable("the message is cut short, or its MIME boundaries are broken")
    if kind.startswith("multipart/"):
        related = kind == "multipart/related"
        bodies = [_visit(child, parts, related=related) for child in part.iter_parts()]
        if kind == "multipart/alternative":
            return _choose(bodies, parts)
        return [piece for body in bodies for piece in body]
    name = mime.words(part.get_filename(""))
    if _is_body(part, name):
        return [part]
    if kind in _WINMAIL or name.lower() == "winmail.dat":
        parts.has_winmail = True
    # An enclosed message, with its files, is somebody's earlier mail.
    elif not (part.is_multipart() or kind in _NOT_FILES or name.lower() in _SIGNATURE_NAMES):
        _add_file(part, name, parts, related=related)
    return []


def _is_body(part: MIMEPart, name: str) -> bool:
    if part.get_content_type() not in {"text/plain", "text/html"}:
        return False
    if name:
        return bool(_REST_OF_BODY.fullmatch(name))
    return part.get_content_disposition() != "attachment"


def _choose(bodies: list[list[MIMEPart]], parts: Parts) -> list[MIMEPart]:
    filled = [body for body in bodies if any(_INK.search(mime.content(piece)) for piece in body)]
    filled.sort(key=lambda body: body[0].get_content_type() != "text/plain")
    if len(filled) > 1:
        parts.other_body += filled[1]
    return filled[0] if filled else []


def _add_file(part: MIMEPart, name: str, parts: Parts, *, related: bool) -> None:
    kind, data = part.get_content_type(), mime.content(part)
    disposition = part.get_content_disposition()
    shown = related or disposition == "inline" or (not disposition and "Content-ID" in part)
    name = name or "attachment" + (mimetypes.guess_extension(kind) or "")
    file = File(name, data, inline_image=kind.startswith("image/") and shown)
    is_text = kind == "text/plain" or name.lower().endswith(".txt")
    # Beyond the limit, or if it isn't text after all, it is some game's save.
    if is_text and len(data) <= parts.room_for_text:
        parts.room_for_text -= len(data)
        # Mail programs label a file without looking, so it is read as any other file of orders.
        with suppress(Refusal):
            text = mime.storable(decode(data))
            parts.attached_lines += text.removeprefix("\ufeff").splitlines()
            file = replace(file, is_text=True)
    parts.files.append(file)
