"""The game of docs/judges.md, installed as that page says."""

import re
import shutil
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "judges.md").read_text(encoding="utf-8")

needs_jq = pytest.mark.skipif(not shutil.which("jq"), reason="jq isn't installed")


def block(start):
    """The first example that starts so."""
    return next(b for b in re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL) if b.startswith(start))


def install_lowest(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "lowest").write_text(block("#!/bin/sh"))
    (folder / "lowest").chmod(0o755)
    (folder / "lowest.toml").write_text(block("title").replace("/opt/games", str(folder)))
