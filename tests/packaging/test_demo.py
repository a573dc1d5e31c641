import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from tests.harness.processes import environment, turnpost, wait_until
from tests.web.surfer import Page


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


def test_a_finished_season_is_served_until_it_is_stopped(tmp_path):
    command = [sys.executable, "-m", "turnpost", "demo", "--season"]
    scratch, output = tmp_path / "scratch", tmp_path / "output"
    scratch.mkdir()
    with output.open("w") as log:
        variables = environment(tmp_path) | {"TMPDIR": str(scratch)}
        demo = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
    try:
        wait_until(lambda: "Ctrl-C" in output.read_text() or demo.poll() is not None, 300)
        _, link, *pages = re.findall(r"http://[^\s,]+", output.read_text())
        with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as browser:
            question = Page(None, browser.get(link))
            action, fields = question.form(question.buttons[0])
            browser.post(httpx.URL(link).join(action), data=fields, headers={"Origin": "null"})
            texts = [Page(None, browser.get(page)).words() for page in pages]
        assert len(texts) == 3 and all("Demo A" in text and "Demo D" in text for text in texts)
        demo.send_signal(signal.SIGINT)
        assert demo.wait(60) == 0 and "Traceback" not in output.read_text()
        assert not list(scratch.glob("turnpost-demo-*"))
    finally:
        demo.kill()
