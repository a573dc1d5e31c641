import re
import socket

import pytest

from tests.harness.processes import turnpost


def test_the_demo_keeps_to_its_own_folder_and_leaves_a_save_that_verifies(tmp_path, monkeypatch):
    scratch, real = tmp_path / "scratch", tmp_path / "real"
    scratch.mkdir()
    real.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    (real / ".env").write_text(f"TURNPOST_DATABASE_URL=sqlite:///{real}/real.db\n")
    with socket.create_server(("127.0.0.1", 0)) as trap:
        address = f"127.0.0.1:{trap.getsockname()[1]}"
        with monkeypatch.context() as patch:
            patch.setenv("http_proxy", f"http://{address}")
            patch.setenv("no_proxy", "")
            done = turnpost(real, "demo", smtp_url=f"smtp://{address}", rate_limit="nonsense")
        trap.setblocking(False)
        with pytest.raises(BlockingIOError):
            trap.accept()

    assert (done.returncode, done.stderr) == (0, "")
    assert [path.name for path in real.iterdir()] == [".env"]
    assert re.findall(r"^Turn (\d)$", done.stdout, re.M) == ["1", "2", "3", "4"]
    assert "Subject: [Demo] Your move: turn 2" in done.stdout
    save, record = re.findall(r"^(?:Save file|Record): (.+)", done.stdout, re.M)
    assert "Your saves agree" in turnpost(scratch, "verify", record, save).stdout
