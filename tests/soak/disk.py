"""A small file system of its own, which can really be filled."""

import errno
import sqlite3
import subprocess
from contextlib import closing


class SmallDisk:
    def __init__(self, path, megabytes=256):
        self.path, self._megabytes = path, megabytes
        self.database, self._ballast = path / "turnpost.db", path / "ballast"

    def __enter__(self):
        self.path.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={self._megabytes}m", "soak", self.path]
        done = subprocess.run(mount, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(
                f"Can't mount a tmpfs: {done.stderr.strip()}\n"
                "Run this as root, or under `unshare --map-root-user --mount`."
            )
        return self

    def __exit__(self, *error):
        subprocess.run(["umount", "--lazy", self.path], check=True)

    def fill(self):
        with self._ballast.open("ab", buffering=0) as ballast:
            try:
                for _ in range(self._megabytes + 1):
                    ballast.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def database_takes_pages(self):
        """Whether any fits. It uses up the room, which play alone would be slow to do."""
        written = 0
        try:
            with closing(sqlite3.connect(self.database, timeout=60)) as connection:
                while written < 300:
                    connection.execute("PRAGMA user_version = 0")  # rewrites the header as it is
                    written += 1
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise
        return written > 0

    def free(self):
        self._ballast.unlink(missing_ok=True)
