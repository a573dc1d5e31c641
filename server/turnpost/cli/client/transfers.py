"""Files to and from the server: in chunks, checked against their digests, with a progress bar."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import unquote

import httpx

from turnpost.cli.client import folder as folders
from turnpost.cli.client.game import Game, Receipt
from turnpost.cli.client.remote import Away, Remote, retrying
from turnpost.cli.client.terminal import Failure, progress_bar

CHUNK = 256 * 1024


@dataclass(frozen=True)
class Fetched:
    path: Path
    digest: str
    is_upload: bool
    """A player's file, where other saves are the server's own."""


def download(remote: Remote, route: str, folder: Path, name: str = "") -> Fetched:
    """Under `name`, or else the name that the server gives. Nothing appears until it is whole."""
    folders.require_folder(folder)
    part = folder / f".turnpost-{secrets.token_hex(8)}.part"

    def attempt() -> Fetched:
        # A proxy that compresses would drop the length, and may rewrite the digest.
        with remote.stream("GET", route, headers={"Accept-Encoding": "identity"}) as answer:
            target = folder / folders.safe_name(name or _name_in(answer))
            digest = _receive(answer, part, target.name)
        is_upload = not answer.headers.get("Content-Type", "").startswith("application/json")
        if is_upload and digest not in answer.headers.get("ETag", ""):
            raise Away(f"{target.name} doesn't match the server's digest, so it was thrown away")
        return Fetched(target, digest, is_upload)

    try:
        fetched = retrying(attempt)
        folders.put(part, fetched.path, fetched.digest)
    finally:
        part.unlink(missing_ok=True)
    return fetched


def upload(
    remote: Remote, game: Game, step: int, copy: IO[bytes], digest: str, query: Mapping[str, str]
) -> Receipt:
    """Every attempt sends the same bytes to the same step, which the server takes only once."""
    name, size = query["filename"], copy.seek(0, os.SEEK_END)

    def attempt() -> Receipt:
        copy.seek(0)
        with progress_bar(name, size) as advance:

            def chunks() -> Iterator[bytes]:
                while chunk := copy.read(CHUNK):
                    yield chunk
                    advance(len(chunk))

            route = f"{game.path}/steps/{step}/save"
            length = {"Content-Length": str(size)}
            return remote.ask_once(
                Receipt, "PUT", route, params=query, content=chunks(), headers=length
            )

    if (receipt := retrying(attempt)).digest != digest:
        raise Failure(f"{name} was changed on its way; take it back on the game's page")
    return receipt


def _receive(answer: httpx.Response, part: Path, name: str) -> str:
    digest, size = hashlib.sha256(), int(answer.headers.get("Content-Length", 0))
    with part.open("wb") as file, progress_bar(name, size or None) as advance:
        for chunk in answer.iter_bytes(CHUNK):
            file.write(chunk)
            digest.update(chunk)
            advance(len(chunk))
        file.flush()
        os.fsync(file.fileno())
    return digest.hexdigest()


def _name_in(answer: httpx.Response) -> str:
    header = answer.headers.get("Content-Disposition", "")
    if exact := re.search(r"filename\*=UTF-8''([^;\s]+)", header):
        return unquote(exact[1])
    simple = re.search(r'filename="([^"]+)"', header)
    return simple[1] if simple else "save"
