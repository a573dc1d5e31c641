"""Judges that are a few lines of shell, and a scratch game with one."""

import os
import re
import shutil
from pathlib import Path

import pytest

from turnpost.judges import Judge
from turnpost.judges.rehearsal import Rehearsal

LITTLE_ATLANTIS = str(Path(__file__).with_name("little_atlantis.py"))
ATLANTIS = os.environ.get("ATLANTIS", LITTLE_ATLANTIS)
"""Name the real program in that variable, and the same tests play it."""

needs_bubblewrap = pytest.mark.skipif(
    not shutil.which("bwrap") and not os.environ.get("CI"), reason="bubblewrap isn't installed"
)
with_and_without_sandbox = pytest.mark.parametrize(
    "sandbox", [pytest.param(True, marks=needs_bubblewrap, id="sandbox"), False]
)


def shell_judge(script, **fields):
    return Judge(title="Test", command=["sh", "-c", script, "judge"], **fields)


def rehearsal(folder, judge, names=("Ann", "Bob"), hidden=(), **settings):
    return Rehearsal(judge, list(names), judge.choose(settings), folder / "kept", list(hidden))


def text(orders):
    return "orders.txt", orders.encode()


def reports(game, seat):
    """Of the last run."""
    folder = game.folder_of(game.turn - 1) / "reports" / str(seat)
    return {path.name: path.read_text(errors="replace") for path in folder.iterdir()}


def unit_in(template):
    return re.search(r"(?m)^unit (\d+)", template)[1]
