"""Text under headings in square brackets, which Domination and Conquest files both are."""

import re
from pathlib import PureWindowsPath

from turnpost.engine import Problem, Refusal

MAX_LINES = 100_000

Lines = list[tuple[int, str]]
"""Lines that say something, each with its number."""
Sections = dict[str, Lines]

# A spreadsheet pads every line with commas.
_PADDING = " \t\xa0,\ufeff\x1a"
_HEADING = re.compile(r"\[([^\[\]]{1,40})\]\s*(?:;.*)?")


def split_sections(text: str) -> Sections:
    """By their headings in lower case. What comes before any heading is under ""."""
    if text.count("\n") > MAX_LINES:
        raise Refusal(Problem("map_too_large", f"a map file may have at most {MAX_LINES} lines"))
    sections: Sections = {"": []}
    current = sections[""]
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.rstrip(_PADDING).strip()
        if heading := _HEADING.fullmatch(line):
            current = sections.setdefault(heading[1].strip().lower(), [])
        elif line and not line.startswith((";", "//")):
            current.append((number, line))
    return sections


def require(sections: Sections, format: str, *headings: str) -> None:
    missing = [
        Problem("missing_section", f"a {format} map needs a [{heading}] section")
        for heading in headings
        if heading.lower() not in sections
    ]
    if missing:
        raise Refusal(*missing)


def title_of(picture: str) -> str:
    """Few files name their map, but most name its picture."""
    return PureWindowsPath(picture.strip()).stem.removesuffix("_pic").replace("_", " ")[:100]
