"""The project as its users install it. Libraries are borrowed, so nothing is downloaded."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.harness.processes import Process, request

ROOT = Path(__file__).parents[2]

LOAD_MATERIALS = """
import turnpost
from turnpost.engine import registry
from turnpost.store.migrate import alembic_config
from turnpost.testing import Table
from turnpost.web.assets import board_file
print(turnpost.__file__)
print(alembic_config().get_main_option("script_location"))
for name in registry.names():
    Table(registry.rule_set(name))
assert all(board_file(name, "board.js") for name in ("battle", "conquest", "front", "regimes"))
assert board_file("front", "hexes/geometry.js")
"""


def run(folder, *command, **env):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=inherited | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in found if "__pycache__" not in path.parts}


@pytest.fixture
def source(tmp_path):
    """A copy of the working tree, so that work not yet committed is tested too."""
    copy = tmp_path / "source"
    for name in ("server", "migrations", "docs"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel(source):
    """By way of the source archive, as `build` does by default."""
    run(source, sys.executable, "-m", "build", "--no-isolation")
    return next(source.glob("dist/*.whl"))


def repository(source):
    if not shutil.which("git"):
        pytest.skip("git isn't installed")
    alone = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    author = ["-c", "user.name=Test", "-c", "user.email=test@club.test"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        run(source, "git", *command, **alone)
    return f"git+{source.as_uri()}"


def install(venv, what):
    """Gives the installed package's folder."""
    run(venv.parent, sys.executable, "-m", "venv", "--without-pip", venv)
    (site,) = venv.glob("lib/python*/site-packages")
    # Python doesn't read the .pth files of a folder added so, which hides the editable install.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(venv, venv / "bin" / "python", "-m", "pip", "install", *offline, what)
    return site / "turnpost"


@pytest.mark.parametrize("packed", [wheel, repository])
def test_an_installed_copy_is_complete_and_runs_the_demo(tmp_path, source, packed):
    venv = tmp_path / "venv"
    package = install(venv, packed(source))
    added = {f"{top}/{name}" for top in ("migrations", "docs") for name in files_in(source / top)}
    assert files_in(package) == files_in(source / "server" / "turnpost") | added
    shutil.rmtree(source)

    places = run(tmp_path, venv / "bin" / "python", "-c", LOAD_MATERIALS).splitlines()
    assert places == [str(package / "__init__.py"), str(package / "migrations")]
    with Process(tmp_path, python=venv / "bin" / "python", extra_env={"PYTHONPATH": ""}) as server:
        assert "/help/rules/conquest" in request("GET", f"{server.url}/help/maps").text
        assert "/help/limits" in request("GET", f"{server.url}/help/rules/battle").text
        assert request("GET", f"{server.url}/help/rules/conquest/board.png").is_success
    shown = run(tmp_path, venv / "bin" / "turnpost", "demo", TMPDIR=str(tmp_path))
    assert "The game is over: Red won." in shown
    assert Path(re.search(r"Save file: (.+)", shown)[1]).is_file()
