import os
import stat

import pytest
from typer.testing import CliRunner

from tests.judges.guide import block, install_lowest, needs_jq
from tests.judges.scripts import ATLANTIS, needs_bubblewrap
from turnpost.cli.server_commands import app

pytestmark = [needs_bubblewrap, pytest.mark.slow]


@pytest.fixture
def judge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("TURNPOST_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TURNPOST_DATA_DIR", str(tmp_path / "data"))

    def run(*arguments, code=0):
        result = CliRunner().invoke(app, ["judge", *arguments], catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return run


def test_atlantis_is_added_listed_and_tried_with_no_database(judge, tmp_path):
    assert "There are no judges" in judge("list")
    assert "isn't there" in judge("add", "atlantis", "absent", code=1)
    assert "only for atlantis" in judge("add", "chess", ATLANTIS, code=1)
    assert "a judge's name" in judge("add", "atlantis", ATLANTIS, "--name", "../x", code=1)
    for _ in range(2):
        judge("add", "atlantis", os.path.relpath(ATLANTIS))
    assert "is there already" in judge("add", "atlantis", ATLANTIS, "--no-sandbox", code=1)
    assert judge("list").startswith("ok     atlantis: Atlantis, for 1 to 40 seats")
    assert "width must be one of 24, 32" in judge("try", "atlantis", "--set", "width=16", code=1)
    shown = judge("try", "atlantis", "--seats", "3", "--keep", "kept")
    assert "report.5," in shown and "report.1" not in shown
    assert (tmp_path / "kept/1/reports/2/template.5").exists()
    assert os.listdir("data") == ["judges"]  # noqa: PTH208
    assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700


def test_what_is_wrong_with_each_judge_is_said(judge, tmp_path, monkeypatch):
    monkeypatch.setenv("TURNPOST_JUDGES_DIR", str(tmp_path))
    files = {
        "bad name": 'command = ["true"]',
        "crashes": """command = ["sh", "-c", "printf 'no \\\\033[2Jmap'; exit 3"]""",
        "gone": f'command = ["{tmp_path}/gone"]',
        "typo": 'comand = ["true"]',
    }
    for name, text in files.items():
        (tmp_path / f"{name}.toml").write_text(text)
    bad_name, crashes, gone, typo = judge("list", code=1).splitlines()
    assert "a judge's name has" in bad_name and crashes.startswith("ok ")
    assert "gone isn't there" in gone and "comand: there is no such field" in typo
    assert judge("try", "crashes", code=1).split("\n")[:2] == [
        "      | no ?[2Jmap",
        "turnpost: the judge ended with status 3",
    ]
    assert "no judge called 'other'" in judge("try", "other", code=1)


@needs_jq
def test_the_guides_game_is_tried_as_the_guide_shows(judge, tmp_path):
    install_lowest(tmp_path / "data" / "judges")
    (tmp_path / "four.txt").write_text("4\r\n", encoding="utf-16")
    _, command, *shown = block("$ echo").splitlines()
    assert judge(*command.split()[3:]).splitlines() == shown
