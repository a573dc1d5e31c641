"""Civilization VI. Its header and its last part are tables of tagged values, which may nest."""

import zlib
from typing import IO, Any

from turnpost.saves.cursor import Cursor, Unreadable
from turnpost.saves.leaders import leader
from turnpost.saves.reader import HotSeat, Save, SaveReader

Table = dict[str, Any]
"""By tag, in hexadecimal."""

MAX_HEADER = 2 << 20
MAX_LAST_PART = 1 << 20
MAX_DEPTH = 16
MAX_TURN = 10**6

TURN, LEADER, LEVEL, STATE, TO_MOVE = "9d2ce6bd", "5f5ecde8", "beab55ca", "95b942ce", "cb21b07a"
SLOTS = tuple(
    (zlib.crc32(b"PLAYER_%d" % number) ^ 0xFFFFFFFF).to_bytes(4, "little").hex()
    for number in range(64)
)
"""A tag is the CRC of a name, with its bits flipped."""
FULL_CIVILIZATION = b"CIVILIZATION_LEVEL_FULL_CIV"
CLOSED = 2
FIRST_NAME = b"\x0a\0\0\0CustomData"

_NOTHING, _TABLE, _LIST = 0, 10, 11
_HAS_ITEMS, _IS_WIDE = 0x01, 0x80
_GAME = "Sid Meier's Civilization VI"


class Civ6(SaveReader):
    name = "civ6"
    title = "Civilization VI"
    extension = ".Civ6Save"
    hot_seat = HotSeat(
        windows=[f"My Games/{_GAME}/Saves/Hotseat", f"My Games/{_GAME} (Epic)/Saves/Hotseat"],
        macos=[
            f"{_GAME}/{_GAME}/Saves/Hotseat",
            f"{_GAME} (Epic)/{_GAME} (Epic)/Saves/Hotseat",
        ],
        linux=[f"aspyr-media/{_GAME}/Saves/Hotseat"],
        steam_id=289070,
    )

    def read(self, file: IO[bytes]) -> Save:
        header = Cursor.head(file, MAX_HEADER)
        header.expect(b"CIV6")
        _require_whole(file)
        turn = _next_table(header).get(TURN)
        header.number()  # The version of the format.
        tables = _next_table(header)
        if tables.keys().isdisjoint(SLOTS):  # Later versions have a small table first.
            tables = _next_table(header)
        slots = [(n, tables[tag]) for n, tag in enumerate(SLOTS) if _is_played(tables.get(tag))]
        if not (slots and isinstance(turn, int) and turn <= MAX_TURN):
            raise Unreadable
        return Save(
            game=self.name,
            turn=turn,
            to_move=[place for place, (_, slot) in enumerate(slots) if slot.get(TO_MOVE)],
            sides=[leader(_text(slot.get(LEADER)), number) for number, slot in slots],
        )


def _require_whole(file: IO[bytes]) -> None:
    """The file states no length, but it ends with a count and that many tables with names."""
    tail = Cursor.tail(file, MAX_LAST_PART)
    tail.at = tail.data.rfind(FIRST_NAME) - 4
    if tail.at < 0:
        raise EOFError
    for _ in range(tail.number()):
        tail.string()
        _table(tail, 0)


def _is_played(slot: object) -> bool:
    if not isinstance(slot, dict):
        return False
    return _text(slot.get(LEVEL)) == FULL_CIVILIZATION and slot.get(STATE) != CLOSED


def _text(value: object) -> bytes:
    """What a longer text left in its place may follow the zero byte."""
    return value.partition(b"\0")[0] if isinstance(value, bytes) else b""


def _next_table(header: Cursor) -> Table:
    header.number()  # The version of the table.
    return _table(header, 0)


def _table(cursor: Cursor, depth: int) -> Table:
    return {cursor.take(4).hex(): _value(cursor, depth) for _ in range(cursor.number())}


def _value(cursor: Cursor, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise Unreadable
    if (kind := cursor.number()) == _NOTHING:
        return None
    flags, length = divmod(cursor.number(), 1 << 24)
    item_size = cursor.number()
    if kind == _TABLE:
        return _table(cursor, depth + 1)
    if kind == _LIST:
        return [_value(cursor, depth + 1) for _ in range(cursor.number())]
    if flags & _HAS_ITEMS:
        return cursor.take(length * item_size)
    return int.from_bytes(cursor.take(8 if flags & _IS_WIDE else 4), "little")
