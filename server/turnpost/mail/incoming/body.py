"""What the sender typed, line by line as they typed it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.message import MIMEPart

from turnpost.engine.order_parsing import tidy
from turnpost.mail.incoming import mime
from turnpost.mail.incoming.html import html_lines
from turnpost.mail.incoming.introductions import is_quoted
from turnpost.mail.incoming.parts import MAX_TEXT, Parts
from turnpost.mail.incoming.quotes import Line, Place, place_lines

MAX_TEXT_LINES = 50_000
MAX_TAGS = 30_000
MAX_WRAPS = 12

_QUOTE = ">"
"""Stands for a quoted line among typed ones."""
_NARROWEST_WRAP = 60
_LINE_END = re.compile(r"\r\n|[\r\n\u2028\u2029]")
_ADVERT = re.compile(
    r"(?:sent (?:from|with|via|using)|envoyé de mon|enviado desde mi|von meinem|get(?= outlook)) "
    r"[\w ]{0,20}(?:android|blackberry|galaxy|ipad|mail|outlook|phone)\b.{0,80}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Typed:
    pieces: Sequence[str]
    """One line, in several pieces where flowed text joins lines too short to need wrapping."""
    in_signature: bool = False

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()


def read_body(parts: Parts) -> tuple[list[Typed], list[Line]]:
    """The typed lines, and those that only the rules can tell from typed ones."""
    placed = place_lines(_lines(parts.body))
    lines = _typed(placed)
    if parts.other_body:
        with suppress(mime.Unreadable):
            html = place_lines(_lines(parts.other_body))
            # Some programs mark the end of a quote only in their HTML.
            if all(line.strip() in {"", _QUOTE} for line in lines):
                placed, lines = html, _typed(html)
            else:
                lines = list(_unwrapped(lines, _typed(html)))
    untyped = [
        line
        for line in placed
        if line.place not in (Place.TYPED, Place.QUOTED) and line.text.strip()
    ]
    typed, in_signature = [], False
    for line in lines:
        if line == _QUOTE:
            line, in_signature = "", False
        in_signature = in_signature or line == "-- "
        if _ADVERT.fullmatch(line.strip()):
            untyped.append(Line(line, Place.PROGRAM))
        else:
            typed.append(Typed(line.split("\n"), in_signature))
    return typed, untyped


def _typed(placed: Sequence[Line]) -> list[str]:
    kept = (line for line in placed if line.place in (Place.TYPED, Place.QUOTED))
    return [line.text if line.place is Place.TYPED else _QUOTE for line in kept]


def looks_wrapped(line: str, following: str) -> bool:
    """Whether the next line's first word might not have fitted on this one."""
    first = following.split(maxsplit=1)
    return bool(first and line.strip()) and len(line) + len(first[0]) >= _NARROWEST_WRAP


def _lines(body: Sequence[MIMEPart]) -> list[str]:
    mime.limit(sum(len(mime.content(part)) for part in body), MAX_TEXT, "bytes of text")
    lines: list[str] = []
    tags = 0
    for part in body:
        text = mime.text(part).removeprefix("\ufeff")
        if part.get_content_type() == "text/html":
            tags += text.count("<")
            mime.limit(tags, MAX_TAGS, "HTML tags")
            lines += html_lines(text)
        elif str(part.get_param("format")).lower() == "flowed":
            lines += _flowed(_LINE_END.split(text), str(part.get_param("delsp")).lower() == "yes")
        else:
            lines += _LINE_END.split(text)
        mime.limit(len(lines), MAX_TEXT_LINES, "lines of text")
    return lines


def _flowed(lines: Sequence[str], delete_space: bool) -> Iterator[str]:
    """RFC 3676. A line break stays inside a line where the space before it may be a stray one."""
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        line = line.removeprefix(" ")
        soft = line.endswith(" ") and "-- " not in (line, following) and line.strip()
        if soft and following and not (is_quoted(line) or is_quoted(following)):
            pieces.append(line[:-1] if delete_space else line)
            pieces.append("" if looks_wrapped(line, following) else "\n")
        else:
            yield "".join([*pieces, line])
            pieces = []


def _unwrapped(plain: Sequence[str], html: Sequence[str]) -> Iterator[str]:
    """Plain lines, joined wherever the HTML shows that the mail program broke them."""
    whole = {_gist(tidy(line)): line for line in html}
    gists = [_gist(line) for line in plain]
    goes_on = [*map(looks_wrapped, plain, plain[1:]), False]
    at = 0
    while at < len(plain):
        end, gist = at + 1, _gist(tidy(plain[at]))
        while gist not in whole and goes_on[end - 1] and end - at < MAX_WRAPS:
            gist += gists[end]
            end += 1
        # Stars are how plain text shows bold.
        if gist and gist in whole and (end > at + 1 or "*" in plain[at][1:]):
            yield whole[gist]
            at = end
        else:
            yield plain[at]
            at += 1


def _gist(line: str) -> str:
    return "".join(f"{word} " for word in re.findall(r"[\w%#]+", line.replace("*", "")))
