"""A rule set's words belong in its own folder."""

import re
from pathlib import Path

import pytest

import turnpost

PACKAGE = Path(turnpost.__file__).parent
FOLDERS = ["api", "http", "service", "store", "web"]

WORDS = re.compile(
    r"conquest|relay|regimes?|battles?|territor(y|ies)|bonus(es)?|arm(y|ies)|deploy|attacks?|fog"
    r"|cycles?|luck|warzone|domination|alaska|kamchatka|hex(es|agons?)|factions?"
)
PHRASES = re.compile(r"""passed on|next seat|["'`](front|world)["'`]""")


def game_words(line):
    """Also inside names, such as `no_luck` and `TerritoryList`."""
    words = map(str.lower, re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", line))
    return [word for word in words if WORDS.fullmatch(word)] + [
        found[0] for found in PHRASES.finditer(line)
    ]


def test_words_are_found_inside_names():
    line = "class TerritoryList: MAX_ARMIES = no_luck or token_hex(lifecycle) or 'front'"
    assert game_words(line) == ["territory", "armies", "luck", "'front'"]


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_server_uses_no_rule_sets_words(folder):
    suffixes = {".py", ".html", ".js", ".css"}
    files = [path for path in (PACKAGE / folder).rglob("*") if path.suffix in suffixes]
    assert files
    found = [
        f"{path.relative_to(PACKAGE)}:{number}: {word}"
        for path in files
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        for word in game_words(line)
    ]
    assert found == []
