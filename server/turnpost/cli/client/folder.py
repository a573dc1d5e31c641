"""Putting a file that someone else named into the player's folder, at no cost to what is there."""

import hashlib
import os
import re
from itertools import count
from pathlib import Path

from turnpost.cli.client.terminal import STEERING, Failure, say

REPLACED = "replaced-by-turnpost"
MAX_NAME = 240
"""In bytes: file systems take 255, and a replaced file gains a number."""

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]|^\.|[. ]$')
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    """The name itself, unless some system would take it for a path, a device or a hidden file."""
    name = STEERING.sub("_", name)
    if len(name.encode()) >= MAX_NAME:
        ending = name[-16:]
        room = MAX_NAME - 1 - len(ending.encode())
        name = name.encode()[:room].decode(errors="ignore") + ending
    name = _FORBIDDEN.sub("_", name)
    return f"_{name}" if not name or _DEVICE.match(name) else name


def require_folder(folder: Path) -> None:
    """It is never made, since a mistyped one would be watched for ever."""
    if not folder.is_dir():
        raise Failure(f"there is no folder {folder}")


def digest_of(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def put(whole: Path, target: Path, digest: str) -> None:
    """Games load a save by its name, so the new file gets the name and the old one makes way."""
    if digest_of(target) == digest:
        return
    if target.is_dir():
        raise Failure(f"{target} is a folder, so the file of that name can't be put there")
    if os.path.lexists(target):
        shelf = target.parent / REPLACED
        shelf.mkdir(exist_ok=True)
        places = (shelf / f"{number}-{target.name}" for number in count(1))
        kept = target.rename(next(place for place in places if not os.path.lexists(place)))
        say(f"Another {target.name} was there, and is kept as {kept}", "yellow")
    whole.replace(target)
