import subprocess
import sys
import tomllib
from pathlib import Path

import typer
from typer.testing import CliRunner

from turnpost.cli import SERVER_COMMANDS, app, server_commands


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert CliRunner().invoke(app, ["--version"]).output == f"turnpost {project['version']}\n"


def test_help_loads_nothing_of_the_server():
    command = [sys.executable, "-X", "importtime", "-m", "turnpost", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "turnpost.cli.client" in imported
    assert not [name for name in ("sqlalchemy", "fastapi", "turnpost.rules") if name in imported]


def test_every_command_of_the_server_is_named_and_gets_its_own_options():
    assert SERVER_COMMANDS.keys() == typer.main.get_command(server_commands.app).commands.keys()
    assert "--workers" in CliRunner().invoke(app, ["serve", "--help"]).output
    assert CliRunner().invoke(app, ["serve", "--prot", "1"]).exit_code == 2
