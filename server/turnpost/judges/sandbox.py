"""The command line that shuts a judge in, with bubblewrap."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from turnpost.judges.definition import Judge
from turnpost.judges.folder import Folder

PATH = "/usr/local/bin:/usr/bin:/bin"
ADVICE = (
    "The sandbox needs bubblewrap 0.8 or later, on a Linux that allows user namespaces. "
    "Without it, a judge runs only if its file says `sandbox = false`."
)

_ADAPTERS = Path(__file__).parent / "adapters"
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"),
)
_WALLS = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session", "--hostname", "judge"),
)
_SHARED_MEMORY_BYTES = 16 * 1024 * 1024


def bubblewrap() -> str | None:
    return shutil.which("bwrap") or shutil.which("bwrap", path=PATH)


def fault(judge: Judge) -> str | None:
    """Why it couldn't even start."""
    if not shutil.which(judge.command[0], path=PATH):
        return f"{judge.command[0]} isn't there, or can't be run"
    if missing := [path for path in judge.read_only if not path.exists()]:
        return f"{missing[0]}, in read_only, isn't there"
    if judge.sandbox and not bubblewrap():
        return f"bubblewrap isn't installed. {ADVICE}"
    return None


def environment(judge: Judge, folder: Folder) -> dict[str, str]:
    temporary = "/tmp" if judge.sandbox else str(folder.temporary)
    return {"PATH": PATH, "HOME": temporary, "TMPDIR": temporary, "LANG": "C.UTF-8"}


def command(judge: Judge, folder: Folder, verb: str, hidden: Iterable[Path]) -> list[str]:
    own = [*judge.command, verb]
    program = Path(shutil.which(own[0], path=PATH) or own[0])
    readable = [*judge.read_only, program, program.resolve()]
    if judge.adapter:
        python, adapter = Path(sys.executable).resolve(), _ADAPTERS / f"{judge.adapter}.py"
        own = [str(python), "-I", "-S", str(adapter), *own]
        readable += [python, Path(sys.base_prefix).resolve(), adapter]
    if not judge.sandbox:
        return own
    system = [Path(path) for path in _SYSTEM if Path(path).exists()]
    # Other runs have their folders among the temporary files.
    mounts = _mounts([*system, *readable], [*hidden, Path(tempfile.gettempdir())])
    return [
        *(bubblewrap() or "bwrap", *_WALLS),
        *("--bind", str(folder.temporary), "/tmp"),
        *mounts,
        *("--proc", "/proc", "--dev", "/dev"),
        *("--size", str(_SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm"),
        *("--bind", str(folder.path), "/game", "--chdir", "/game"),
        *("--remount-ro", "/dev", "--remount-ro", "/", "--"),
        # Only in here does the kernel count the judge's processes apart from the server's.
        *("prlimit", f"--nproc={2 * judge.limits.processes + 2}", "--"),
        *own,
    ]


def _mounts(readable: list[Path], hidden: list[Path]) -> Iterator[str]:
    """What is hidden gets covered wherever it would show. A path inside it can still be named."""
    real_hidden = {path.resolve() for path in hidden if path.exists()}
    shown = {path: path.resolve() for path in readable}
    covers = {
        path / secret.relative_to(real): secret
        for path, real in shown.items()
        for secret in real_hidden
        if secret.is_relative_to(real)
    }
    bound: list[Path] = []
    for path in sorted(shown.keys() | covers.keys()):
        above = next((one for one in reversed(bound) if path.is_relative_to(one)), None)
        if path in covers and covers[path].is_dir():
            yield from ("--size", "4096", "--tmpfs", str(path))
        elif path in covers:
            yield from ("--ro-bind", "/dev/null", str(path))
        elif above is None or above in covers:
            yield from ("--ro-bind", str(path), str(path))
        else:
            # It shows already, and it may be a link, on which nothing can be mounted.
            continue
        bound.append(path)
