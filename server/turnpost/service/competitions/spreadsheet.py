"""A competition's standings, for a spreadsheet."""

import csv
import io

from turnpost.service.competitions.showing import CompetitionInFull

_COLUMNS = ["place", "name", "points", "won", "drawn", "lost", "rating"]
_TIE_BREAKS = {
    "round_robin": ["among_tied", "sonneborn_berger"],
    "swiss": ["buchholz", "sonneborn_berger"],
}
_STARTS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def tie_breaks(format: str) -> list[str]:
    return _TIE_BREAKS.get(format, [])


def standings(competition: CompetitionInFull) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""
    columns = [*_COLUMNS, *tie_breaks(competition.format), "withdrawn", "player"]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for row in competition.standings:
        words = {"name": _as_text(row.name), "withdrawn": "yes" if row.withdrawn else ""}
        writer.writerow(dict(row) | words)
    return text.getvalue().encode("utf-8-sig")


def _as_text(name: str) -> str:
    """Where the separator is a semicolon, a spreadsheet starts a new cell after each one."""
    parts = name.split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(_STARTS_A_FORMULA) else part for part in parts
    )
