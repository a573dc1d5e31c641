import pytest

from tests.harness.processes import request, wait_until
from tests.web.boards.conquest_page import position
from tests.web.webkit import running_webkit


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    with running_webkit(tmp_path_factory.mktemp("webkit")) as browser:
        browser.call("POST", "/window/rect", width=500, height=900)
        yield browser


def take_seat(webkit, person):
    webkit.open(person.link())
    webkit.click("main button")
    # A search that began on the old page would fail as that page goes.
    wait_until(lambda: "/games/" in webkit.call("GET", "/url"))


def test_a_turn_of_conquest_is_played_by_clicking(site, webkit):
    ann, bob = site.player("Ann"), site.player("Bob")
    start = position(Alaska=("Ann", 20), Peru=("Bob", 1))
    game = site.game("conquest", [ann, bob], options={"position": start})
    names = [land["name"] for land in ann.get("/maps/world")["territories"]]
    alaska, yukon = (f".marker[data-land='{names.index(name)}']" for name in ("Alaska", "Yukon"))
    take_seat(webkit, ann)

    for marker in [*[alaska] * 6, yukon]:
        webkit.click(f"{marker} .reach")
    webkit.shows("Draft saved")
    bob.send(game, "deploy 5 Peru")
    webkit.press("Commit")

    webkit.find("#board[data-step='2']")
    webkit.shows("Ann captured Yukon from Alaska")
    assert webkit.run(f'return document.querySelector("{yukon} .armies").textContent') == "23"


def test_a_relays_file_is_uploaded(site, webkit, tmp_path):
    ann, bob = site.player("Ann"), site.player("Bob")
    game = site.game("relay", [ann, bob])
    save = tmp_path / "turn 1.sav"
    save.write_bytes(b"\0one\r\n" * 9999)
    take_seat(webkit, ann)

    webkit.type("#file", str(save))
    webkit.press("Upload")

    webkit.shows("Waiting for Bob")
    as_bob = {"Authorization": f"Bearer {bob.token}"}
    passed = request("GET", f"{site.url}/api/v1{game}/steps/2/save", headers=as_bob)
    assert passed.content == save.read_bytes()
