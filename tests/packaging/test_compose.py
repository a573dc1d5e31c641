"""The server's command and environment as Compose makes them, run with no container."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.skipif(
    not shutil.which("docker-compose"), reason="docker-compose isn't installed"
)

# It stands for `turnpost serve`, as far as loading the settings.
SHOW_SETTINGS = f"""#!{sys.executable}
from turnpost.settings import load_settings
settings = load_settings()
print(settings.base_url, settings.smtp.host, settings.sender)
"""
SMTP = "TURNPOST_SMTP_URL=smtp://mail.club.test\n"
SENDER = "TURNPOST_MAIL_FROM=turns@club.test\n"
PUBLIC = "TURNPOST_PUBLIC_URL=https://turns.club.test\n"


@pytest.mark.parametrize(
    ("env_file", "said"),
    [
        ("", "http://localhost:8000 mail turns@club.example"),
        (PUBLIC, "https://turns.club.test mail turns@club.example"),
        (SMTP + SENDER, "TURNPOST_PUBLIC_URL is required"),
        (SMTP + PUBLIC, "TURNPOST_MAIL_FROM is required"),
        (SMTP + SENDER + PUBLIC, "https://turns.club.test mail.club.test turns@club.test"),
    ],
)
def test_the_trial_settings_apply_only_with_the_mail_catcher(tmp_path, env_file, said):
    shutil.copy(Path(__file__).parents[2] / "docker-compose.yml", tmp_path)
    (tmp_path / ".env").write_text(env_file)
    made = subprocess.check_output(["docker-compose", "config"], cwd=tmp_path, text=True)
    server = yaml.safe_load(made.replace("$$", "$"))["services"]["server"]
    (tmp_path / ".env").unlink()
    (tmp_path / "turnpost").write_text(SHOW_SETTINGS)
    (tmp_path / "turnpost").chmod(0o755)
    given = {name: value for name, value in server["environment"].items() if value is not None}
    env = os.environ | given | {"PATH": f"{tmp_path}:{os.defpath}"}
    done = subprocess.run(server["command"], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert said in done.stdout + done.stderr
