"""Every page on the narrowest phone, with the longest names. The boards have their own tests."""

import re

from tests.harness.cups import GAME
from tests.harness.processes import wait_until
from tests.web.browser import Person, as_admin, press
from turnpost import web

NARROW = {"phone": True, "viewport": {"width": 320, "height": 640}}
LONG = "W" * 98
NOT_PAGES = re.compile(
    r"^/static/|^/api/|^/previews/|\.\w+$|/(uploads|files)/|/(save|record|board)$"
)

TOO_WIDE = """() => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  const scrolls = (one) => one === document.documentElement
    ? one.scrollWidth > 320
    : /auto|scroll/.test(getComputedStyle(one).overflowX) && one.scrollWidth > one.clientWidth;
  const wide = [...document.querySelectorAll("*")].filter(scrolls);
  const out = (one) => one.getBoundingClientRect().right > 321 || one.scrollWidth > 320;
  const cause = (one) => [one, ...one.querySelectorAll("*")].findLast(out) ?? one;
  return wide.map((one) => cause(one).outerHTML.slice(0, 100));
}"""
LINKS = """() => [...document.links].filter((a) => a.origin === location.origin)
  .map((a) => a.pathname + a.search)"""


def long_named(site, number):
    new = {"name": f"{LONG}{number}", "email": f"{'w' * 60}{number}@{'w' * 60}.{'w' * 60}.test"}
    made = site.admin.post("/admin/players", new)
    return Person(site, made["token"], **new, id=made["id"])


def kind_of(address):
    """Pages that differ only in an id or a parameter are of one kind."""
    return re.sub(r"\b[0-9a-z]{16}\b|\b\d+\b", "*", address.partition("?")[0])


class Walk:
    def __init__(self, site):
        self.site, self.seen, self.faults = site, set(), []

    def check(self, page):
        address = page.url.removeprefix(self.site.url)
        self.seen.add(kind_of(address))
        self.faults += [f"{address}: {fault}" for fault in page.evaluate(TOO_WIDE)]

    def visit(self, page, *addresses):
        """Those pages, and one of each kind that can be reached from them."""
        queue = list(addresses)
        for address in queue:
            assert page.goto(self.site.url + address).ok, address
            self.check(page)
            for link in page.evaluate(LINKS):
                if not (NOT_PAGES.search(link.partition("?")[0]) or kind_of(link) in self.seen):
                    self.seen.add(kind_of(link))
                    queue.append(link)

    def press(self, page, address, *buttons):
        page.goto(self.site.url + address)
        self.check(page)
        for name in buttons:
            with page.expect_navigation():
                page.get_by_role("button", name=name, exact=True).first.press("Enter")
            self.check(page)


def test_nothing_scrolls_sideways_at_320_px(site, visit):
    ann, bob, cat = (long_named(site, number) for number in range(3))
    seats = [{"name": one.name, "email": one.email, "team": one.name} for one in (ann, bob, cat)]
    common = {"name": LONG, "clock": {"limit": "P3D"}}

    def hosted(rules, seats, guests, **more):
        made = ann.post("/games", common | {"rules": rules, "seats": seats} | more)
        for guest in guests:
            guest.post(f"/games/{made['id']}/join")
        return f"/games/{made['id']}"

    game, over = hosted("conquest", seats, [bob, cat]), hosted("conquest", seats, [bob, cat])
    pair = [{"name": one.name, "email": one.email} for one in (ann, bob)]
    relay = hosted("relay", pair, [bob])
    lobby = hosted("conquest", [*pair, {"name": LONG, "open": True}], [])
    homes = {ann: "Alaska", bob: "Peru"}
    starts = [{"territory": home, "owner": one.name, "armies": 1} for one, home in homes.items()]
    options = {"move_order": "no_luck_cycle", "position": starts}
    timed = hosted("conquest", pair, [bob], options=options)
    for one, home in homes.items():
        one.post(f"{timed}/begin")
        one.send(timed, f"deploy 5 {home}")
    site.admin.post(f"/admin{game}/force", {"step": 1})
    site.admin.post(f"/admin{over}/end", {"winners": [ann.name]})
    bob.post(f"{game}/messages", {"text": LONG * 3})
    bob.post(f"{game}/proposals", {"act": "end", "winners": [bob.name]})
    ann.call("PUT", f"{relay}/steps/1/save?filename={LONG}", content=b"save")
    site.admin.post(
        "/admin/mail/inbound",
        content=f"Content-Type: multipart/encrypted\r\nFrom: {ann.email}\r\n\r\n",
    )
    cups = []
    for format in ("round_robin", "swiss", "double_knockout", "ladder", "knockout"):
        new = {"name": LONG, "format": format, "game": GAME, "entrants": [bob.id, cat.id, ann.id]}
        cups.append(f"/competitions/{site.admin.post('/competitions', new)['id']}")
    for cup in cups[:-1]:
        site.admin.post(f"{cup}/start")
    walk = Walk(site)

    stranger = visit(site.url, **NARROW)
    walk.visit(stranger, "/", "/address/x", "/unsubscribe/x", "/sign-in/x")
    stranger.goto(f"{site.url}/nowhere")
    walk.check(stranger)
    [invitation] = wait_until(lambda: [m for m in bob.mails() if f"{LONG} (open" in m.text])
    walk.press(stranger, f"/play/{invitation.link_secret}", "Decline")

    page = visit(f"{site.url}/sign-in", **NARROW)
    page.locator("[name=email]").fill(ann.email)
    press(page, "Mail me a link")
    page.get_by_text("Look in your mail").wait_for()
    walk.check(page)
    walk.press(page, ann.link("sign-in").removeprefix(site.url), "Sign in")
    games = [f"{path}?view=text" for path in (game, timed, over, relay, lobby)]
    older = [f"{game}/older/messages", f"{game}/older/log", f"{relay}/older/files"]
    walk.visit(page, *games, *older, *cups, "/")
    walk.press(page, "/settings", "Make an API token")
    walk.press(page, lobby, "Start without them", "Yes")

    admin = as_admin(site, visit, **NARROW)
    walk.visit(admin, lobby.replace("games", "seats"))
    walk.press(admin, "/admin/import")
    admin.locator("[name=cells]").fill(f"{LONG},x{ann.email},America/North_Dakota/New_Salem")
    press(admin, "Check the list")
    admin.get_by_text("New members").wait_for()
    walk.check(admin)
    walk.visit(admin, cups[0], "/", "/admin", f"/admin{game}", f"/admin/players/{ann.id}")
    walk.visit(admin, "/admin/players?search=www", "/admin/games?search=www")
    walk.press(admin, "/admin/maildir", "Read")
    walk.press(admin, f"/admin{game}", "Look at the hidden state", "Yes")
    walk.press(admin, f"/admin/players/{ann.id}", "Issue a new token", "Yes")
    assert not walk.faults, "\n".join(walk.faults)

    routes = [route for module in web.ROUTERS for route in module.router.routes]
    for route in routes:
        if "GET" in route.methods and not NOT_PAGES.search(route.path):
            assert any(map(route.path_regex.match, walk.seen)), f"{route.path} wasn't visited"
