"""Which server to ask, and with which token. A kept token goes only to the server that gave it."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx
import platformdirs
from pydantic import BaseModel, ValidationError

from turnpost.cli.client.terminal import Failure


class Logins(BaseModel):
    latest: str | None = None
    tokens: dict[str, str] = {}
    """By the server's address."""


def location() -> Path:
    return platformdirs.user_config_path("turnpost") / "logins.json"


def load() -> Logins:
    try:
        return Logins.model_validate_json(location().read_bytes())
    except FileNotFoundError:
        return Logins()
    except ValidationError:
        raise Failure(f"{location()} is damaged; delete it, and log in again") from None


def store(logins: Logins) -> None:
    write_private(location(), logins.model_dump_json(indent=2))


def write_private(path: Path, text: str) -> None:
    """All at once, and never readable by another user, even for a moment."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(text.encode())
    Path(file.name).replace(path)


def server_address(typed: str) -> str:
    """The scheme, host and port of any link to a server. A bare host elsewhere means HTTPS."""
    typed = typed.strip()
    scheme = "http" if typed.partition(":")[0] in {"localhost", "127.0.0.1"} else "https"
    wrong = Failure(f"{typed!r} is not a server's address, such as https://turns.club.example")
    try:
        url = httpx.URL(typed if "://" in typed else f"{scheme}://{typed}")
    except httpx.InvalidURL:
        raise wrong from None
    if (
        url.scheme not in {"http", "https"}
        or not url.host
        or url.userinfo
        or (url.port or 0) > 65535
    ):
        raise wrong
    return f"{url.scheme}://{url.netloc.decode()}"


def chosen_server() -> str:
    if url := os.environ.get("TURNPOST_URL") or load().latest:
        return server_address(url)
    raise Failure("no server is chosen: run `turnpost login SERVER`, or set TURNPOST_URL")


def token_for(server: str) -> str:
    if token := os.environ.get("TURNPOST_TOKEN", "").strip():
        if not os.environ.get("TURNPOST_URL"):
            raise Failure("TURNPOST_TOKEN is set, so set TURNPOST_URL to the server that it is for")
        if not (token.isascii() and token.isprintable()):
            raise Failure("TURNPOST_TOKEN holds characters that no token has")
        return token
    if kept := load().tokens.get(server):
        return kept
    raise Failure(f"you aren't logged in there: run `turnpost login {server}`")
