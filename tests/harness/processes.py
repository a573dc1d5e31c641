"""Real `turnpost` processes."""

import os
import socket
import subprocess
import sys
import time
from itertools import count

import httpx

ADMIN_TOKEN = "the-tests-admin-token"

_numbers = count(1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    """What the condition gives, once that is true."""
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.05)
    return found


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
            return not self.serves or httpx.get(f"{self.url}/healthz").is_success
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
