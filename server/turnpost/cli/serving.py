"""`turnpost serve` and `turnpost worker`."""

import asyncio
import os
import signal
import socket
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Annotated

import typer
import uvicorn

from turnpost import tuning
from turnpost.app import NO_WORKER
from turnpost.cli.http import BoundedHttp
from turnpost.cli.running import with_server
from turnpost.service.admin import metrics, restore
from turnpost.service.common import Server, outages
from turnpost.service.players import first_admin
from turnpost.settings import SetupError
from turnpost.store import listening, space
from turnpost.worker import loops, work

_FIRST_GAME = """
To create the first game, open this link, which signs you in as the admin, once:
  {link}
or use the API, described at {url}/docs:
  curl {url}/api/v1/games -H "Authorization: Bearer {token}" --json '{{
    "name": "First game", "rules": "conquest",
    "seats": [{{"name": "Me", "email": "me@club.example"}}, {{"name": "Bot", "bot": true}}]}}'
`turnpost admin link` and `turnpost admin token` give you new ones."""


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes.")] = 1,
    worker: Annotated[bool, typer.Option(help="Also resolve deadlines and send mail.")] = True,
) -> None:
    """Migrate the database, then run the API, the pages and the background worker."""
    _require_free(host, port)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    name = f"[{reachable}]" if ":" in reachable else reachable
    os.environ["TURNPOST_LISTEN_URL"] = f"http://{name}:{port}"
    if not worker:
        os.environ[NO_WORKER] = "1"
    with_server(_greet, create=True)
    with _shared_metrics() if workers > 1 else nullcontext():
        uvicorn.run(
            "turnpost.app:from_environment",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            http=BoundedHttp,
            log_config=None,
            access_log=False,  # it would print the secrets in mailed links
            server_header=False,
            timeout_graceful_shutdown=30,
        )


def worker() -> None:
    """Run the background worker alone: deadlines, bots, and mail in and out."""

    async def run(server: Server) -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        print(f"Turnpost's worker is running. Links in mail lead to {server.settings.base_url}")
        await _say_how_mail_stands(server)
        tuning.tune()
        await work(server, loops(server), stop)

    with_server(run)


async def _greet(server: Server) -> None:
    settings = server.settings
    _make_shrinkable(server)
    await listening.note(server.db, settings.listen_url)
    print(f"Turnpost is starting at {settings.base_url}")
    print(f"Games are kept in {server.db.path or 'Postgres'}")
    await _say_how_mail_stands(server)
    if welcome := await first_admin.welcome(server):
        if welcome.token:
            print(f"\nAdmin token (shown only this once): {welcome.token}")
        token = welcome.token or "$TURNPOST_ADMIN_TOKEN"
        print(_FIRST_GAME.format(link=welcome.link, url=settings.base_url, token=token), flush=True)


def _make_shrinkable(server: Server) -> None:
    if path := server.db.path:
        try:
            space.make_shrinkable(path)
        except sqlite3.Error as error:
            print(f"{path} can't shrink until it is rewritten, which failed this time: {error}")


async def _say_how_mail_stands(server: Server) -> None:
    if smtp := server.settings.smtp:
        print(f"Mail goes out through {smtp.host}:{smtp.port}")
    else:
        print(f"No SMTP server is set, so mail goes to the Maildir {server.settings.maildir}")
    async with server.db.read() as connection:
        if await outages.is_held(connection):
            print(f"This server was restored from a backup. {restore.HELD}")
    sys.stdout.flush()


@contextmanager
def _shared_metrics() -> Iterator[None]:
    """So that whichever process is asked reports the requests of them all."""
    with tempfile.TemporaryDirectory(prefix="turnpost-metrics-") as folder:
        os.environ[metrics.SHARED_FOLDER] = folder
        yield


def _require_free(host: str, port: int) -> None:
    """Before the first start's token is shown, which a failed start would waste."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise SetupError(f"can't listen on {host}:{port}: {cause}") from None
