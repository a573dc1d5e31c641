import hashlib
import json
import os
import re
import subprocess
import sys

from tests.examples.plugins import EXAMPLE, RELEASED_EXAMPLE, ROOT, each_example, with_plugin


def python(site, *arguments):
    env = os.environ | with_plugin(site)
    done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_page_shows_the_example_as_it_is():
    page = (ROOT / "docs" / "writing-rules.md").read_text(encoding="utf-8")
    shown = dict(re.findall(r"^`([\w/.]+)`:\n\n```\w+\n(.*?)^```$", page, re.M | re.S))
    files = [EXAMPLE / "pyproject.toml", *EXAMPLE.glob("src/*/*.py"), *EXAMPLE.glob("tests/*.py")]
    assert shown == {f.relative_to(EXAMPLE).as_posix(): f.read_text("utf-8") for f in files}


def test_the_installed_example_is_found_through_its_entry_point(installed):
    program = """
import json
from turnpost.engine import registry
from turnpost.testing import Table
table = Table(registry.rule_set("sealed_bids"), options={"lots": 1})
table.play({"A": "bid 3", "B": "bid 4 coins"})
print(json.dumps([event["text"] for event in table.report("A")]))
"""
    texts = json.loads(python(installed[EXAMPLE], "-c", program))
    assert texts[:2] == ["A bid 3.", "B bid in secret."]
    assert texts[-1] == "The game is over: B won."


@each_example
def test_the_example_passes_its_own_conformance_test(installed, source):
    output = python(installed[source], "-m", "pytest", "-q", "-p", "no:cacheprovider", source)
    assert re.search(r"\d+ passed", output)


def test_the_released_example_is_kept_byte_for_byte():
    """If it stops passing, it is Turnpost that has to change."""
    files = sorted(f for f in RELEASED_EXAMPLE.rglob("*") if f.suffix in {".py", ".toml", ".txt"})
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    assert digest == "dd56bf404ace873b956d5229663c4fb7525b918d0ea6c3d4b25c57d7fbcdadb3"
