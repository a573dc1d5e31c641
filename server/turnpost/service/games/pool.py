"""A pool of child processes, for work that is heavy or may never end."""

import asyncio
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from turnpost.engine import Refusal
from turnpost.settings import MEGABYTE

if TYPE_CHECKING:
    from turnpost.service.common.server import Server

T = TypeVar("T")

MAX_PROCESSES = 16
SLOW_SECONDS = 0.5
"""One job starts for each core. After this long it stops counting, so no quick one waits for it."""
MAX_MEMORY = 200 * MEGABYTE
"""A child that holds more after a job is ended, whether a cache or a rule set's leak is why."""
IDLE_SECONDS = 60
"""After this long without a job a child is ended, unless it is the last."""

_callers = ThreadPoolExecutor(MAX_PROCESSES, "pool")
_idle: list[tuple[float, subprocess.Popen[bytes]]] = []
"""Each with the time of its last job, the latest last."""
_idle_lock = threading.Lock()


class JobFailed(Exception):
    """The message says how, and never quotes the game's state. A note holds the traceback."""


def describe(error: Exception) -> str:
    """For those who mustn't see the state, which a rule set's exception might quote."""
    return str(error) if isinstance(error, JobFailed) else type(error).__name__


async def run(server: "Server", work: Callable[..., T], *arguments: Any) -> T:
    """`work` is a module's function that takes and gives plain data. It may raise `Refusal`."""
    async with server.cores:
        job = server.settings.rules_seconds, work, arguments
        running = asyncio.wrap_future(_callers.submit(_call, job))
        await asyncio.wait([running], timeout=SLOW_SECONDS)
    result: T = await running
    return result


def _call(job: object) -> Any:
    child = _idle_or_new_child()
    assert child.stdin and child.stdout
    try:
        child.stdin.write(pickle.dumps(job))
        child.stdin.flush()
        result, error = pickle.load(child.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        _end(child)
        raise JobFailed("its process ran out of time, or died") from None
    if _memory_of(child) > MAX_MEMORY:
        _end(child)
    else:
        with _idle_lock:
            _idle.append((time.monotonic(), child))
        _end_spare(keep=os.cpu_count() or 1, idle_for=0)
    if error:
        raise error
    return result


async def shrink() -> bool:
    await asyncio.to_thread(_end_spare, keep=1, idle_for=IDLE_SECONDS)
    return False


def _end_spare(keep: int, idle_for: float) -> None:
    with _idle_lock:
        while len(_idle) > keep and time.monotonic() - _idle[0][0] >= idle_for:
            _end(_idle.pop(0)[1])


def _memory_of(child: subprocess.Popen[bytes]) -> int:
    """Resident bytes. Only Linux says."""
    try:
        pages = Path(f"/proc/{child.pid}/statm").read_text().split()[1]
    except OSError:
        return 0
    return int(pages) * os.sysconf("SC_PAGE_SIZE")


def _idle_or_new_child() -> subprocess.Popen[bytes]:
    with _idle_lock:
        while _idle:
            if (child := _idle.pop()[1]).poll() is None:
                return child
            _end(child)
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:
        child.kill()


def serve() -> None:
    """A child's life, which ends when its parent's does."""
    # A signal to the whole group must not spoil the job that a stopping parent waits for.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)  # Requests are short, and shouldn't wait for a core behind a large step.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a rule set prints goes to the log.
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            seconds, work, arguments = pickle.load(sys.stdin.buffer)
            # This ends even a loop in C, and even once the parent has been killed.
            faulthandler.dump_traceback_later(seconds, exit=True)
            answer = _answer(work, arguments)
            faulthandler.cancel_dump_traceback_later()
            answers.write(answer)
            answers.flush()
            del answer, arguments
    os._exit(0)


def _answer(work: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps((work(*arguments), None))
    except Refusal as refusal:
        return pickle.dumps((None, refusal))
    except Exception as error:
        failed = JobFailed(type(error).__name__)
        failed.add_note(traceback.format_exc())
        return pickle.dumps((None, failed))
