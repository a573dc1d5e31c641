import re
from urllib.parse import urljoin

import httpx
import pytest
from fastapi import FastAPI

from turnpost.engine import registry
from turnpost.web import assets


@pytest.fixture
async def http():
    app = FastAPI()
    app.mount("/static", assets.Assets())
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://t") as http:
        yield http


@pytest.mark.parametrize("rules", ["battle", "conquest", "front", "regimes"])
async def test_a_board_and_all_that_it_imports_are_served(http, rules):
    waiting, seen = [assets.board_file(rules, name) for name in ("board.js", "board.css")], set()
    while waiting:
        seen.add(path := waiting.pop())
        answer = await http.get(path)
        assert answer.status_code == 200, path
        assert answer.headers["Cache-Control"] == "no-cache"
        imported = re.findall(r'(?:from|@import) "([./][^"]+)";', answer.text)
        waiting += {urljoin(path, one) for one in imported} - seen
    assert len(seen) > 4


@pytest.mark.parametrize(
    "path",
    [
        "",
        "conquest",
        "conquest/ruleset.py",
        "conquest/%2e%2e/maps/world.json",
        "conquest/%2e%2e/conquest/maps/world.json",
        "conquest/hexes/geometry.js",
        "conquest/%00",
        "relay/board.js",
        "unknown/board.js",
    ],
)
async def test_nothing_else_of_a_rule_set_is_served(http, path):
    assert (await http.get(f"/static/boards/{path}")).status_code == 404


async def test_python_files_in_a_boards_folder_stay_private(http, tmp_path, monkeypatch):
    for name in ("board.js", "rules.py", "rules.pyc"):
        (tmp_path / name).write_text("text")
    monkeypatch.setattr(registry.rule_set("relay"), "board_folders", (tmp_path,))
    assert (await http.get("/static/boards/relay/board.js")).text == "text"
    for name in ("rules.py", "rules.pyc", "rules.py/"):
        assert (await http.get(f"/static/boards/relay/{name}")).status_code == 404
