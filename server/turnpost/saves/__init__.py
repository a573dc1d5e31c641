"""Readers of other programs' save files. Everything that the author of one needs is here."""

from turnpost.saves.cursor import Cursor, Unreadable
from turnpost.saves.reader import CutShort, HotSeat, Reading, Save, SaveReader
from turnpost.saves.registry import read, readers, title_of

__all__ = [
    "Cursor",
    "CutShort",
    "HotSeat",
    "Reading",
    "Save",
    "SaveReader",
    "Unreadable",
    "read",
    "readers",
    "title_of",
]
