"""Judges that misbehave. Each ends by itself too, so it is harmless if a limit fails."""

import asyncio
import os
import select
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psutil
import pytest

from tests.harness.processes import wait_until
from tests.judges.scripts import (
    needs_bubblewrap,
    rehearsal,
    shell_judge,
    with_and_without_sandbox,
)
from turnpost import judges
from turnpost.judges import sandbox as walls
from turnpost.settings import Settings

LOW = {"memory_mb": 40, "processes": 10, "disk_mb": 2, "files": 50, "output_mb": 1}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Where the runs have their folders."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def nap():
    """A sleep of a minute, which can be told from all others."""
    return f"sleep 60.{uuid.uuid4().int}"


def running(command):
    return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == command.split()]


@with_and_without_sandbox
@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("kill -SEGV $$", "Segmentation fault"),
        ("for n in $(seq 16); do setsid $NAP & done; wait", "more than 10 processes"),
        ("for n in $(seq 16); do (setsid $NAP &); done; $NAP", "more than 10 processes"),
        ("head -c 8M /dev/zero >state/big; exit 0", "wrote more than 2 MB"),
        ("for n in 1 2 3; do head -c 1M /dev/zero >$TMPDIR/$n; done; $NAP", "more than 2 MB"),
        ("exec 3>a 4>b; rm a b; head -c 1500K /dev/zero | tee /dev/fd/3 >&4; $NAP", "than 2 MB"),
        (": >a; fallocate --keep-size -l 8M a", "wrote more than 2 MB"),
        ("touch $(seq 80); $NAP", "more than 50 files"),
        ("yes | head -c 4M; $NAP", "printed more than 1 MB"),
        ("(head -c 50M /dev/zero; $NAP) | tail -c 50M", "more than 40 MB of memory"),
    ],
)
async def test_a_run_past_a_limit_is_stopped_whole(tmp_path, scratch, nap, sandbox, script, fault):
    judge = shell_judge(f"NAP='{nap}'; echo began; {script}", sandbox=sandbox, limits=LOW)
    with pytest.raises(judges.Failed, match=fault) as raised:
        await rehearsal(tmp_path, judge).play({})
    assert raised.value.output.startswith("began") and len(raised.value.output) < 70_000
    assert not running(nap) and not any(scratch.iterdir())


@needs_bubblewrap
def test_for_an_ordinary_user_the_kernel_stops_forks_that_no_warden_sees():
    script = "for n in $(seq 40); do sleep 5 & echo $n; done"
    user = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
    with tempfile.TemporaryDirectory(dir="/tmp") as place:
        Path(place).chmod(0o755)
        folder = judges.Folder(Path(place))
        folder.lay_out(judges.Game(turn=0, settings={}, seats=[]), with_state=True)
        command = walls.command(shell_judge(script, limits=LOW), folder, "new", [])
        done = subprocess.run(command, capture_output=True, text=True, cwd=place, **user)
    assert LOW["processes"] <= len(done.stdout.split()) <= 2 * LOW["processes"], done.stderr


@with_and_without_sandbox
async def test_a_judge_gives_way_to_the_server(tmp_path, sandbox):
    judge = shell_judge("nice; cat /proc/self/oom_score_adj", sandbox=sandbox)
    niceness, first_to_go = map(int, (await rehearsal(tmp_path, judge).play({})).output.split())
    assert (niceness, first_to_go) == (min(os.nice(0) + 5, 19), 1000)


@with_and_without_sandbox
async def test_a_run_that_hangs_is_stopped(tmp_path, nap, sandbox):
    judge = shell_judge(f"trap '' TERM; exec >&- 2>&-; {nap}", sandbox=sandbox, timeout="PT0.3S")
    with pytest.raises(judges.Failed, match="ran out of time"):
        await rehearsal(tmp_path, judge).play({})
    assert not running(nap)


@with_and_without_sandbox
async def test_nothing_outlives_a_good_run_or_a_cancelled_one(tmp_path, scratch, nap, sandbox):
    await rehearsal(tmp_path, shell_judge(f"setsid {nap} &", sandbox=sandbox)).play({})
    assert not running(nap)
    run = asyncio.create_task(rehearsal(tmp_path, shell_judge(nap, sandbox=sandbox)).play({}))
    await asyncio.to_thread(wait_until, lambda: running(nap))
    run.cancel()
    with pytest.raises(asyncio.CancelledError):
        await run
    assert not running(nap) and not any(scratch.iterdir())


@with_and_without_sandbox
def test_a_killed_server_leaves_neither_its_judge_nor_its_folder(scratch, nap, sandbox):
    program = f"""
import asyncio, pathlib
from turnpost.judges import Judge, rehearsal
judge = Judge(title="Test", command=["sh", "-c", "{nap}"], sandbox={sandbox})
asyncio.run(rehearsal.Rehearsal(judge, [], {{}}, pathlib.Path()).play({{}}))
"""
    with subprocess.Popen([sys.executable, "-c", program]) as server:
        wait_until(lambda: running(nap))
        server.kill()
    wait_until(lambda: not running(nap) and not any(scratch.iterdir()), 30)


@needs_bubblewrap
async def test_a_judge_reads_what_it_is_given_but_nothing_of_the_servers(
    tmp_path, scratch, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TURNPOST_SMTP_PASSWORD", "private")
    private = ["data/turnpost.db", ".env", "club.db", "club.db-wal", "scratch/other-run/orders"]
    for name in [*private, "rules.txt", "data/judges/map.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("private\n" if name in private else f"{name}\n")
    (alias := tmp_path.with_name(f"{tmp_path.name}-alias")).symlink_to(tmp_path)
    settings = Settings(data_dir=tmp_path / "data", database_url="sqlite:///club.db")
    script = f"""
    for root in {tmp_path} {alias}; do
        cd $root; cat rules.txt data/judges/* {" ".join(private)}
    done
    env; cat /proc/[0-9]*/environ
    for place in {tmp_path} /usr /dev ""; do touch $place/turnpost-test && echo changed; done; true
    """
    for read_only in ([], [tmp_path, alias, tmp_path / "data/judges"]):
        judge = shell_judge(script, read_only=read_only)
        game = rehearsal(tmp_path / str(len(read_only)), judge, hidden=settings.private_paths)
        seen = (await game.play({})).output.splitlines()
        assert not [line for line in seen if "private" in line or line == "changed"]
        assert ({"rules.txt", "data/judges/map.txt"} <= set(seen)) == bool(read_only)


@needs_bubblewrap
async def test_a_program_is_found_through_a_link(tmp_path):
    (program := tmp_path / "version-2").write_text("#!/bin/sh\necho $1")
    program.chmod(0o755)
    (games := tmp_path / "games").mkdir()
    (games / "current").symlink_to(program)
    judge = judges.Judge(title="Test", command=[str(games / "current")], read_only=[games])
    assert (await rehearsal(tmp_path, judge).play({})).output == "new"


async def test_even_with_no_sandbox_the_environment_is_bare(tmp_path, monkeypatch):
    monkeypatch.setenv("TURNPOST_SMTP_PASSWORD", "private")
    left = await rehearsal(tmp_path, shell_judge("env", sandbox=False)).play({})
    assert "PATH=" in left.output and "private" not in left.output


@with_and_without_sandbox
async def test_only_the_sandbox_keeps_a_judge_from_a_loopback_server(tmp_path, sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"bash -c ': >/dev/tcp/127.0.0.1/{server.getsockname()[1]}'; true"
        await rehearsal(tmp_path, shell_judge(script, sandbox=sandbox)).play({})
        was_reached = bool(select.select([server], [], [], 0)[0])
    assert was_reached != sandbox


@pytest.mark.parametrize("refusal", [None, "echo 'bwrap: No permissions' >&2; exit 1"])
async def test_where_the_sandbox_cant_work_the_judge_isnt_run(tmp_path, monkeypatch, refusal):
    (bwrap := tmp_path / "bwrap").write_text(f"#!/bin/sh\n{refusal}")
    bwrap.chmod(0o755)
    monkeypatch.setattr(walls, "bubblewrap", lambda: refusal and str(bwrap))
    with pytest.raises(judges.Failed, match="`sandbox = false`"):
        await rehearsal(tmp_path, shell_judge(f"touch {tmp_path}/ran")).play({})
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("said", [b"", b'{"command": ["tr'])
def test_a_warden_whose_server_dies_before_it_has_its_job_ends_quietly(said):
    command = [sys.executable, "-P", judges.warden.__file__]
    ended = subprocess.run(command, input=said, capture_output=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
