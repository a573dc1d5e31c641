"""Telling which columns of a list of members hold the address, the name and the time zone."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from turnpost.engine import Problem, Refusal, fold
from turnpost.service.members import time_zones

ADDRESS = re.compile(
    r"(?P<name>[^<>@;|]*|[^@]+@[^\s@]+ )<(?:mailto:)?(?P<within>[^<>@]+@[^<>]+)>[,;]?"
    r"|(?:mailto:)?(?P<bare>[^\s<>@,;|]+@[^\s<>@,;|]+)[,;]?",
    re.IGNORECASE,
)

# Headings, with only their letters left. A row that has one of these is the header.
_HEADINGS = {
    "address": "(e?mail|address?e?|adress?e?|id|value|courriel|correo|electronico|epost)+s?",
    "name": "(full|display|real)?names?|nom|nombre|nome|naam|namn",
    "first": "(first|given|fore|vor)name|first|prenom|voornaam",
    "last": "(last|family|sur|nach)name|last|apellidos?|achternaam",
    "alias": "nick(name)?|handle|alias|username|(player|member)s?|spieler|mitglied",
    "zone": "(time)?zone|tz|(utc)?offset|zeitzone|fuseau(horaire)?|zonahoraria",
}
_WHOSE = re.compile("^(your|(player|member|contact)s?|primary|preferred)")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    """Up to the last that is filled."""

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def refuse(self, message: str) -> NoReturn:
        raise Refusal(Problem("bad_row", message, line=self.line))


@dataclass(frozen=True)
class Columns:
    address: int
    name: list[int]
    """A first name and a last name may each have one."""
    zone: int | None


def headings(row: Row) -> dict[str, list[int]]:
    """The columns that it names, by what they hold."""
    found: dict[str, list[int]] = {}
    for column, cell in enumerate(row.cells):
        letters = "".join(filter(str.isalpha, fold(cell[:100].partition("(")[0])))
        for kind, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, letters) or re.fullmatch(pattern, _WHOSE.sub("", letters)):
                found.setdefault(kind, []).append(column)
                break
    return found


def by_header(header: Row, rows: Sequence[Row]) -> Columns:
    named, with_addresses = headings(header), _with_addresses(rows)
    addresses = [one for one in with_addresses if one in named.get("address", ())] or with_addresses
    if len(addresses) > 1:
        header.refuse("several columns hold addresses; call just one of them Email")
    first = {kind: columns[0] for kind, columns in named.items()}
    # Beside a first name, a plain "Name" is the last name or the whole.
    choices = ("first", "last"), ("first", "name"), ("name",), ("alias",), ("first",), ("last",)
    kinds = next((kinds for kinds in choices if first.keys() >= {*kinds}), ())
    name = [first[kind] for kind in kinds if first[kind] != addresses[0]]
    return Columns(addresses[0], name, first.get("zone"))


def by_content(rows: Sequence[Row]) -> Columns:
    """For a list with no header. Columns of mere numbers are passed over."""
    address, *more = _with_addresses(rows)
    worded: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if column != address and any(map(str.isalpha, cell)):
                worded.setdefault(column, []).append(cell)
    zones = [column for column, cells in worded.items() if _are_zones(cells)]
    names = [column for column in worded if column not in zones]
    if more or len(names) > 1 or len(zones) > 1:
        rows[0].refuse(
            "it isn't clear what each column holds; give each member a line, "
            "below a header such as Name, Email, Time zone"
        )
    return Columns(address, names, zones[0] if zones else None)


def _with_addresses(rows: Sequence[Row]) -> list[int]:
    return sorted(
        {n for row in rows for n, cell in enumerate(row.cells) if ADDRESS.fullmatch(cell)}
    )


def _are_zones(cells: list[str]) -> bool:
    """A city alone doesn't show it, since Sofia and Sydney are people too."""
    for cell in set(cells):
        with suppress(ValueError):
            if fold(time_zones.read(cell)).rpartition("/")[2] != fold(cell) or cell == "UTC":
                return True
    return False
