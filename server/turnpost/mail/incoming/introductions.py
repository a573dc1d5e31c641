"""The lines with which a mail program introduces a quote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Introduction:
    start: int
    end: int
    certain: bool
    """It has more to it than a person would type by chance."""
    prefixed: bool = False
    """Its quote has `>` before each line."""


def introduction_at(lines: Sequence[str], at: int, earliest: int) -> Introduction | None:
    """One that shows itself on this line. It may start above, as far up as `earliest`."""
    return _header_block(lines, at, earliest) or _attribution(lines, at, earliest)


def is_quoted(line: str) -> bool:
    return bool(_QUOTED.match(line))


def next_filled(lines: Sequence[str], start: int) -> str:
    return next((line for line in lines[start : start + 12] if line.strip()), "")


def _label(line: str) -> str:
    field = _FIELD.match(line.strip()[:_LONGEST])
    return field[1].lower() if field else ""


def _header_block(lines: Sequence[str], start: int, earliest: int) -> Introduction | None:
    """The earlier mail's From, Sent, To and Subject, with any rule above them."""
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
    # In another language, the block is known by its shape.
    dated = len(fields) > 1 and any(_TIME.search(line) and _YEAR.search(line) for line in fields)
    if not (dated or (known and any(map(_is_field, fields)))):
        return None
    while start > earliest and (_is_rule(lines[start - 1]) or _is_field(lines[start - 1])):
        start -= 1
    return Introduction(start, end, dated or sum(map(_is_field, lines[start:end])) > 1)


def _is_field(line: str) -> bool:
    return bool(_OTHER_FIELD.fullmatch(_label(line)))


def _is_rule(line: str) -> bool:
    return len(line) <= _LONGEST and bool(_RULE.fullmatch(line.strip()))


def _attribution(lines: Sequence[str], at: int, earliest: int) -> Introduction | None:
    """A separator, or the likes of "On Friday, Ann wrote:", that ends on this line."""
    line = lines[at].strip()
    if len(line) > _LONGEST:
        return None
    if _SEPARATOR.fullmatch(line):
        return Introduction(at, at + 1, True, _quote_is_prefixed(lines, at + 1))
    if not line.endswith((":", "：", "--")) or (_is_rule(line) and not _WROTE.search(line)):
        return None
    start = at - _wrapped_above(line, lines[max(at - 2, earliest) : at])
    whole = " ".join([*lines[start:at], line])
    wrote, address, time, year = (bool(p.search(whole)) for p in (_WROTE, _ADDRESS, _TIME, _YEAR))
    if is_quoted(next_filled(lines, at + 1)):
        found = wrote or address or (time and year)
    else:
        found = (wrote and (address or year or bool(_OPENER.match(whole)))) or (
            address and time and year
        )
    if not found:
        return None
    return Introduction(start, at + 1, address or time, _quote_is_prefixed(lines, at + 1))


def _wrapped_above(last: str, above: Sequence[str]) -> int:
    """How many lines above belong to an attribution. Each shows a sign that no order has."""
    if _OPENER.match(last):
        return 0
    for count, line in enumerate(reversed(above)):
        if len(line) > _LONGEST or not line.strip() or is_quoted(line):
            return count
        if _OPENER.match(line):
            return count + 1
        if not (_ADDRESS.search(line) or (_TIME.search(line) and _YEAR.search(line))):
            return count
    return len(above)


def _quote_is_prefixed(lines: Sequence[str], start: int) -> bool:
    following = next_filled(lines, start)
    # Some programs put an attribution under a separator, and that then decides.
    under_separator = _SEPARATOR.fullmatch(lines[start - 1].strip())
    return is_quoted(following) or bool(
        under_separator and _OPENER.match(following) and _WROTE.search(following)
    )
