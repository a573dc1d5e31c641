import re

from tests.harness.club import FACE_OFF
from turnpost import web

MARKUP = "<x-a>\"'><x-b y="


async def test_a_form_needs_its_key_and_must_not_come_from_another_site(club, ann, surfer):
    game = await club.game()
    action, fields = (await surfer.take_seat("Ann")).form("Surrender")
    fields["form_answer"] = "yes"
    for key in ("", "guessed", "é"):
        await surfer.request("POST", action, 403, data=fields | {"form_key": key})
    for site in ("cross-site", "same-site"):
        await surfer.request("POST", action, 403, data=fields, headers={"Sec-Fetch-Site": site})
    await surfer.request("POST", f"/api/v1{game}/surrender", 401)
    assert (await ann.get(game))["status"] == "playing"
    await surfer.request("POST", action, data=fields)
    assert (await ann.get(game))["status"] == "finished"


async def test_every_page_route_that_posts_asks_for_the_form_key(club, surfer):
    game = await club.game()
    await surfer.sign_in_as_admin()
    routes = [route for module in web.ROUTERS for route in module.router.routes]
    paths = {route.path for route in routes if "POST" in route.methods} - {"/unsubscribe/{code}"}
    assert len(paths) > 30
    for path in paths:
        url = re.sub(r"\{\w+\}", "1", path.replace("/games/{id}", game))
        assert "isn't from this site" in (await surfer.request("POST", url, 403)).words(), path


async def test_markup_in_names_and_messages_stays_text_on_every_page(club, surfer):
    ann = await club.player("Ann")
    await ann.json("PATCH", "/me", {"name": MARKUP})
    seats = [{"name": MARKUP, "email": ann.email, "team": MARKUP}, {"name": "Bot", "bot": True}]
    new = {"name": MARKUP, "rules": "conquest", "seats": seats}
    game = f"/games/{(await ann.post('/games', new))['id']}"
    await ann.post(f"{game}/messages", {"text": MARKUP})
    await ann.post(f"{game}/pause")
    await surfer.sign_in(ann)
    paths = ["/", "/settings", "/new/conquest", game, f"{game}/older/messages", f"{game}/older/log"]
    pages = [await surfer.get(path) for path in paths]
    pages.append(await pages[3].press("Commit", {"orders": f"deploy 5 </textarea>{MARKUP}"}, 422))
    await surfer.sign_in_as_admin()
    paths = ["/games", game, "/players", f"/players/{ann.id}"]
    for page in pages + [await surfer.get(f"/admin{path}") for path in paths]:
        assert "&lt;x-a&gt;" in page.html and "<x-" not in page.html, page.path


async def test_pages_allow_nothing_inline_and_nothing_from_another_host(club, surfer):
    game = await club.game(options=FACE_OFF)
    await surfer.take_seat("Ann")
    for path in ("/", "/docs", "/sign-in", game):
        page = await surfer.get(path)
        policy = page.answer.headers["content-security-policy"]
        assert set(re.findall(r"'\S+?'|\S+:\S*|\*", policy)) == {"'none'", "'self'"}
        assert page.answer.headers["referrer-policy"] == "no-referrer"
        assert not page.tree.css("style, [style], script:not([src])")
        for loaded in page.tree.css("script, link, img"):
            address = loaded.attrs.get("src") or loaded.attrs["href"]
            assert re.match(r"/\w", address) and (await surfer.get(address)).html


async def test_errors_are_pages_except_in_the_api(club, surfer):
    game = await club.game()
    page = await surfer.take_seat("Ann")
    action, fields = page.form("Send")
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    for error in [
        await surfer.get("/nowhere", 404),
        await surfer.get("/static/nothing.js", 404),
        await surfer.get(f"{game}/steps/99999999999/report", 422),
        await surfer.get(f"{game}/older/log?cursor=%00", 422),
        await surfer.request("PUT", "/", 405),
        await page.press("Send", {"text": "x" * 3 * 2**20}, 413),
        await page.press("Send", {"text": "a\0b"}, 422),
        await surfer.request("POST", action, 422, data={str(n): "" for n in range(1001)}),
        await surfer.request("POST", action, 422, content=b"junk", headers=broken),
        await surfer.request("POST", action, 422, data=fields, files={"text": b"file"}),
    ]:
        assert error.words("[role=alert]"), error.html
    assert (await surfer.get("/api/v1/nowhere", 404)).answer.json()["status"] == 404


async def test_the_reference_shows_every_route_and_the_document_has_no_page(club, surfer):
    page, document = await surfer.get("/docs"), (await surfer.get("/openapi.json")).answer.json()
    assert all(path.startswith(("/api/v1/", "/healthz")) for path in document["paths"])
    listed = {node.text() for node in page.tree.css(".operation summary code")}
    assert listed == document["paths"].keys()
    assert "deploy 5 Alaska" in page.words("#put_orders")
    assert "Winter league" in page.words("#create_game")


async def test_the_front_page_and_the_reference_need_no_token_and_show_no_game(club, surfer):
    await club.game(name="Secret league")
    for path in ("/", "/docs"):
        page = await surfer.get(path)
        assert page.path == path and page.words("h1") and "Secret league" not in page.html
