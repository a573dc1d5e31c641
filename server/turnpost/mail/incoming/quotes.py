"""Telling what a person typed from the earlier mail that their program quoted.

A quote with `>` before each line may have typed lines around it. A quote without runs to the end,
from our marker or from the lines with which the program introduces it. People type within both, so
their lines are kept, each with its place. They are never played, but they can refuse a list.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from turnpost.mail.incoming.introductions import introduction_at, is_quoted, next_filled
from turnpost.mail.letter import END_MARKER, MARKER


def _however_wrapped(marker: str) -> re.Pattern[str]:
    words = r"[\W_]{1,12}".join(re.findall(r"\w+", marker))
    return re.compile(rf"(?:===[\s>]{{1,6}})?{words}(?:[\s>]{{1,6}}===)?", re.IGNORECASE)


MARKER_WORDS = _however_wrapped(MARKER)
_END_WORDS = _however_wrapped(END_MARKER)

_NARROWEST_QUOTE = 30
_DECORATION = "=*_ \xa0"
_UNWRAPPED = re.compile(f"://|@|{MARKER}|{END_MARKER}")
"""Lines that say nothing of how wide a quote was wrapped."""
_PREFIX = re.compile(r"[\s\u200b\ufeff>]*")


class Place(Enum):
    TYPED = auto()
    QUOTED = auto()
    """Plainly not typed."""
    PROGRAM = auto()
    """Among lines that the mail program wrote."""
    OURS = auto()
    """Among lines that we sent."""
    OURS_PREFIXED = auto()
    """The same, behind a `>` that has been taken off."""
    EARLIER = auto()
    """In somebody's earlier words, whose end is known."""
    UNCLOSED = auto()
    """In an earlier mail, or typed below it. Nothing shows where it ends."""
    UNSURE = auto()
    """Likely typed: below our mail, or below what only resembles the start of a quote."""


@dataclass
class Line:
    text: str
    place: Place


def place_lines(texts: Sequence[str]) -> list[Line]:
    texts = _apart(_apart(texts, MARKER_WORDS, MARKER), _END_WORDS, END_MARKER)
    # Only the last end counts, since another player's message can hold the same words.
    last_end = max((at for at, text in enumerate(texts) if text == END_MARKER), default=-1)
    lines: list[Line] = []
    region, start = Place.TYPED, 0
    while (at := len(lines)) < len(texts):
        text = texts[at]
        if text == MARKER:
            lines.append(Line(text, Place.QUOTED))
            region, start = Place.OURS, at
        elif text == END_MARKER:
            _move(lines[start:], Place.UNCLOSED, Place.OURS)
            lines.append(Line(text, Place.QUOTED))
            region, start = Place.UNSURE if at == last_end else Place.OURS, at
        elif is_quoted(text):
            lines.append(Line(text, Place.QUOTED))
        elif found := introduction_at(texts, at, start):
            _move(lines[start : found.start], Place.UNCLOSED, Place.EARLIER)
            following = next_filled(texts, found.end)
            prefixed = found.prefixed or (is_quoted(following) and MARKER_WORDS.search(following))
            place = Place.PROGRAM if found.certain or prefixed else Place.UNSURE
            lines[found.start :] = [Line(one, place) for one in texts[found.start : found.end]]
            if not prefixed:
                region = Place.UNCLOSED if found.certain else Place.UNSURE
            start = found.end
        else:
            lines.append(Line(text, region))
    _find_wrapped_ends(lines)
    _find_typing_in_the_quote(lines)
    return lines


def _apart(texts: Sequence[str], words: re.Pattern[str], marker: str) -> list[str]:
    """With each marker whole on one line, and alone there unless it is quoted."""
    first, *others = words.split("\r".join(texts))
    lines = first.split("\r")
    for piece in others:
        before, after = lines.pop(), piece.lstrip(_DECORATION).split("\r")
        if not is_quoted(before):
            lines += [before.rstrip(_DECORATION), marker, *after]
        elif after[0] or len(after) == 1:
            # What follows it is quoted too. The prefix is cut short, to keep the time linear.
            prefix = before.removesuffix(before.lstrip(" >|"))[:20] or "> "
            lines += [before + marker, prefix + after[0], *after[1:]]
        else:
            lines += [before + marker, *after[1:]]
    return lines


def _move(lines: Sequence[Line], old: Place, new: Place) -> None:
    for line in lines:
        if line.place is old:
            line.place = new


def _find_wrapped_ends(lines: Sequence[Line]) -> None:
    """A program that wraps a quoted line may leave the rest of it without the `>` or `|`."""
    sent = (line.text for line in lines if line.place in (Place.QUOTED, Place.OURS))
    texts = [text for text in sent if " " in text.strip(" >|") and not _UNWRAPPED.search(text)]
    # A line was wrapped only if the next word would have made it the longest.
    widths = {
        prefixed: max(
            (len(text.rstrip()) for text in texts if _is_prefixed(text) == prefixed), default=0
        )
        for prefixed in (False, True)
    }
    for at, line in enumerate(lines):
        if line.place is not Place.QUOTED or not is_quoted(line.text):
            continue
        if _unprefixed(line.text) in (MARKER, END_MARKER):
            continue
        barred = _unprefixed(line.text).startswith("|")
        prefixed, end = _is_prefixed(line.text), at + 1
        width = max(widths[prefixed], _NARROWEST_QUOTE)
        while end < len(lines) and _runs_on(lines[end - 1].text, lines[end], width):
            end += 1
        gap_end = end
        while prefixed and barred and gap_end < len(lines) and _fills_a_gap(lines[gap_end]):
            gap_end += 1
        if prefixed and not (gap_end < len(lines) and _is_prefixed(lines[gap_end].text)):
            continue  # The quote ends here, so what follows was typed.
        for rest in lines[at + 1 : end]:
            rest.place = Place.EARLIER if barred else Place.OURS
        # Another player may have written the line so that its end doesn't look wrapped.
        _move(lines[end:gap_end], Place.TYPED, Place.UNSURE)


def _fills_a_gap(line: Line) -> bool:
    return line.place is not Place.QUOTED and bool(line.text.strip())


def _runs_on(above: str, line: Line, width: int) -> bool:
    words = line.text.split(maxsplit=1)
    return bool(words) and line.place is not Place.QUOTED and len(above) + len(words[0]) >= width


def _find_typing_in_the_quote(lines: Sequence[Line]) -> None:
    """An editor takes what is typed within a quote, or at its very end, into the quote."""
    quoted = [line for line in lines if _depth(line) == 1]
    texts = [_unprefixed(line.text) for line in quoted]
    if END_MARKER not in texts:
        return
    end = len(texts) - 1 - texts[::-1].index(END_MARKER)
    start = texts.index(MARKER) if MARKER in texts[:end] else end
    for at in range(start + 1, end):
        quoted[at].text, quoted[at].place = texts[at], Place.OURS_PREFIXED
    for at in range(end + 1, len(texts)):
        if introduction_at(texts, at, at) or MARKER in texts[at]:
            break
        quoted[at].text, quoted[at].place = texts[at], Place.UNSURE


def _depth(line: Line) -> int:
    return line.text.removesuffix(_unprefixed(line.text)).count(">")


def _is_prefixed(text: str) -> bool:
    return ">" in text.removesuffix(_unprefixed(text))


def _unprefixed(text: str) -> str:
    return _PREFIX.sub("", text, count=1)
