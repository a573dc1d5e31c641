"""The reader in docs/writing-save-readers.md works as that page says."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from tests.saves.made import number, string

PAGE = Path(__file__).parents[2] / "docs" / "writing-save-readers.md"


def test_the_pages_reader_is_found_by_its_entry_point_and_shows_a_save(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    [(group, points)] = tomllib.loads(blocks["toml"])["project"]["entry-points"].items()
    installed = tmp_path / "star_lanes-1.0.0.dist-info"
    installed.mkdir()
    (installed / "entry_points.txt").write_text(f"[{group}]\nlanes = {points['lanes']}\n")
    (tmp_path / "star_lanes.py").write_text(blocks["python"])
    save = b"LANES" + number(7, 1, 2) + string("Sol") + string("Vega") + b"...END"
    (tmp_path / "turn-7.lanes").write_bytes(save)

    _, command, *said = blocks["console"].splitlines()
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    shown = subprocess.check_output(
        [sys.executable, "-m", *command.split()[1:]],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        text=True,
    )
    assert shown.splitlines()[:2] == said
