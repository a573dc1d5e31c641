"""Chromium, and a live server for it to visit. A module that uses them has no async tests."""

import os
import shutil
from itertools import count

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.harness.club import Mail
from tests.harness.processes import ADMIN_TOKEN, Process, request, turnpost, wait_until

DESKTOP = {"viewport": {"width": 1366, "height": 850}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}

# Pages must work in Safari 16.5, so no test lets them use what came later.
WITHOUT_NEWER_BUILT_INS = """{
  const drop = (from, names) => names.split(" ").forEach((name) => delete from[name]);
  drop(Map, "groupBy"), drop(Object, "groupBy"), drop(Promise, "withResolvers try");
  drop(AbortSignal, "any"), drop(URL, "canParse parse"), drop(JSON, "rawJSON");
  drop(Set.prototype, "union intersection difference isSubsetOf isSupersetOf isDisjointFrom");
  drop(Iterator.prototype, "map filter find flatMap forEach some every reduce take drop toArray");
}"""

_numbers = count(1)


class Person:
    """A player, with a token for doing by the API what a test isn't about."""

    def __init__(self, site, token, name="Admin", email=None, **known):
        self.site, self.token, self.name, self.email = site, token, name, email
        vars(self).update(known)

    def call(self, method, path, body=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **options.pop("headers", {})}
        url = f"{self.site.url}/api/v1{path}"
        answer = request(method, url, json=body, headers=headers, **options)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def send(self, game, orders):
        """Commit orders, as text or as a list, once a step is open."""
        # The last commit may have been answered before the step that it closed was played.
        wait_until(lambda: self.get(game)["waiting_for"])
        path = f"{game}/steps/{self.get(game)['step']}/orders"
        if isinstance(orders, str):
            return self.call("PUT", path, content=orders, headers={"Content-Type": "text/plain"})
        return self.call("PUT", path, {"orders": orders})

    def mails(self):
        """Oldest first."""
        files = (self.site.process.folder / "data" / "mail" / "new").glob("*")
        raws = [file.read_bytes() for file in sorted(files, key=lambda f: f.stat().st_mtime_ns)]
        return [Mail(raw) for raw in raws if f"To: {self.email}".encode() in raw]

    def link(self, kind="play"):
        """The newest link of that kind in their mail, once there is one."""
        return wait_until(
            lambda: [url for mail in self.mails() for url in mail.links if f"/{kind}/" in url]
        )[-1]


class Site:
    def __init__(self, process):
        self.process, self.url = process, process.url
        self.admin = Person(self, ADMIN_TOKEN)

    def player(self, name):
        """A new player each time, so that tests can share the server."""
        new = {"name": name, "email": f"player{next(_numbers)}@club.test"}
        made = self.admin.post("/admin/players", new)
        return Person(self, made["token"], name, made["email"], id=made["id"])

    def game(self, rules, seats, join=True, **fields):
        """The path of a game. A seat is a `Person`, or as in the API."""
        people = [seat for seat in seats if isinstance(seat, Person)]
        listed = [{"name": s.name, "email": s.email} if s in people else s for s in seats]
        made = self.admin.post("/games", {"name": "Test", "rules": rules, "seats": listed} | fields)
        for person in people if join else ():
            person.post(f"/games/{made['id']}/join")
        return f"/games/{made['id']}"


class Visits:
    """Opens pages, each in a browser of its own, and collects what their consoles complain of."""

    def __init__(self, chromium):
        self.chromium, self.contexts, self.complaints = chromium, [], []

    def __call__(self, url, phone=False, **options):
        context = self.chromium.new_context(**(PHONE if phone else DESKTOP) | options)
        context.set_default_timeout(30_000)
        context.add_init_script(WITHOUT_NEWER_BUILT_INS)
        context.on("console", self._hear)
        context.on("weberror", lambda fault: self.complaints.append(fault.error.stack))
        self.contexts.append(context)
        page = context.new_page()
        page.goto(url)
        return page

    def seat(self, person, **options):
        """The game's page, by the newest link in their mail. It joins if they are only invited."""
        page = self(link := person.link(), **options)
        button = page.get_by_role("main").get_by_role("button").first
        # The link has lapsed if they have played by the API since it was mailed.
        while button.inner_text() == "Mail me a fresh link":
            button.click()
            page.get_by_text("A fresh link is on its way").first.wait_for()
            wait_until(lambda old=link: person.link() != old)
            page.goto(link := person.link())
        button.click()
        page.wait_for_url("**/games/*")
        return page

    def _hear(self, message):
        # Breaches of the content security policy are console errors too. A refused or
        # cut-off request is the page's to explain, but a missing file or a crash is a fault.
        expected = ("status of 401", "status of 409", "status of 422", "net::ERR_")
        missing = "status of 404" in message.text and "/static/" not in message.location["url"]
        if message.type == "error" and not missing and not any(e in message.text for e in expected):
            self.complaints.append(f"{message.text} ({message.location['url']})")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def as_member(person, visit, **options):
    page = visit(f"{person.site.url}/sign-in", **options)
    page.get_by_label("Mail address").fill(person.email)
    press(page, "Mail me a link")
    page.goto(person.link("sign-in"))
    press(page, "Sign in")
    page.wait_for_url(f"{person.site.url}/")
    return page


def as_admin(site, visit, **options):
    link = turnpost(site.process.folder, "admin", "link").stdout.strip()
    assert link.startswith(f"{site.url}/")
    page = visit(link, **options)
    press(page, "Sign in")
    page.wait_for_url(f"{site.url}/")
    return page


def assert_accessible(page):
    # Preloading would fetch an `@import` from the wrong address.
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, options=options).response["violations"]
    serious = [
        (fault["id"], [node["html"] for node in fault["nodes"][:3]])
        for fault in found
        if fault["impact"] in {"serious", "critical"}
    ]
    assert not serious, serious


def assert_fits(page):
    """Nothing makes the page scroll sideways."""
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def expect_step(page, step):
    """Wait until the board has been given that step."""
    expect(page.locator("#board")).to_have_attribute("data-step", str(step))


# Playwright keeps an event loop running, which would break the async tests of later modules.
@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium isn't installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Process(tmp_path_factory.mktemp("site")) as process:
        yield Site(process)


@pytest.fixture
def visit(chromium):
    visits = Visits(chromium)
    yield visits
    for context in visits.contexts:
        context.close()
    assert not visits.complaints, visits.complaints
