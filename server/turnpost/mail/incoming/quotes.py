"""Telling what a person typed from the earlier mail that their program quoted.

A quote with `>` before each line may have typed lines around it. A quote without runs to the end,
from our marker or from the lines with which the program introduces it.
"""

import re
from collections.abc import Sequence

from turnpost.mail.letter import MARKER

MARKER_WORDS = re.compile(r"[\W_]{1,12}".join(re.findall(r"\w+", MARKER)), re.IGNORECASE)
"""The marker, however it was wrapped or decorated."""

QUOTE = ">"
"""Stands for a quoted line among typed ones."""

_LONGEST = 400
"""No line that a mail program writes to introduce a quote is longer."""

_QUOTED = re.compile(r"[\s\u200b\ufeff]*[>|]")
_RULE = re.compile(r"[-_=*—─\s]*|-{3,}[^-]+-{3,}")
_SEPARATOR = re.compile(
    r"[-_=—‐]{2,} ?(?:(?:original|forwarded|reply|ursprüngliche|weitergeleitete|oorspronkelijk"
    r"|ursprungligt|opprinnelig|oprindelig|alkuperäinen|исходное)[ -]?\w+|mensa[gj]em? (?:original"
    r"|reenviado)|message (?:d['’]origine|original|transféré)|messaggio (?:originale|inoltrato)"
    r"|original|原始邮件) ?[-_=—‐]{2,}|begin forwarded message:",
    re.IGNORECASE,
)

_FIELD = re.compile(r"\*?([^\W\d]+(?:[ -][^\W\d]+){0,2})\s?\*?[:：]")
_FROM = re.compile(r"from|von|de|da|van|från|fra|od|от|від|lähettäjä|kimden|发件人|寄件者|差出人")
_OTHER_FIELD = re.compile(
    r"sent|date|to|cc|reply-to|subject|importance|gesendet|datum|an|betreff|envoyé|à|objet"
    r"|enviado|enviado el|fecha|para|asunto|assunto|inviato|oggetto|verzonden|aan|onderwerp"
)

_ADDRESS = re.compile(r"\w@\w")
_TIME = re.compile(r"\d:\d\d")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\b\d\d?[./]\d\d?[./]\d\d\b")
_WROTE = re.compile(
    r"\b(?:wrote|writes|quoting|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti"
    r"|napisał|napsal|написал|пишет|yazdı)|写道|寫道|작성",
    re.IGNORECASE,
)
_OPENER = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|Den|På|W dniu) .*\d")


def typed_lines(lines: Sequence[str]) -> list[str]:
    lines = _above_marker(lines)
    typed: list[str] = []
    resume = 0
    for at, line in enumerate(lines):
        if at < resume:
            continue
        if is_quoted(line):
            typed.append(QUOTE)
        elif end := _end_of_header_block(lines, at):
            _drop_introduction(typed)
            following = _next_filled(lines, end)
            if not (is_quoted(following) and MARKER_WORDS.search(following)):
                break
            resume = end
        elif not _introduces_a_quote(lines, at, typed):
            typed.append(line)
        elif not _quote_is_prefixed(lines, at + 1):
            break
    return typed


def is_quoted(line: str) -> bool:
    return bool(_QUOTED.match(line))


def _above_marker(lines: Sequence[str]) -> list[str]:
    """Everything above an unquoted marker, and then a quoted one in its place."""
    text = "\r".join(QUOTE if is_quoted(line) else line for line in lines)
    found = MARKER_WORDS.search(text)
    if not found:
        return list(lines)
    *above, same_line = text[: found.start()].rstrip("=*_ \xa0\r").split("\r")
    return [*lines[: len(above)], same_line, QUOTE]


def _next_filled(lines: Sequence[str], start: int) -> str:
    return next((line for line in lines[start : start + 12] if line.strip()), "")


def _label(line: str) -> str:
    field = _FIELD.match(line.strip()[:_LONGEST])
    return field[1].lower() if field else ""


def _end_of_header_block(lines: Sequence[str], start: int) -> int | None:
    """Where the earlier mail's From, Sent, To and Subject end, if they start here."""
    first = _label(lines[start])
    known = _FROM.fullmatch(first)
    ruled_off = start > 0 and lines[start - 1].startswith("_" * 20)
    if not (known or (first and (ruled_off or _ADDRESS.search(lines[start])))):
        return None
    fields, end = [], start + 1
    for at, line in enumerate(lines[start + 1 : start + 12], start + 1):
        if is_quoted(line) or at > end + 1:  # One line between may be a gap, or a wrapped value.
            break
        if _label(line):
            fields.append(line)
            end = at + 1
    if known and any(_OTHER_FIELD.fullmatch(_label(line)) for line in fields):
        return end
    # In another language, the block is known by its shape.
    dated = any(_TIME.search(line) and _YEAR.search(line) for line in fields)
    return end if dated and len(fields) > 1 else None


def _drop_introduction(typed: list[str]) -> None:
    """Takes back the rule, and any fields, that stood above the From of a header block."""
    while typed and (_is_rule(typed[-1]) or _OTHER_FIELD.fullmatch(_label(typed[-1]))):
        typed.pop()


def _is_rule(line: str) -> bool:
    return len(line) <= _LONGEST and bool(_RULE.fullmatch(line.strip()))


def _introduces_a_quote(lines: Sequence[str], at: int, typed: list[str]) -> bool:
    """Whether a separator or an attribution ends here. Takes back its earlier lines if so."""
    line = lines[at].strip()
    if len(line) > _LONGEST:
        return False
    if _SEPARATOR.fullmatch(line):
        return True
    if not line.endswith((":", "：", "--")) or (_is_rule(line) and not _WROTE.search(line)):
        return False
    wrapped = _wrapped_above(line, typed)
    whole = " ".join([*typed[len(typed) - wrapped :], line])
    wrote, address, time, year = (bool(p.search(whole)) for p in (_WROTE, _ADDRESS, _TIME, _YEAR))
    if is_quoted(_next_filled(lines, at + 1)):
        found = wrote or address or (time and year)
    else:
        found = (wrote and (address or year or bool(_OPENER.match(whole)))) or (
            address and time and year
        )
    if found:
        del typed[len(typed) - wrapped :]
    return found


def _wrapped_above(last: str, typed: Sequence[str]) -> int:
    """How many lines above belong to an attribution. Each shows a sign that no order has."""
    if _OPENER.match(last):
        return 0
    for count, line in enumerate(reversed(typed[-2:])):
        if len(line) > _LONGEST or not line.strip():
            return count
        if _OPENER.match(line):
            return count + 1
        if not (_ADDRESS.search(line) or (_TIME.search(line) and _YEAR.search(line))):
            return count
    return len(typed[-2:])


def _quote_is_prefixed(lines: Sequence[str], start: int) -> bool:
    following = _next_filled(lines, start)
    # Some programs put an attribution under a separator, and that then decides.
    under_separator = _SEPARATOR.fullmatch(lines[start - 1].strip())
    return is_quoted(following) or bool(
        under_separator and _OPENER.match(following) and _WROTE.search(following)
    )
