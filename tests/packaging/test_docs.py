import json
import mailbox
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness.club import Mail
from tests.harness.processes import Process, wait_until
from turnpost.settings import PREFIX, Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("server/**/help/*.md")])]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl isn't installed")
def test_the_readmes_requests_take_a_newcomer_to_a_resolved_turn(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", PAGES[0].read_text(encoding="utf-8"), re.DOTALL)
    [requests] = [block for block in blocks if "curl" in block]
    with Process(tmp_path, admin_token=None, rate_limit=None) as server:
        token = re.search(r"Admin token.*: (\S+)", server.output)[1]
        shown = subprocess.run(
            ["bash", "-e", "-c", requests.replace("http://127.0.0.1:8000", server.url)],
            env={**os.environ, "ADMIN": token},
            capture_output=True,
            text=True,
            check=True,
        )
        assert "Red captured Yukon" in shown.stdout

        def saves():
            maildir = mailbox.Maildir(tmp_path / "data" / "mail", create=False)
            mails = (Mail(maildir.get_bytes(key)) for key in maildir.iterkeys())
            return {name: data for mail in mails for name, data in mail.files.items()}

        wait_until((tmp_path / "data" / "mail" / "cur").exists)
        save = wait_until(lambda: saves().get("First-game-Red-turn-2.json"))
    assert json.loads(save)["step"] == 2


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT))
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.+)", prose(target), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
            assert anchor in slugs, link


def test_the_readme_lists_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert set(PAGES[1:]) <= listed


def test_the_settings_page_names_every_setting():
    page = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    names = {PREFIX + name.upper() for name in Settings.model_fields.keys() - {"listen_url"}}
    assert set(re.findall(rf"{PREFIX}\w+", page)) == names


def test_the_walk_through_a_commit_names_functions_that_are_in_those_files():
    page = " ".join((ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split())
    named = re.findall(r"`(?:\w+\.)?(\w+)` in `([\w/]+\.py)`", page)
    assert len(named) > 10
    source = ROOT / "server" / "turnpost"
    for function, path in named:
        [file] = [file for file in (source / path, source / "service" / path) if file.exists()]
        assert f"def {function}(" in file.read_text(encoding="utf-8"), (function, path)


def test_the_rules_pages_name_modules_that_their_rule_sets_have():
    pages = ROOT.glob("server/**/help/rules.md")
    named = [p.parents[1] / name for p in pages for name in re.findall(r"(\w+\.py)`", prose(p))]
    assert named
    assert [module for module in named if not module.exists()] == []
