"""Turnpost 0.1.0, taken from git and installed outside the source tree."""

import shutil
import subprocess
import sys
from pathlib import Path

from bench.rig.load import Failed
from bench.rig.stage import CACHE

COMMIT = "4100e50e1239e535928637b97c9a284e3c15f610"
REPOSITORY = Path(__file__).parents[2]


def install() -> Path:
    """Gives the Python of its own environment, which has the libraries that it pinned."""
    folder = CACHE / f"turnpost-{COMMIT[:12]}"
    python = folder / ".venv/bin/python"
    if (folder / "installed").exists():
        return python
    source = _source()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    subprocess.run(["tar", "-x"], input=source, cwd=folder, check=True)
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    for command in (
        [sys.executable, "-m", "venv", ".venv"],
        [*pip, "--require-hashes", "-r", "requirements.txt", "-r", "requirements-build.txt"],
        [*pip, "--no-deps", "--no-build-isolation", "."],
    ):
        subprocess.run(command, cwd=folder, check=True, timeout=900)
    (folder / "installed").touch()
    return python


def _source() -> bytes:
    try:
        command = ["git", "-C", str(REPOSITORY), "archive", COMMIT]
        return subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise Failed(
            f"Turnpost 0.1.0 is commit {COMMIT[:7]}, which git can't find here. Run this in a "
            "clone with the whole history; `git fetch --unshallow` completes a shallow one."
        ) from None
