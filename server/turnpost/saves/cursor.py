"""Stepping through bytes, with every length checked against what is there."""

import os
from typing import IO, Self

MAX_STEPS = 250_000


class Unreadable(Exception):
    """The file isn't laid out as this reader expects."""


class Cursor:
    """Holds one end of a file, and takes only so many steps, which bounds memory and time."""

    def __init__(self, data: bytes, *, reaches_the_end: bool) -> None:
        self.data, self.at = data, 0
        self._reaches_the_end, self._steps = reaches_the_end, 0

    @classmethod
    def head(cls, file: IO[bytes], size: int) -> Self:
        file.seek(0)
        return cls(file.read(size), reaches_the_end=not file.read(1))

    @classmethod
    def tail(cls, file: IO[bytes], size: int) -> Self:
        file.seek(max(0, file.seek(0, os.SEEK_END) - size))
        return cls(file.read(size), reaches_the_end=True)

    def take(self, size: int) -> bytes:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise Unreadable
        if self.at + size > len(self.data):
            raise EOFError if self._reaches_the_end else Unreadable
        self.at += size
        return self.data[self.at - size : self.at]

    def number(self) -> int:
        """Four bytes, little-endian, with no sign."""
        return int.from_bytes(self.take(4), "little")

    def string(self) -> bytes:
        """A number, and that many bytes."""
        return self.take(self.number())

    def expect(self, start: bytes) -> None:
        if not self.data.startswith(start, self.at):
            raise Unreadable
        self.at += len(start)
