"""A browser without scripts: it keeps cookies, follows redirects and submits forms."""

import httpx
from selectolax.lexbor import LexborHTMLParser

from turnpost.service.players import authentication


class Page:
    def __init__(self, surfer, answer):
        self.surfer, self.answer = surfer, answer
        self.html, self.path = answer.text, answer.url.path
        self.tree = LexborHTMLParser(answer.text)

    def words(self, selector="main"):
        return " ".join(" ".join(n.text(separator=" ") for n in self.tree.css(selector)).split())

    @property
    def buttons(self):
        return [button.text(strip=True) for button in self.tree.css("main button:not([hidden])")]

    def value(self, name):
        return _fields(self.tree)[name]

    def form(self, button, within=""):
        """Where the form with that button goes, and what it would send."""
        for form in self.tree.css(f"{within} form"):
            for one in form.css("button"):
                if button in (one.text(strip=True), one.attrs.get("aria-label")):
                    own = {one.attrs["name"]: one.attrs["value"]} if "name" in one.attrs else {}
                    return form.attrs.get("action") or str(self.answer.url), _fields(form) | own
        raise AssertionError(f"no button {button!r} among {self.buttons}")

    async def press(self, button, typed=None, status=200, within="", files=None, answer="Yes"):
        """If the form asks first, it gets `answer`. With None, the question is the result."""
        action, fields = self.form(button, within)
        assert (typed or {}).keys() <= fields.keys() | {"winners"}, "there is no such field"
        # What a browser sends under `Referrer-Policy: no-referrer`.
        options = {"data": fields | (typed or {}), "files": files, "headers": {"Origin": "null"}}
        if "form_question" not in fields or "form_answer" in fields:
            return await self.surfer.request("POST", action, status, **options)
        question = await self.surfer.request("POST", action, **options)
        return await question.press(answer, status=status) if answer else question


class Surfer:
    def __init__(self, club):
        self.club = club
        self.http = httpx.AsyncClient(
            transport=httpx.ASGITransport(club.app),
            base_url=club.server.settings.base_url,
            follow_redirects=True,
        )

    async def request(self, method, url, status=200, **options):
        page = Page(self, await self.http.request(method, url, **options))
        assert page.answer.status_code == status, page.words() or page.html
        await self.club.work()
        return page

    async def get(self, url, status=200, **options):
        return await self.request("GET", url, status, **options)

    async def follow(self, link):
        """Open a mailed link, and press its first button unless it leads straight on."""
        page = await self.get(link)
        if page.answer.history:
            return page
        return await page.press(page.buttons[0])

    async def sign_in(self, player):
        await (await self.get("/sign-in")).press("Mail me a link", {"email": player.email})
        return await self.follow(link(await self.club.mail(player.name), "sign-in"))

    async def sign_in_as_admin(self):
        return await self.follow(await authentication.admin_link(self.club.server))

    async def take_seat(self, name):
        """By the newest link in the mail that is due."""
        return await self.follow(link(await self.club.mail(name)))


def link(mails, kind="play"):
    return [url for mail in mails for url in mail.links if f"/{kind}/" in url][-1]


def _fields(node):
    fields, sent = {}, {}
    for one in node.css("input[name], textarea[name], select[name]"):
        name, kind = one.attrs["name"], one.attrs.get("type")
        if one.tag == "select":
            chosen = one.css_first("option[selected]") or one.css_first("option")
            fields[name] = chosen.attrs.get("value") or ""
        elif one.tag == "textarea":
            fields[name] = one.text().replace("\n", "\r\n")
        elif kind != "file" and (kind != "checkbox" or "checked" in one.attrs):
            sent.setdefault(name, []).append(one.attrs.get("value") or "")
    return fields | {name: values if values[1:] else values[0] for name, values in sent.items()}
