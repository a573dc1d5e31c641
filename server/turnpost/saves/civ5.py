"""Civilization V and Beyond Earth. Their header is a row of lists, with one item for each slot."""

import re
from typing import IO, ClassVar

from turnpost.saves.cursor import Cursor, Unreadable
from turnpost.saves.leaders import leader
from turnpost.saves.reader import HotSeat, Save, SaveReader

MAX_HEADER = 1 << 20
MAX_TURN = 10**6
SLOTS = 64
PLAYERS_SLOTS = 22
"""The rest are city-states, stations and barbarians."""
UNUSED = 4
END = b"\x00\x00\xff\xff"

_LIST = SLOTS.to_bytes(4, "little")
_LIST_OF_NUMBERS = 4 + 4 * SLOTS
# A turn or a length of 64 looks like the start of a list, so this one is found by its first item.
_CIVILIZATIONS = re.compile(_LIST + rb".\0\0\0CIVILIZATION_", re.DOTALL)


class Civ5(SaveReader):
    name = "civ5"
    title = "Civilization V"
    extension = ".Civ5Save"
    hot_seat = HotSeat(
        windows=["My Games/Sid Meier's Civilization 5/Saves/hotseat"],
        macos=["Sid Meier's Civilization 5/Saves/hotseat"],
        linux=["Aspyr/Sid Meier's Civilization 5/Saves/hotseat"],
        steam_id=8930,
    )
    start: ClassVar[bytes] = b"CIV5"

    def read(self, file: IO[bytes]) -> Save:
        header = Cursor.head(file, MAX_HEADER)
        header.expect(self.start)
        if Cursor.tail(file, len(END)).data != END:
            raise EOFError
        _format, _version, _build = header.number(), header.string(), header.string()
        turn = header.number()
        sides, slot = _sides_and_slot_to_move(header)
        if not sides or turn > MAX_TURN:
            raise Unreadable
        to_move = [list(sides).index(slot)] if slot in sides else []
        return Save(game=self.name, turn=turn, to_move=to_move, sides=list(sides.values()))


class BeyondEarth(Civ5):
    name = "civbe"
    title = "Civilization: Beyond Earth"
    extension = ".CivBESave"
    hot_seat = HotSeat(
        windows=["My Games/Sid Meier's Civilization Beyond Earth/Saves/hotseat"],
        macos=["Sid Meier's Civilization Beyond Earth/Saves/hotseat"],
        linux=["aspyr-media/Sid Meier's Civilization Beyond Earth/Saves/hotseat"],
        steam_id=65980,
    )
    start = b"CIVBE"


def _sides_and_slot_to_move(header: Cursor) -> tuple[dict[int, str], int]:
    """The slots' states come first, then three more lists, the civilizations and the leaders."""
    found = _CIVILIZATIONS.search(header.data, header.at + 4 * _LIST_OF_NUMBERS)
    if found is None:
        raise Unreadable
    header.at = found.start() - 4 * _LIST_OF_NUMBERS
    header.expect(_LIST)
    states = [header.number() for _ in range(PLAYERS_SLOTS)]
    header.at = found.start()
    _civilizations, leaders = _strings(header), _strings(header)
    _version, slot = header.number(), header.number()
    # An unused slot has a leader too, whom the game drew and never seated.
    used = [number for number, state in enumerate(states) if state != UNUSED]
    return {number: leader(leaders[number], number) for number in used}, slot


def _strings(header: Cursor) -> list[bytes]:
    header.expect(_LIST)
    return [header.string() for _ in range(SLOTS)]
