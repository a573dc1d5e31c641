import hashlib
import json

import pytest
import typer
from typer.testing import CliRunner

from tests.harness import judges
from tests.harness.club import TRIO
from tests.harness.judges import TALLIED, reports, upload
from tests.harness.post import alerts
from turnpost.cli.verify import verify


async def play(club, game, **orders):
    step = await club.step(game)
    for name, text in orders.items():
        await club.players[name].send(game, step, text)
    await club.work()


async def test_text_reaches_the_judge_as_typed_and_can_be_replaced(club, game, ann, bob):
    typed = "#atlantis 3\r\n\tmove  N -> S; pass // é\n\n- status\n"
    assert (await ann.send(game, 1, "first try"))["answer"] == "Read 0 lines in orders.txt."
    refused = await ann.send(game, 1, "BAD", 422)
    assert "line 1: BAD is no order" in refused["detail"]
    assert (await ann.get(f"{game}/steps/1/orders"))["text"] == ["first try"]
    await play(club, game, Ann=typed, Bob="hold\n")
    got = await reports(ann, game, 2)
    assert got["report-0.txt"] == b"Seat 0 after 5 lines\n" + typed.encode()
    facts, first = (json.loads(one["game.json"]) for one in (got, await reports(ann, game, 1)))
    assert (first["turn"], facts["turn"], facts["settings"]) == (0, 1, {"size": "small"})
    assert facts["seats"] == [{"name": "Ann", "out": False}, {"name": "Bob", "out": False}]
    assert facts["seed"] != first["seed"]


@pytest.mark.parametrize(
    ("options", "seats", "why"),
    [
        ({"judge": "../tally"}, TRIO[:2], "installed are tally"),
        ({"settings": {"colour": "red"}}, TRIO[:2], "no setting 'colour'"),
        ({}, TRIO, "Tally takes 2 seats, not 3"),
    ],
)
async def test_a_game_must_suit_an_installed_judge(club, ann, tmp_path, options, seats, why):
    judges.install(tmp_path, seats=[2, 2])
    [listed] = (await ann.get("/judges"))["items"]
    assert (listed["name"], listed["settings"]) == ("tally", {"size": "small"})
    new = {"name": "T", "rules": "judge", "seats": [{"name": n, "open": True} for n in seats]}
    assert why in (await ann.post("/games", {**new, "options": options}, 422))["detail"]


async def test_the_result_says_who_is_awaited_who_is_out_and_who_won(club, ann, bob, cat):
    game = await club.game(TRIO, **TALLIED)
    await club.mail()
    await play(
        club, game, Ann='{"phase": "retreat", "waiting_for": [1], "out": [2]}', Bob=[], Cat=[]
    )
    now = await ann.get(game)
    assert (now["turn"], now["phase"], now["waiting_for"]) == (2, "retreat", ["Bob"])
    assert now["seats"][2]["status"] == "eliminated"
    await play(club, game, Bob='{"winners": [1]}')
    assert (await ann.get(game))["winners"] == ["Bob"]
    # The end overtakes no report.
    report, end = await club.mail("Ann")
    assert b"retreat" in report.files["report-0.txt"]
    assert "Bob won" in end.subject and "report-0.txt" in end.files


async def test_a_draft_is_played_at_the_deadline_if_the_judge_accepts_it(club, game, ann, bob):
    for player, text in ((ann, "fine\n"), (bob, "BAD\n")):
        await player.send(game, 1, [{"type": "text", "text": text}], commit=False)
    await club.wait(hours=2)
    assert (await reports(ann, game, 2))["report-0.txt"] == b"Seat 0 after 1 lines\nfine\n"


@pytest.mark.settings(max_file_mb=1)
async def test_files_get_a_safe_name_or_a_clear_refusal(club, ann, bob, tmp_path):
    judges.install(tmp_path, orders="file")
    game = await club.game(**TALLIED)
    assert "empty" in (await upload(ann, game, 1, "x", b"", 422))["detail"]
    assert "1 MB" in (await upload(ann, game, 1, "x", bytes(2**20 + 1), 413))["detail"]
    assert "upload one" in (await ann.send(game, 1, "text", 422))["detail"]
    await upload(ann, game, 1, "first.2h", b"first")
    assert (await upload(ann, game, 1, "../../x", b"\0\xff\n"))["answer"] == "Read 1 lines in x."
    await upload(ann, game, 1, "late.2h", b"BAD", 422)
    await upload(bob, game, 1, "bob.2h", b"\0\xff\n")
    await club.work()
    assert (await reports(ann, game, 2))["report-0.txt"] == b"Seat 0 after 2 lines\n\0\xff\n"


async def test_a_text_may_come_as_a_file_in_any_encoding(club, game, ann, bob):
    data = "go é\n".encode("utf-16")
    receipt = await upload(ann, game, 1, "mine.ord", data)
    assert receipt["digest"] == hashlib.sha256(data).hexdigest()
    assert (await ann.get(f"{game}/steps/1/orders"))["text"] == ["go é\n"]
    for text, why in ((" \n", "empty"), ("a\0b", "not text"), ("x" * 1_000_001, "at most")):
        assert why in (await ann.send(game, 1, text, 422))["detail"]


async def test_a_check_that_crashes_accepts_and_tells_only_the_admin_why(club, game, ann):
    receipt = await ann.send(game, 1, "BOOM")
    assert receipt["committed"] and "unchecked" in receipt["answer"]
    assert "secret" not in str(receipt)
    [alert] = (await alerts(club)).values()
    assert "the secret of the crash" in alert


@pytest.mark.parametrize("reads", [False, True])
async def test_a_check_has_the_state_only_if_the_admin_says_so(club, game, ann, tmp_path, reads):
    judges.install(tmp_path, first="cat state/hidden-map", check_reads_state=reads)
    assert ("treasure" in (await ann.send(game, 1, "look"))["answer"]) == reads


@pytest.mark.settings(keep_files=2)
async def test_a_rewind_and_a_substitute_play_on(club, game, ann, bob, cat):
    for turn in range(3):
        await play(club, game, Ann=f"a{turn}\n", Bob=f"b{turn}\n")
    await club.admin.post(f"/admin{game}/rewind", {"to_turn": 2})
    assert await reports(ann, game, 5) == await reports(ann, game, 2)
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": cat.email})
    assert b"b0" in (await club.mail("Cat"))[-1].files["report-1.txt"]
    for old in ("files", "files/report-1.txt", "orders"):
        await bob.get(f"{game}/steps/2/{old}", 404)
    await play(club, game, Ann="again\n", Cat="new\n")
    assert b"b1" in (await reports(cat, game, 3))["report-1.txt"]
    assert (await reports(cat, game, 6))["report-1.txt"] == b"Seat 1 after 4 lines\nnew\n"


async def test_a_seat_that_leaves_is_out_for_the_judge_and_the_last_one_wins(club, ann, bob, cat):
    game = await club.game(TRIO, **TALLIED)
    await ann.send(game, 1, "stay\n")
    await cat.post(f"{game}/surrender")
    await play(club, game, Bob="stay\n")
    assert json.loads((await reports(ann, game, 2))["game.json"])["seats"][2]["out"]
    assert (await bob.post(f"{game}/surrender"))["winners"] == ["Ann"]


async def test_the_chain_covers_every_file_and_verify_runs_no_judge(club, game, ann, tmp_path):
    await play(club, game, Ann="north\n", Bob='{"winners": []}')
    record = json.dumps(await ann.get(f"{game}/record"))
    report = (await reports(ann, game, 2))["report-0.txt"]
    app = typer.Typer()
    app.command()(verify)

    def run(record, *kept):
        paths = [tmp_path / f"kept-{number}" for number in range(len(kept) + 1)]
        for path, data in zip(paths, (record.encode(), *kept), strict=True):
            path.write_bytes(data)
        return CliRunner().invoke(app, list(map(str, paths)))

    done = run(record, report, b"north\n")
    assert done.exit_code == 0 and "The judge was not run" in done.output
    assert run(record, b"south\n").exit_code == 1
    state = json.loads(record)["orders"][1]["ruling"]["state"]["digest"]
    for digest in (state, *(hashlib.sha256(data).hexdigest() for data in (report, b"north\n"))):
        assert run(record.replace(digest, "0" * 64)).exit_code == 1
