import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "sealed-bids"


def python(site, *arguments):
    env = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_page_shows_the_example_as_it_is():
    page = (ROOT / "docs" / "writing-rules.md").read_text(encoding="utf-8")
    shown = dict(re.findall(r"^`([\w/.]+)`:\n\n```\w+\n(.*?)^```$", page, re.M | re.S))
    files = [EXAMPLE / "pyproject.toml", *EXAMPLE.glob("src/*/*.py"), *EXAMPLE.glob("tests/*.py")]
    assert shown == {f.relative_to(EXAMPLE).as_posix(): f.read_text("utf-8") for f in files}


def test_the_installed_example_is_found_through_its_entry_point(example_site):
    program = """
import json
from turnpost.engine import registry
from turnpost.testing import Table
table = Table(registry.rule_set("sealed_bids"), options={"lots": 1})
table.play({"A": "bid 3", "B": "bid 4 coins"})
print(json.dumps([event["text"] for event in table.report("A")]))
"""
    texts = json.loads(python(example_site, "-c", program))
    assert texts[:2] == ["A bid 3.", "B bid in secret."]
    assert texts[-1] == "The game is over: B won."


def test_the_example_passes_its_own_conformance_test(example_site):
    output = python(example_site, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLE)
    assert re.search(r"\d+ passed", output)
