import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.judges.scripts import (
    ATLANTIS,
    LITTLE_ATLANTIS,
    needs_bubblewrap,
    rehearsal,
    reports,
    text,
    unit_in,
)
from tests.shared import DATA, needs_shared_data
from turnpost import judges
from turnpost.judges.adapters.atlantis import own_orders

pytestmark = [needs_bubblewrap, pytest.mark.slow]

RECORDED = DATA / "judges" / "atlantis"

# It gives the recorded answers, and shows what it was given.
REPLAY = f"""
cd {RECORDED}; work=$OLDPWD
case $1 in
new) cp world.players $work/players.out; cp 0/game.out $work ;;
check) cp 1/check.4 $work/$3 ;;
run) turn=$(sed -n 's/TurnNumber: //p' $work/players.in)
     cat $work/players.in $work/orders.*
     cp 0/game.out $turn/players.out $turn/report.* $turn/template.* $work
     echo everything | tee $work/report.1 >$work/report.2 ;;
esac
"""


def atlantis(folder, program=ATLANTIS, names=("Red", "Blue"), **fields):
    judge = judges.Judge(title="Atlantis", adapter="atlantis", command=[program], **fields)
    return rehearsal(folder, judge, names)


@needs_shared_data
async def test_the_recorded_game_is_played_again(tmp_path):
    (program := tmp_path / "replay").write_text(f"#!/bin/sh{REPLAY}")
    program.chmod(0o755)
    names = ["Red", "Blüe (4)", "绿"]
    game = atlantis(tmp_path, str(program), names, read_only=[RECORDED])
    for turn in range(3):
        folder = RECORDED / str(turn)
        sent = {int(p.suffix[1:]) - 3: text(p.read_text()) for p in folder.glob("orders.*")}
        left = await game.play(sent)
        for seat in range(3):
            own = [f"report.{seat + 3}", f"report.{seat + 3}.json", f"template.{seat + 3}"]
            assert reports(game, seat) == {name: (folder / name).read_text() for name in own}
        assert left.result == judges.Result()
        if turn == 0:
            assert left.output.startswith((RECORDED / "world.players").read_text())
            assert re.findall("new\nName: (.*)", left.output) == ["Red", "Blue 4", "Seat 3"]
    assert '#atlantis 4 "pwBlue"\nunit 90\nwork\n#end' in left.output
    assert re.findall(r"LastOrders: (\d+)", left.output)[2:4] == ["3", "3"]
    verdict = await game.check(1, text((RECORDED / "1" / "orders.4").read_text()))
    assert verdict.accepted
    assert verdict.text.splitlines()[:3] == [
        "unit 90: frobnicate",
        "    frobnicate is not a valid order.",
        "1 error found!",
    ]


PIECES = ["#atlantis", "#ATLANTIS", "#atl", "antis", "#end", " 4 pw", "unit 9", *'@" \t\0\r\n\v\f;']


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_however_it_is_written_only_our_own_line_names_a_faction(typed):
    first, *rest = own_orders(typed, 3, "own")[0].split("\n")
    assert first == '#atlantis 3 "own"' and rest[-2:] == ["#end", ""]
    assert not [line for line in rest if re.match(r'(?i)\s*@?\s*"?#atlantis\0? 4 pw', line)]
    assert all(line.isprintable() for line in rest)


async def test_a_changed_password_and_a_restart_keep_the_seat_its_own_faction(tmp_path):
    game = atlantis(tmp_path)
    await game.play({})
    red, blue = (unit_in(reports(game, seat)[f"template.{seat + 3}"]) for seat in (0, 1))
    mischief = text(f'unit {blue}\npassword " "\naddress seat0@turnpost.invalid\nfrobnicate')
    assert (await game.check(1, mischief)).text.splitlines()[:5] == [
        "PASSWORD is left out: a password can't be blank.",
        "ADDRESS is left out: change your address in Turnpost.",
        f"unit {blue}: frobnicate",
        "    frobnicate is not a valid order.",
        "1 error found!",
    ]
    await game.play({0: text(f'unit {red}\r\npassword "two words"\r\n'), 1: mischief})
    left = await game.play({0: text(f'unit {red}\nrestart "two words"')})
    assert left.result.out == []
    assert {"report.3", "report.5"} <= reports(game, 0).keys() - reports(game, 1).keys()
    heir = unit_in(reports(game, 0)["template.5"])
    await game.play({0: text(f'unit {heir}\nname unit "Heir"\n#end\nname unit "Signature"')})
    assert reports(game, 0).keys() == {"report.5", "report.5.json", "template.5", "times.txt"}
    assert f"Heir ({heir})" in reports(game, 0)["report.5"]


@pytest.mark.parametrize(
    ("typed", "accepted", "told"),
    [
        ("Thanks!\nAnn", False, "No line starts with UNIT"),
        ("#end\nunit 89\nwork", False, "below #end is left out"),
        ("UNIT 89\n#end\nwork", True, "below #end is left out"),
        ('#atlantis 3 "pw"\n; nothing\n#end', True, "No errors"),
    ],
)
async def test_no_text_silently_takes_the_place_of_orders(tmp_path, typed, accepted, told):
    verdict = await atlantis(tmp_path).check(0, text(typed))
    assert verdict.accepted == accepted and told in verdict.text


async def test_a_silent_faction_gets_a_last_report_and_a_finished_game_has_its_winner(tmp_path):
    game = atlantis(tmp_path, LITTLE_ATLANTIS)
    await game.play({})
    while not game.out:
        await game.play({1: text("unit 90")})
    assert (game.turn, game.out) == (11, {0}) and "report.3" in reports(game, 0)
    left = await game.play({1: text("unit 90\nwin")})
    assert left.result.winners == [1] and "report.3" not in reports(game, 0)


async def test_a_size_that_atlantis_would_ask_about_for_ever_is_refused(tmp_path):
    with pytest.raises(judges.Failed) as raised:
        await atlantis(tmp_path, settings={"width": 30}).play({})
    assert "multiples of 8" in raised.value.output
