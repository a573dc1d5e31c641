"""Reading a list of members, as a spreadsheet saves it or as its cells are pasted."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from pydantic import ValidationError

from turnpost.engine import Model, Name, Problem, Refusal, fold
from turnpost.engine.text import decode, shorten
from turnpost.engine.validation import cause_of
from turnpost.service.common.schemas import Email
from turnpost.service.members import columns
from turnpost.service.members.columns import ADDRESS, Columns, Row
from turnpost.service.members.time_zones import WrittenZone

MAX_ROWS = 5000
MAX_COLUMNS = 200
MAX_CELL = 500
"""Only so much of a cell is looked at, which is more than an address or a name may have."""

_TOP = 50
"""The rows in which the separator and the header are looked for."""
_SEPARATORS = "\t;,|"
_WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Entry(Model):
    email: Email
    name: Name | None
    time_zone: WrittenZone | None


def text_of(data: bytes) -> str:
    if data.startswith(_WORKBOOKS):
        raise Refusal(Problem("not_text", "this is a workbook; save it as CSV, or paste its cells"))
    return decode(data)


def read(data: bytes) -> list[Entry]:
    """Each address once. Raises with every row that is wrong."""
    text = text_of(data)
    text = re.sub(r"\Asep=.", "", text)  # Some programs add this line for Excel.
    separator = max(_SEPARATORS, key=lambda one: _fit(text, one))
    rows = list(islice(_rows(text, separator), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        rows[-1].refuse(f"a list may have at most {MAX_ROWS:,} rows; import it in parts")
    header, rows = _below_header(rows)
    layout = columns.by_header(header, rows) if header else columns.by_content(rows)
    found: dict[str, tuple[int, Entry]] = {}
    problems: list[Problem] = []
    for row in rows:
        try:
            entry = _entry(row, layout, header)
            line, earlier = found.get(entry.email.lower(), (row.line, entry))
            found[entry.email.lower()] = line, _merged(earlier, entry, line, row)
        except Refusal as refusal:
            problems += refusal.problems
    if problems:
        raise Refusal(*problems)
    return [entry for _, entry in found.values()]


def _fit(text: str, separator: str) -> tuple[int, int]:
    """The right separator sets the most addresses apart, and then the most headings."""
    addresses = headings = 0
    try:
        for row in islice(_rows(text, separator), _TOP):
            addresses += any(map(ADDRESS.fullmatch, row.cells))
            headings = max(headings, len(columns.headings(row)))
    except Refusal:
        addresses += 1  # The row is a member's, unless another separator does better.
    return addresses, headings


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Those that aren't empty."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield _tidied(Row(line, cells), separator)
            line = reader.line_num + 1
    except csv.Error:
        Row(line, []).refuse("a cell is far too long; is a quotation mark left open?")


def _tidied(row: Row, separator: str) -> Row:
    if len(row.cells) > MAX_COLUMNS:
        row.refuse(f"a list may have at most {MAX_COLUMNS} columns")
    for cell in row.cells:
        # Those rows would be lost without a word if the cell's column is one that isn't read.
        swallowed = cell.partition("\n")[2].replace("\n", separator).split(separator)
        if any(ADDRESS.fullmatch(part[:MAX_CELL].strip()) for part in swallowed):
            row.refuse("a cell runs on over other members' lines; is a quotation mark left open?")
    return Row(row.line, [_tidy(cell) for cell in row.cells])


def _tidy(cell: str) -> str:
    words = unicodedata.normalize("NFC", cell[:MAX_CELL]).split()
    return " ".join(words).strip("\ufeff\u200b\u200e\u200f\u202a\u202c ")


def _below_header(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows that have to be members."""
    filled = (n for n, row in enumerate(rows) if any(map(ADDRESS.fullmatch, row.cells)))
    if (start := next(filled, None)) is None:
        unread = next((row.line for row in rows[:_TOP] if not columns.headings(row)), None)
        message = "there is no mail address here, such as ann@club.example"
        raise Refusal(Problem("no_addresses", message, line=unread))
    above = rows[: min(start, _TOP)]
    header = max(reversed(above), key=lambda row: len(columns.headings(row)), default=None)
    if header and columns.headings(header):
        return header, [row for row in rows if row.line > header.line and row.cells != header.cells]
    # Only an empty row tells a title from a member whose address is missing.
    is_apart = start > 0 and rows[start].line > rows[start - 1].line + 1
    if is_apart and all(len(row.cells) == 1 for row in rows[:start]):
        return None, rows[start:]
    return None, rows


def _entry(row: Row, layout: Columns, header: Row | None) -> Entry:
    if header and len(row.cells) > max(len(header.cells), layout.address + 1):
        row.refuse("this row has more cells than the header; quote a name that has a comma")
    address, parts = row[layout.address], [row[column] for column in layout.name]
    if len(parts) == 2 and f"{parts[0]} " in f"{parts[1]} ":
        del parts[0]
    name = " ".join(filter(None, parts))
    if written := ADDRESS.fullmatch(address):
        address = written["within"] or written["bare"]
        name = name or (written["name"] or "").strip("\"' ")
    if not address:
        row.refuse("this row has no address")
    if "." not in address.partition("@")[2]:
        row.refuse(f"{shorten(address)!r} isn't a mail address, such as ann@club.example")
    typed = {"email": address, "name": name or None, "time_zone": row[layout.zone] or None}
    try:
        return Entry.model_validate(typed)
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0])
        what = "the name" if field == "name" else repr(shorten(typed[field] or ""))
        row.refuse(f"{what} {cause_of(fault)}")


def _merged(earlier: Entry, entry: Entry, line: int, row: Row) -> Entry:
    """A row may be there twice. But two people who share a mailbox can't both have it."""
    for what, one, other in (
        ("name", earlier.name, entry.name),
        ("time zone", earlier.time_zone, entry.time_zone),
    ):
        if one and other and fold(one) != fold(other):
            row.refuse(f"{entry.email} is on line {line} too, with another {what}")
    return entry.model_copy(update=earlier.model_dump(exclude_none=True))
