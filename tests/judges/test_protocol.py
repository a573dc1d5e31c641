"""What a judge is given, and what is taken from it."""

import json
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.judges.scripts import (
    needs_bubblewrap,
    rehearsal,
    reports,
    shell_judge,
    text,
    with_and_without_sandbox,
)
from turnpost import judges

pytestmark = pytest.mark.slow

LEDGER = """
case $1 in
new) mkdir -p state/empty state/deep/er; echo made >state/deep/er/log ;;
turn) find state orders -type f -o -empty | sort >reports/1/found
      cp game.json reports/all; cp orders/0/* reports/0
      echo '{"phase": "Spring", "waiting_for": [0], "out": [1]}' >result.json ;;
esac
"""


@with_and_without_sandbox
async def test_state_comes_back_and_each_report_goes_to_its_seat(tmp_path, sandbox):
    game = rehearsal(tmp_path, shell_judge(LEDGER, sandbox=sandbox, settings={"size": 1}), size=2)
    await game.play({})
    left = await game.play({0: ("../../my move.2h", b" as\ttyped ")})
    ann, bob = reports(game, 0), reports(game, 1)
    assert ann == {"my_move.2h": " as\ttyped ", "game.json": bob["game.json"]}
    assert bob["found"].split() == ["orders/0/my_move.2h", "state/deep/er/log", "state/empty"]
    told = json.loads(bob["game.json"])
    assert re.fullmatch("[0-9a-f]+", told.pop("seed"))
    seats = [{"name": "Ann", "out": False}, {"name": "Bob", "out": False}]
    assert told == {"turn": 1, "settings": {"size": 2}, "seats": seats}
    assert left.result == judges.Result(phase="Spring", waiting_for=[0], out=[1])
    assert not left.state["deep/er/log"].path.exists()


@needs_bubblewrap
@pytest.mark.parametrize("reads_state", [False, True])
async def test_a_check_has_no_seed_and_has_the_state_only_if_allowed(tmp_path, reads_state):
    script = """
    [ $1 = new ] && echo hoard >state/secret && exit
    cat game.json state/secret; echo aside >&2; exit $(cat orders/1/orders.txt)
    """
    game = rehearsal(tmp_path, shell_judge(script, check_reads_state=reads_state))
    await game.play({})
    accepted, refused = await game.check(1, text("0")), await game.check(1, text("65"))
    assert (accepted.accepted, refused.accepted) == (True, False)
    assert ("hoard" in refused.text) == reads_state
    assert "Ann" in refused.text and "seed" not in refused.text and "aside" not in refused.text
    with pytest.raises(judges.Failed, match="status 1"):
        await game.check(1, text("1"))


@needs_bubblewrap
@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("ln -s $OUTSIDE/file reports/0/x", "'reports/0/x', which is a link"),
        ("rmdir state; ln -s $OUTSIDE state", "'state', which is a link"),
        ("ln -s $OUTSIDE/file result.json", "which is a link"),
        ("touch state/a; ln state/a reports/0/b", "which is a link"),
        ("mkfifo state/pipe", "a link or a device"),
        ("mkdir reports/2; touch reports/2/x", "no place for a file"),
        ("mkdir reports/0/maps; touch reports/0/maps/x", "no place for a file"),
        ("touch reports/0/x reports/all/x", "both in reports/0 and in reports/all"),
        ("touch \"$(printf 'reports/0/a\\nb')\"", "isn't plain UTF-8"),
        ("touch \"$(printf 'state/\\377')\"", "isn't plain UTF-8"),
        ("cd reports/all; touch $(seq 101)", "more than 100 reports"),
        ("mkdir -p state/$(seq -s / 30)", "more than 20 deep"),
        ("echo '{' >result.json", "isn't valid JSON"),
        ("""echo '{"winner": [0]}' >result.json""", "winner: there is no such field"),
        ("""echo '{"out": [2]}' >result.json""", "named seat 2"),
        ("""echo '{"out": [true]}' >result.json""", "must be a whole number"),
        ("seq 20000 >result.json", "more than 64 KB"),
    ],
)
async def test_what_is_left_amiss_fails_the_run(tmp_path, script, fault):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "file").write_text("{}")
    game = rehearsal(tmp_path, shell_judge(f"OUTSIDE={outside}; echo working; {script}"))
    with pytest.raises(judges.Failed, match=re.escape(fault)) as raised:
        await game.play({})
    assert raised.value.output == "working"
    assert [path.name for path in outside.iterdir()] == ["file"]


async def test_a_folder_that_is_swapped_for_a_link_is_not_followed(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    script = f"cd ..; rm -r game; ln -s {outside} game"
    with pytest.raises(judges.Failed, match="a link"):
        await rehearsal(tmp_path, shell_judge(script, sandbox=False)).play({})
    assert list(outside.iterdir()) == []


@given(st.text(max_size=300))
@example("../../x")
@example("C:\\Games\\..")
@example("--help")
@example("𐐀" * 255)
def test_any_name_becomes_one_plain_name(name):
    safe = judges.safe_name(name)
    assert re.fullmatch(r"\w[\w.+-]*", safe) and len(safe.encode()) <= 120
    assert judges.safe_name(safe) == safe
