"""A Postgres cluster of the tests' own, on loopback."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from tests.harness.processes import free_port


def binaries():
    """The folder with initdb, or None. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = debian[-1] if debian else shutil.which("initdb")
    return found and Path(found).resolve().parent


def _name_in(url):
    return url.rpartition("/")[2]


class Cluster:
    def __init__(self, *, durable=False):
        self.bin = binaries()
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="turnpost-postgres-"))
        # Postgres refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        self._numbers = count(1)
        self._options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -N 200"
        if not durable:
            self._options += " -c fsync=off"
        self._run(
            "initdb",
            "-D",
            "data",
            "-U",
            "turnpost",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
            "--no-locale",
        )

    def start(self):
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-w", "-o", self._options)
        return self

    def stop(self, mode="immediate"):
        self._run("pg_ctl", "stop", "-D", "data", "-m", mode)

    def remove(self):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def new_database(self, copy_of=None):
        """The URL of an empty one, or of a copy of the one at that URL."""
        name = f"test{next(self._numbers)}"
        self._client("createdb", name, "-T", _name_in(copy_of) if copy_of else "template1")
        return f"postgres://turnpost@127.0.0.1:{self.port}/{name}"

    def drop(self, url):
        self._client("dropdb", "--force", _name_in(url))

    def _client(self, program, *arguments):
        self._run(program, "-h", "127.0.0.1", "-p", str(self.port), "-U", "turnpost", *arguments)

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.folder,
            user=self._user,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
