"""A process that runs one judge, and ends it at a limit or when the server has gone.

It reads a job as one line of JSON and prints how it ended. The end of its input stops the judge,
so none outlives a killed server. It imports nothing of Turnpost, so that it starts quickly.
"""

import ctypes
import json
import os
import select
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

MEGABYTE = 1024 * 1024
KEPT_BYTES = 16 * 1024
"""Of the start of what is printed, and again of its end."""
LOOK_SECONDS = 0.05

_PR_SET_CHILD_SUBREAPER = 36


class Printed:
    def __init__(self) -> None:
        self.size = 0
        self._start = self._end = b""

    def add(self, data: bytes) -> None:
        room = KEPT_BYTES - len(self._start)
        self._start += data[:room]
        self._end = (self._end + data[room:])[-KEPT_BYTES:]
        self.size += len(data)

    def __str__(self) -> str:
        gap = b"\n[...]\n" if self.size > 2 * KEPT_BYTES else b""
        return (self._start + gap + self._end).decode(errors="replace").replace("\0", "")


class Watch:
    def __init__(self, job: dict[str, Any]) -> None:
        self.scratch = Path(job["scratch"])
        self.limits: dict[str, int] = job["limits"]
        self.seconds: float = job["seconds"]
        self.own_processes: int = job["own_processes"]
        self.deadline = time.monotonic() + self.seconds
        self.child = subprocess.Popen(
            job["command"],
            cwd=job["folder"],
            env=job["environment"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=self._set_backstops,
        )
        # The kernel doesn't limit root's processes, so root's warden must not queue behind them.
        with suppress(PermissionError):
            os.nice(-20)
        assert self.child.stdout and self.child.stderr
        self.out, self.errors = Printed(), Printed()
        self.pipes = {self.child.stdout.fileno(): self.out, self.child.stderr.fileno(): self.errors}

    def until_it_ends(self) -> str | None:
        """The limit that it passed, if any."""
        try:
            breach = self._follow()
        finally:
            self._end_all()
        while self.pipes and not self._printed_too_much() and self._read([], 0):
            pass
        return breach or self._printed_too_much() or self._wrote_too_much([])

    def _follow(self) -> str | None:
        next_look = time.monotonic() + LOOK_SECONDS
        while self.child.poll() is None:
            if 0 in self._read([0], LOOK_SECONDS if self.pipes else LOOK_SECONDS / 10):
                return "was stopped"
            if breach := self._printed_too_much():
                return breach
            if (now := time.monotonic()) > self.deadline:
                return f"ran out of time after {self.seconds:g} s"
            if now > next_look:
                family = psutil.Process().children(recursive=True)
                if breach := self._grew_too_much(family) or self._wrote_too_much(family):
                    return breach
                # Looking takes at most a fifth of a core, however many files there are.
                next_look = now + max(LOOK_SECONDS, 5 * (time.monotonic() - now))
        return None

    def _read(self, others: list[int], seconds: float) -> list[int]:
        ready = select.select([*self.pipes, *others], [], [], seconds)[0]
        for pipe in self.pipes.keys() & ready:
            if data := os.read(pipe, 65536):
                self.pipes[pipe].add(data)
            else:
                del self.pipes[pipe]
        return ready

    def _printed_too_much(self) -> str | None:
        most = self.limits["output_mb"]
        too_much = self.out.size + self.errors.size > most * MEGABYTE
        return f"printed more than {most} MB" if too_much else None

    def _grew_too_much(self, family: list[psutil.Process]) -> str | None:
        threads = memory = 0
        for process in family:
            with suppress(psutil.Error), process.oneshot():
                threads += process.num_threads()
                memory += process.memory_info().rss
        if threads - self.own_processes > self.limits["processes"]:
            return f"started more than {self.limits['processes']} processes"
        if memory > self.limits["memory_mb"] * MEGABYTE:
            return f"used more than {self.limits['memory_mb']} MB of memory"
        return None

    def _wrote_too_much(self, family: list[psutil.Process]) -> str | None:
        size = sum(dict(_deleted_but_open(family)).values())
        try:
            for count, one in enumerate(_sizes(self.scratch), 1):
                size += one
                if count > self.limits["files"]:
                    return f"made more than {self.limits['files']} files"
        except OSError as error:
            return f"made a folder that can't be read: {error.strerror}"
        most = self.limits["disk_mb"]
        return f"wrote more than {most} MB" if size > most * MEGABYTE else None

    def _set_backstops(self) -> None:
        """The kernel holds these between two looks."""
        import resource  # Windows lacks it, and the server imports this file.

        os.nice(5)
        with suppress(OSError):  # If memory runs out, the kernel ends the judge and not the server.
            Path("/proc/self/oom_score_adj").write_text("1000")
        for kind, most in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_FSIZE, self.limits["disk_mb"] * MEGABYTE + 1),
            (resource.RLIMIT_DATA, 2 * self.limits["memory_mb"] * MEGABYTE),
        ):
            with suppress(ValueError):  # A lower limit is in force already.
                resource.setrlimit(kind, (most, most))

    def _end_all(self) -> None:
        """Nothing may still be writing when the server reads the folder."""
        if self.child.poll() is None:
            os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()
        while family := psutil.Process().children(recursive=True):
            for process in family:
                with suppress(psutil.Error):
                    process.kill()
            psutil.wait_procs(family, timeout=LOOK_SECONDS)


def _sizes(root: Path) -> Iterator[int]:
    folders = [str(root)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    facts = entry.stat(follow_symlinks=False)
                    if stat.S_ISDIR(facts.st_mode):
                        folders.append(entry.path)
                    yield _room(facts)


def _deleted_but_open(family: list[psutil.Process]) -> Iterator[tuple[int, int]]:
    """By inode, the sizes of files that fill the disk although no folder lists them."""
    for process in family:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                if (facts := descriptor.stat()).st_nlink == 0:
                    yield facts.st_ino, _room(facts)


def _room(facts: os.stat_result) -> int:
    """A file can reserve more of the disk than its size says."""
    return max(facts.st_size, facts.st_blocks * 512)


def remove(scratch: Path) -> None:
    try:
        shutil.rmtree(scratch)
    except (OSError, RecursionError):
        # These cope with folders of any depth and mode, and follow no link.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, scratch], stderr=subprocess.DEVNULL, check=False)


def main() -> None:
    if sys.platform == "linux":
        # Orphans come to us, so that a process can't slip away by losing its parent.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    # A service manager signals every process. The server decides whether the run may finish.
    signal.signal(signal.SIGTERM, lambda *_: None)
    line = sys.stdin.readline()
    if not line.endswith("\n"):
        return  # The server was killed before it had said what to run.
    job = json.loads(line)
    try:
        watch = Watch(job)
    except OSError as error:
        ending = {"breach": f"couldn't start: {error.strerror}", "code": 1, "out": "", "errors": ""}
    else:
        breach = watch.until_it_ends()
        code = watch.child.returncode
        ending = {
            "breach": breach,
            "code": code,
            "out": str(watch.out),
            "errors": str(watch.errors),
        }
    try:
        print(json.dumps(ending), flush=True)
    except BrokenPipeError:
        remove(Path(job["scratch"]))
        os._exit(0)


if __name__ == "__main__":
    main()
