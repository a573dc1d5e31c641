"""WebKit, Safari's engine, driven over the WebDriver protocol on a screen of its own.

Playwright drives only its own build of WebKit, which Debian doesn't have.
"""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.harness.processes import free_port, wait_until

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
"""The key under which the protocol gives an element's id."""


class WebKit:
    def __init__(self, http):
        self.http, self.session = http, ""
        self.session = "/" + self.call("POST", "", capabilities={})["sessionId"]
        self.call("POST", "/timeouts", implicit=60_000)

    def call(self, method, path, **body):
        sent = body if method == "POST" else None
        answer = self.http.request(method, f"/session{self.session}{path}", json=sent)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def open(self, url):
        self.call("POST", "/url", url=url)

    def find(self, selector):
        """By CSS, or by XPath if it starts with a slash. It waits for the element."""
        using = "xpath" if selector.startswith("/") else "css selector"
        return f"/element/{self.call('POST', '/element', using=using, value=selector)[_ELEMENT]}"

    def click(self, selector):
        self.call("POST", f"{self.find(selector)}/click")

    def press(self, label):
        self.click(f"//button[normalize-space()='{label}' and not(@disabled)]")

    def type(self, selector, text):
        self.call("POST", f"{self.find(selector)}/value", text=text)

    def run(self, script):
        return self.call("POST", "/execute/sync", script=script, args=[])

    def shows(self, text):
        wait_until(lambda: text in self.run("return document.body.innerText"))


@contextmanager
def running_webkit(folder):
    if not all(map(shutil.which, ("WebKitWebDriver", "xvfb-run"))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("WebKit's driver isn't installed")
    port = free_port()
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x1000x24"]
    driver = subprocess.Popen(
        [*screen, "WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"],
        env=os.environ | {"HOME": str(folder), "TMPDIR": str(folder)},
        start_new_session=True,
    )

    def is_ready():
        assert driver.poll() is None
        with suppress(httpx.TransportError):
            return http.get("/status").is_success

    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as http:
            wait_until(is_ready)
            yield WebKit(http)
    finally:
        # The screen, the driver and the browser are all in its group.
        os.killpg(driver.pid, signal.SIGTERM)
        driver.wait()
