import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from turnpost.settings import PREFIX, Settings

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
RUNTIME, GROUPS = PROJECT["project"]["dependencies"], PROJECT["dependency-groups"]
SETTINGS = {PREFIX + name.upper() for name in Settings.model_fields}

needs_make = pytest.mark.skipif(not shutil.which("make"), reason="make isn't installed")


def pins(file):
    found = re.findall(r"^(\S+)==(\S+).* \\\n +--hash=", (ROOT / file).read_text(), re.M)
    return {canonicalize_name(name): version for name, version in found}


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("requirements.txt", RUNTIME),
        ("requirements-build.txt", GROUPS["backend"]),
        ("requirements-dev.txt", [name for name in GROUPS["dev"] if isinstance(name, str)]),
    ],
)
def test_every_library_is_pinned_by_hash_with_no_url(file, wanted):
    pinned = pins(file)
    for requirement in map(Requirement, wanted):
        assert pinned[canonicalize_name(requirement.name)] in requirement.specifier
    assert pinned.items() <= pins("requirements-dev.txt").items()
    assert "://" not in (ROOT / file).read_text()


def named_in(file):
    return set(re.findall(rf"{PREFIX}\w+", (ROOT / file).read_text()))


def test_compose_passes_on_every_setting_and_the_example_names_only_real_ones():
    assert SETTINGS ^ named_in("docker-compose.yml") == {"TURNPOST_DATA_DIR"}
    assert named_in(".env.example") <= SETTINGS


def make_venv(folder, python=sys.executable):
    shutil.copy(ROOT / "Makefile", folder)
    command = ["make", ".venv/pyvenv.cfg", f"PYTHON={python}"]
    env = os.environ | {"MAKEFLAGS": ""}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@needs_make
@pytest.mark.parametrize(
    ("lack", "advice"),
    [
        ("sys.version_info = (3, 10)", "needs Python 3.11 or newer"),
        ("sys.modules['ensurepip'] = None", f"apt install python3.{sys.version_info.minor}-venv"),
    ],
)
def test_make_says_what_to_install(tmp_path, lack, advice):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; {lack}; $2"\n')
    python.chmod(0o755)
    done = make_venv(tmp_path, python)
    assert done.returncode != 0
    assert advice in done.stderr
    assert not (tmp_path / ".venv").exists()


@needs_make
def test_make_mends_a_half_made_venv_and_leaves_a_sound_one_alone(tmp_path):
    venv = tmp_path / ".venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    assert make_venv(tmp_path).returncode == 0
    assert (venv / "bin" / "pip").exists()
    (venv / "mine").touch()
    assert make_venv(tmp_path).returncode == 0
    assert (venv / "mine").exists()
