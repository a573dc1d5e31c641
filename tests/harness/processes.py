"""Real `turnpost` processes, their ports, and waiting for what they do."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from itertools import count, cycle, islice

import httpx

ADMIN_TOKEN = "the-tests-admin-token"

PORTS = range(20_000, 32_000)
"""Below those that the system hands out, which any connection may take at any moment."""
BLOCK = 400

_numbers = count(1)


@cache
def _own_ports():
    """A block that no other test process uses. A UDP socket on its first port is the claim."""
    claim = socket.socket(type=socket.SOCK_DGRAM)
    for first in PORTS[::BLOCK]:
        with suppress(OSError):
            claim.bind(("127.0.0.1", first))
            claim.detach()  # It stays open until this process ends.
            return cycle(range(first, first + BLOCK))
    raise RuntimeError("other test processes have claimed all the ports")


def free_port():
    """It stays free until its server starts, and while that is stopped."""
    for port in islice(_own_ports(), BLOCK):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise RuntimeError("all the ports of this process are in use")


def wait_until(condition, seconds=60):
    """What the condition gives, once that is true."""
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.05)
    return found


async def until(condition, seconds=120):
    """What the function or coroutine function gives, once that is true."""
    give_up = time.monotonic() + seconds
    while not (found := await got if asyncio.iscoroutine(got := condition()) else got):
        assert time.monotonic() < give_up, f"waited in vain for {condition.__name__}"
        await asyncio.sleep(0.05)
    return found


def request(method, url, **options):
    """On a connection of its own. There is no TLS here, and loading certificates is slow."""
    return httpx.request(method, url, timeout=60, verify=False, **options)


def environment(folder, **settings):
    """Settings by their names in lower case; None leaves one unset."""
    chosen = {"data_dir": folder / "data", "admin_token": ADMIN_TOKEN, "rate_limit": 0, **settings}
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TURNPOST_")}
    return inherited | {f"TURNPOST_{k.upper()}": str(v) for k, v in chosen.items() if v is not None}


def turnpost(folder, *arguments, stdin=None, **settings):
    """Run a command to its end."""
    return subprocess.run(
        [sys.executable, "-m", "turnpost", *map(str, arguments)],
        cwd=folder,
        env=environment(folder, **settings),
        input=stdin,
        capture_output=True,
        text=not isinstance(stdin, bytes),
    )


class Process:
    """`turnpost serve` on a free port, or `turnpost worker`. It can be started again."""

    def __init__(
        self, folder, *arguments, command="serve", extra_env=None, python=sys.executable, **settings
    ):
        self.folder, self._python = folder, python
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"{command}-{next(_numbers)}.log"
        self.serves = command == "serve"
        self._arguments = [
            command,
            *arguments,
            *(["--port", str(self.port)] if self.serves else []),
        ]
        self._environment = environment(folder, **settings) | (extra_env or {})
        self.popen = None

    def launch(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                [self._python, "-m", "turnpost", *self._arguments],
                cwd=self.folder,
                env=self._environment,
                stdout=log,
                stderr=log,
            )
        return self

    def ready(self):
        assert self.popen.poll() is None, self.output
        try:
            return not self.serves or request("GET", f"{self.url}/healthz").is_success
        except httpx.TransportError:
            return False

    def start(self):
        wait_until(self.launch().ready, 120)
        return self

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(60)

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    @property
    def output(self):
        return self.log.read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
