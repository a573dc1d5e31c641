"""The three things that a judge is asked: `new`, `check` and `turn`."""

import asyncio
import json
import signal
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from turnpost.judges import leavings, sandbox, warden
from turnpost.judges.definition import Judge
from turnpost.judges.folder import Folder, Game, fresh_folder
from turnpost.judges.leavings import Leavings

REFUSED = 65
"""EX_DATAERR, with which `check` turns orders down."""
CHECK_SECONDS = 20
"""Someone waits for the answer."""


class Failed(Exception):
    """Both the message and `output` may hold a game's secrets, so they are for the admin alone."""

    def __init__(self, reason: str, output: str = "") -> None:
        super().__init__(f"the judge {reason}")
        self.output = output


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    text: str
    """What the judge printed for the sender."""


@dataclass(frozen=True)
class _Ending:
    breach: str | None
    code: int
    out: str
    errors: str

    @property
    def output(self) -> str:
        return "\n".join(filter(None, (self.out.rstrip(), self.errors.rstrip())))


async def play(judge: Judge, folder: Folder, game: Game, *, hidden: Iterable[Path]) -> Leavings:
    """Runs `new` at turn 0, and `turn` after it. It raises `Failed`."""
    await asyncio.to_thread(folder.lay_out, game, with_state=True)
    verb = "turn" if game.turn else "new"
    ending = await _run(judge, folder, verb, judge.timeout.total_seconds(), hidden)
    _require(ending, 0)
    try:
        return await asyncio.to_thread(
            leavings.collect, folder.path, len(game.seats), ending.output
        )
    except leavings.Unfit as error:
        raise Failed(str(error), ending.output) from None
    except OSError as error:
        raise Failed(f"left what can't be read: {error.strerror}", ending.output) from None


async def check(judge: Judge, folder: Folder, game: Game, *, hidden: Iterable[Path]) -> Verdict:
    """Of the one seat's orders in the folder. It raises `Failed` if the judge gives no verdict."""
    unseeded = game.model_copy(update={"seed": None})
    await asyncio.to_thread(folder.lay_out, unseeded, with_state=judge.check_reads_state)
    seconds = min(judge.timeout.total_seconds(), CHECK_SECONDS)
    ending = await _run(judge, folder, "check", seconds, hidden)
    _require(ending, 0, REFUSED)
    return Verdict(ending.code == 0, ending.out.rstrip())


async def trouble(judge: Judge, hidden: Iterable[Path]) -> str | None:
    """What would keep it from starting. Its sandbox is tried, but the judge isn't run."""
    if fault := sandbox.fault(judge):
        return fault
    idle = judge.model_copy(update={"command": ["true"], "adapter": None})
    try:
        async with fresh_folder() as folder:
            await check(idle, folder, Game(turn=0, settings={}, seats=[]), hidden=hidden)
    except Failed as error:
        return f"{error} {error.output}".strip()
    return None


async def _run(
    judge: Judge, folder: Folder, verb: str, seconds: float, hidden: Iterable[Path]
) -> _Ending:
    if fault := sandbox.fault(judge):
        raise Failed(f"couldn't start: {fault}")
    job = {
        "command": sandbox.command(judge, folder, verb, hidden),
        "environment": sandbox.environment(judge, folder),
        "scratch": str(folder.scratch),
        "folder": str(folder.path),
        "seconds": seconds,
        "limits": judge.limits.model_dump(),
        "own_processes": 2 if judge.sandbox else 0,
    }
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", warden.__file__, stdin=pipe, stdout=pipe, start_new_session=True
    )
    assert process.stdin and process.stdout
    process.stdin.write(json.dumps(job).encode() + b"\n")
    answer = asyncio.ensure_future(process.stdout.read())
    try:
        await asyncio.shield(answer)
    finally:
        # If we were cancelled, this has the warden end the judge before its folder goes.
        process.stdin.close()
        await process.wait()
    if process.returncode:
        raise Failed("lost the process that watched it")
    return _Ending(**json.loads(answer.result()))


def _require(ending: _Ending, *codes: int) -> None:
    if ending.breach:
        raise Failed(ending.breach, ending.output)
    if ending.code in codes:
        return
    if ending.errors.startswith("bwrap: "):
        raise Failed(f"couldn't start in its sandbox. {sandbox.ADVICE}", ending.output)
    # Shells and bubblewrap add 128 to the number of a signal.
    number = -ending.code if ending.code < 0 else ending.code - 128
    cause = f" ({signal.strsignal(number)})" if 0 < number < signal.SIGSYS else ""
    raise Failed(f"ended with status {ending.code}{cause}", ending.output)
