"""A backup as a file: lines of JSON, gzipped.

The first line is the `Contents`. Every other is one row, as a list of values, table after table.
Times are in RFC 3339, and bytes in base64. Later releases must go on reading this.
"""

import gzip
import json
import os
import tempfile
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Column, LargeBinary

from turnpost.settings import MEGABYTE, SetupError
from turnpost.store.columns import Time

FORMAT = 1

Progress = Callable[[str, int, int], None]
"""Is told what is being done, how much of it is done, and how much there is."""


@dataclass(frozen=True)
class Section:
    table: str
    columns: list[str]
    rows: int


@dataclass(frozen=True)
class Contents:
    turnpost_backup: int
    """The number of the format."""
    schema: str
    taken_at: datetime
    sections: list[Section]

    @property
    def rows(self) -> int:
        return sum(section.rows for section in self.sections)

    def count(self, table: str) -> int:
        return sum(section.rows for section in self.sections if section.table == table)


_CONTENTS = TypeAdapter(Contents)
_START = b'{"turnpost_backup":'
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, ValueError)


def write(path: Path, contents: Contents, rows: Iterable[Iterable[Any]]) -> None:
    """Only its owner can read the file, and it takes its name only once it is whole."""
    with _file_errors("write", path):
        handle, name = tempfile.mkstemp(".partial", ".turnpost-", path.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed:
                    packed.write(_CONTENTS.dump_json(contents) + b"\n")
                    for row in rows:
                        packed.write(json.dumps(list(row), default=_as_text).encode() + b"\n")
                file.flush()
                os.fsync(handle)
            Path(name).replace(path)
            _sync_folder(path.parent)
        finally:
            Path(name).unlink(missing_ok=True)


def is_backup(path: Path) -> bool:
    """By its first bytes alone."""
    with _file_errors("read", path):
        try:
            with gzip.open(path) as file:
                return file.read(len(_START)) == _START
        except _DAMAGE:
            return False


def check(path: Path, progress: Progress) -> Contents:
    """Read it to the end, where gzip keeps its checksum."""
    if not is_backup(path):
        raise SetupError(f"{path} isn't a Turnpost backup, or its start is damaged")
    with reading(path) as (contents, lines):
        found = 0
        for found, _ in enumerate(lines, 1):
            progress("Checking", found, contents.rows)
        if found != contents.rows:
            raise ValueError("rows are missing")
    return contents


@contextmanager
def reading(path: Path) -> Iterator[tuple[Contents, Iterator[bytes]]]:
    with _file_errors("read", path):
        try:
            with gzip.open(path) as file:
                yield _read_contents(file.readline(MEGABYTE)), file
        except _DAMAGE:
            raise SetupError(f"{path} is damaged or cut off; nothing was changed") from None


def read_row(line: bytes, columns: list[Column[Any]]) -> dict[str, Any]:
    pairs = zip(columns, json.loads(line), strict=True)
    return {column.name: _from_text(column, value) for column, value in pairs}


def _read_contents(line: bytes) -> Contents:
    if (number := json.loads(line)["turnpost_backup"]) != FORMAT:
        raise SetupError(f"the backup is from a newer Turnpost (format {number}); upgrade this one")
    return _CONTENTS.validate_json(line)


def _as_text(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()


def _from_text(column: Column[Any], value: Any) -> Any:
    if value is not None and isinstance(column.type, Time):
        return datetime.fromisoformat(value)
    if value is not None and isinstance(column.type, LargeBinary):
        return b64decode(value)
    return value


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextmanager
def _file_errors(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"can't {verb} {path}: {error.strerror}") from None
