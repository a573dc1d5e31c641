from urllib.parse import urljoin

import pytest

from tests.packaging.test_docs import PAGES
from turnpost.engine import registry


async def test_a_stranger_reaches_every_page_and_every_link_finds_its_heading(surfer):
    waiting, pages, links = ["/help"], {}, set()
    while waiting:
        if (path := waiting.pop()) in pages:
            continue
        pages[path] = page = await surfer.get(path)
        found = [node.attrs["href"] for node in page.tree.css("main a")]
        found = {urljoin(path, link) for link in found if "://" not in link}
        links |= found
        waiting += [link.partition("#")[0] for link in found]
        for picture in page.tree.css("main img"):
            answer = await surfer.http.get(picture.attrs["src"])
            assert answer.headers["Content-Type"] == "image/png"
    for path, _, anchor in (link.partition("#") for link in links if "#" in link):
        assert pages[path].tree.css(f'[id="{anchor}"]'), (path, anchor)
    titles = {page.read_text("utf-8").partition("\n")[0][2:].replace("`", "") for page in PAGES[1:]}
    assert titles <= {page.words("h1") for page in pages.values()}


@pytest.mark.parametrize(
    "path",
    ["nothing", "%00", "..%2FREADME", "rules/unknown", "rules/front/..%2Fruleset.py", "limits.md"],
)
async def test_nothing_else_is_served(surfer, path):
    await surfer.get(f"/help/{path}", 404)


async def test_a_plug_in_brings_its_own_pages_or_gets_a_bare_one(surfer, tmp_path, monkeypatch):
    (tmp_path / "rules.md").write_bytes("# Échecs\r\n\r\nMate.".encode("utf-8-sig"))
    (tmp_path / "secrets.py").write_text("text")
    monkeypatch.setattr(registry.rule_set("relay"), "help_folder", tmp_path)
    assert (await surfer.get("/help/rules/relay")).words("article h1") == "Échecs"
    await surfer.get("/help/rules/relay/secrets.py", 404)

    monkeypatch.setattr(registry.rule_set("relay"), "help_folder", None)
    assert registry.rule_set("relay").examples[0] in (await surfer.get("/help/rules/relay")).words()


async def test_the_mail_the_form_and_the_game_link_to_the_rules(club, surfer, ann, bob):
    game = await club.lobby(rules="front")
    [invitation] = await club.mail("Bob")
    await bob.post(f"{game}/join")
    [turn] = await club.mail("Ann")
    for mail in invitation, turn:
        assert "http://club.test/help/rules/front" in mail.links
        assert 'href="http://club.test/help/rules/front"' in mail.html
    await surfer.sign_in(ann)
    for path in "/new", "/new/front", game:
        assert (await surfer.get(path)).tree.css('main a[href="/help/rules/front"]'), path
