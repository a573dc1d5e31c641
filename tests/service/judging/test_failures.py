import pytest
from sqlalchemy import func, select

from tests.harness import judges
from tests.harness.club import FACE_OFF, HOLD
from tests.harness.judges import TALLIED, reports, upload
from tests.harness.post import alerts, committed, on_one_database
from tests.harness.processes import until
from turnpost.service.turns import resolve
from turnpost.store import tables


async def stored_files(club):
    return await club.server.db.value(select(func.count()).select_from(tables.files))


@on_one_database
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("kill -SEGV $$", "ended with status"),
        ("sleep 600", "ran out of time"),
        ("for n in $(seq 30); do sleep 60 & done; wait", "more than 20 processes"),
        ("head -c 3M /dev/zero > state/junk", "wrote more than 2 MB"),
        ("yes", "printed more than"),
        ("ln -s /etc/passwd reports/0/mine", "is a link"),
        ("echo '{\"out\": [9]}' > result.json", "named seat 9"),
    ],
)
async def test_a_failed_run_changes_nothing_and_the_turn_runs_once_it_is_mended(
    club, game, ann, bob, tmp_path, fault, cause
):
    await club.mail()
    before, limit = await stored_files(club), "PT5S" if "time" in cause else "PT1M"
    await ann.send(game, 1, "north\n")
    low = {"limits.processes": 20, "limits.disk_mb": 2}
    judges.install(tmp_path, f"echo last words; {fault}", timeout=limit, **low)
    await bob.send(game, 1, "south\n")
    mails = {mail.to: mail for mail in await club.mail()}
    assert (await club.step(game), await stored_files(club)) == (1, before)
    assert await committed(ann, game) == ["north\n"]
    assert cause in mails["admin@club.test"].text
    assert fault == "yes" or "last words" in mails["admin@club.test"].text
    for seat in (ann, bob):
        assert "delay" in mails[seat.email].subject and "last words" not in mails[seat.email].text

    judges.install(tmp_path)
    await club.wait(seconds=5)
    assert (await reports(ann, game, 2))["report-0.txt"] == b"Seat 0 after 2 lines\nnorth\n"
    assert await alerts(club) == {}


async def test_a_judge_that_is_missing_is_tried_until_it_is_back(club, ann, bob, tmp_path):
    game = await club.lobby(**TALLIED)
    (tmp_path / "judges" / "tally.toml").unlink()
    await bob.post(f"{game}/join")
    for _ in range(7):
        await club.wait(hours=1)
    assert "no judge called 'tally'" in str(await alerts(club))
    assert sum("delay" in line for line in await club.log(game)) == 1
    judges.install(tmp_path)
    await club.wait(hours=1)
    assert await club.step(game) == 1


async def test_a_retry_has_the_same_seed(club, game, ann, bob, tmp_path):
    judges.install(tmp_path, "[ $1 = turn ] && cat game.json && exit 1")
    for seat in (ann, bob):
        await seat.send(game, 1, "go\n")
    await club.work()
    [alert] = (await alerts(club)).values()
    await club.admin.post(f"/admin{game}/force", {"step": 1}, 409)
    judges.install(tmp_path)
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    await club.work()
    assert (await reports(ann, game, 2))["game.json"].decode() in alert


@pytest.mark.parametrize("kind", ["text", "file"])
@pytest.mark.parametrize("then", ["force", "deadline", "mend"])
async def test_the_admin_sends_back_the_orders_that_crash_it(club, ann, bob, tmp_path, kind, then):
    judges.install(tmp_path, orders=kind)
    game = await club.game(**TALLIED, clock={"limit": "PT1H", "on_timeout": "skip"})
    back = f"/admin{game}/send-back"
    await club.admin.post(back, {"seat": "Bob"}, 409)
    await upload(ann, game, 1, "a", b"north\n")
    await upload(bob, game, 1, "b", b"BOOM\n")
    await club.wait(hours=3)
    await club.mail()
    await ann.post(back, {"seat": "Bob"}, 403)
    assert (await club.admin.post(back, {"seat": "Bob"}))["waiting_for"] == ["Bob"]
    assert "sent Bob's orders for turn 1 back" in (await club.mail("Bob"))[0].text
    assert (await bob.get(f"{game}/steps/1/orders"))["text"] == ["BOOM\n"] * (kind == "text")
    if then == "force":
        await club.admin.post(f"/admin{game}/force", {"step": 1})
    elif then == "mend":
        await upload(bob, game, 1, "b", b"south\n")
    await club.wait(minutes=61 if then == "deadline" else 0)
    lines = 2 if then == "mend" else 1
    assert (await reports(ann, game, 2))[
        "report-0.txt"
    ] == b"Seat 0 after %d lines\nnorth\n" % lines


async def test_while_a_judge_runs_other_games_go_on_and_a_rewind_overtakes_it(
    club, game, ann, bob, tmp_path, monkeypatch
):
    monkeypatch.setattr(resolve, "ANSWER_WITHIN", 0)
    began, gate = tmp_path / "began", tmp_path / "gate"
    wait = f"[ $1 = turn ] && touch {began} && until [ -e {gate} ]; do sleep 0.05; done"
    judges.install(tmp_path, first=wait, sandbox=False)
    for seat in (ann, bob):
        await seat.send(game, 1, "lost\n")
    await until(began.exists)
    await ann.send(game, 1, "too late\n", 409)
    other = await club.game(options=FACE_OFF)
    for seat in (ann, bob):
        await seat.send(other, 1, HOLD[seat.name])
    await club.admin.post(f"/admin{game}/rewind", {"to_turn": 1})
    gate.touch()
    await club.work()
    assert (await club.step(other), await club.step(game)) == (2, 2)
    assert await reports(ann, game, 2) == await reports(ann, game, 1)
