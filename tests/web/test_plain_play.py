import json

import pytest

from tests.harness.club import FACE_OFF, HOLD
from tests.saves.made import PASSWORD, civ6
from tests.shared import DATA, needs_shared_data
from tests.web.surfer import Surfer
from turnpost.engine import registry

BOT = {"name": "Bot", "bot": True}


async def test_a_turn_is_drafted_checked_committed_and_taken_back_as_text(club, ann, bob, surfer):
    game = await club.game(options=FACE_OFF)
    page = await surfer.take_seat("Ann")
    page = await page.press("Save as a draft", {"orders": "deploy 2 alaska"})
    assert page.value("orders") == "deploy 2 Alaska"
    page = await page.press("Check", {"orders": HOLD["Ann"]})
    assert (await ann.get(game))["waiting_for"] == ["Ann", "Bob"]
    page = await page.press("Commit")
    assert (await ann.get(game))["waiting_for"] == ["Bob"]
    page = await page.press("Take back")
    assert (await ann.get(game))["waiting_for"] == ["Ann", "Bob"]

    await bob.send(game, 1, HOLD["Bob"])
    page = await page.press("Commit")
    assert "Alaska: 15 armies" in page.words("#position")
    assert "Bob deployed 5" in page.words("#news")
    assert "Ann deployed 5" in (await surfer.get(f"{game}/steps/1/report")).words()
    save = await surfer.get(page.tree.css_first("#elsewhere a").attrs["href"])
    assert save.answer.content == (await ann.request("GET", f"{game}/steps/2/save")).content


async def test_problems_are_shown_by_line_and_the_typed_text_is_kept(club, surfer):
    await club.game(options=FACE_OFF)
    typed = "\r\ndeploy 5 Alaska\r\nmove 3 Alaska to Yukkon"
    page = await (await surfer.take_seat("Ann")).press("Commit", {"orders": typed}, 422)
    assert "Line 3, move 3 Alaska to Yukkon" in page.words(".problem")
    assert page.value("orders") == typed


async def test_a_first_line_that_looks_like_an_order_is_no_title(club, ann, surfer):
    game = await club.game(options=FACE_OFF)
    typed = f"4 Alaska -> Yukon\r\n{HOLD['Ann']}"
    page = await (await surfer.take_seat("Ann")).press("Commit", {"orders": typed}, 422)
    assert "did you mean move 4 Alaska -> Yukon" in page.words(".problem")
    assert "Ann" in (await ann.get(game))["waiting_for"]


async def test_orders_for_a_step_that_has_closed_are_refused_and_kept(club, ann, surfer):
    game = await club.game(options=FACE_OFF)
    page = await surfer.take_seat("Ann")
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    page = await page.press("Commit", {"orders": HOLD["Ann"]}, 409)
    assert "That move isn't open" in page.words("#problems")
    assert page.value("orders") == HOLD["Ann"]
    assert "Ann" in (await ann.get(game))["waiting_for"]


async def test_nothing_of_the_board_is_sent_before_begin(club, ann, bob, surfer):
    game = await club.game(options=FACE_OFF | {"move_order": "no_luck_cycle"})
    page = await surfer.take_seat("Ann")
    assert "Alaska" not in page.html and "<img class" not in page.html
    assert json.loads((await surfer.get(f"{game}/board")).html) == {"view": None}
    for path in ("position.svg", "steps/1/save", "steps/0/report"):
        await surfer.get(f"{game}/{path}", 409)
    await surfer.get(f"{game}/preview.svg", 404)

    page = await page.press("Begin")
    await bob.post(f"{game}/begin")
    await club.wait(seconds=20)
    await bob.send(game, 1, HOLD["Bob"])
    await club.wait(seconds=70)
    page = await page.press("Commit", {"orders": HOLD["Ann"]})
    assert "Ann Awaited 1 min 30.00 s Began Mon 4 Mar, 12:00:00 UTC" in page.words("#players")
    assert [row.text(strip=True) for row in page.tree.css("#players td:last-child")] == [
        "1st",
        "2nd",
    ]
    assert "You move 1st this turn" in page.words("#standing")
    assert page.words("#move-order ol") == "Ann Bob"


async def test_no_page_or_picture_holds_what_the_fog_hides(club, bob, surfer):
    hoard = {"territory": "Egypt", "owner": "Bob", "armies": 987654}
    game = await club.game(options={"position": [*FACE_OFF["position"], hoard]})
    await bob.send(game, 1, "deploy 5 Egypt\nmove 876543 Egypt to Arabia")
    page = await surfer.take_seat("Ann")
    await page.press("Commit", {"orders": HOLD["Ann"]})
    assert "111116" in json.dumps(await bob.get(f"{game}/view"))
    for path in ("", "?view=text", "/board", "/position.svg", "/steps/1/report", "/older/log"):
        seen = (await surfer.get(game + path)).html
        assert not any(secret in seen for secret in ("987654", "876543", "111116")), path


@pytest.mark.parametrize("rules", [n for n in registry.names() if registry.rule_set(n).has_bot()])
async def test_a_rule_set_without_a_board_is_played_by_text(club, ann, surfer, rules, monkeypatch):
    monkeypatch.setattr(registry.rule_set(rules), "board_folders", ())
    game = await club.game(("Ann", BOT), rules)
    page = await surfer.take_seat("Ann")
    if "Begin" in page.buttons:
        page = await page.press("Begin")
    assert not page.tree.css("#board, noscript") and page.words(".position")
    picture = await surfer.get(page.tree.css_first("img.picture").attrs["src"])
    assert picture.tree.css("svg polygon")
    await page.press("Check", {"orders": "nonsense"}, 422)
    assert "/api/v1/tokens" in page.words() and game in page.html


async def test_a_file_is_uploaded_downloaded_and_taken_back(club, ann, bob, surfer):
    game = await club.game(rules="relay")
    page = await surfer.take_seat("Ann")
    assert "Choose your save file" in (await page.press("Upload", status=422)).words()
    file = {"file": ("<b>turn 1.sav", b"\x00\xff\r\n")}
    refused = await page.press("Upload", {"note": "Hi", "lines": "next Zed"}, 422, files=file)
    assert refused.value("note") == "Hi"
    page = await page.press("Upload", {"note": "Your go"}, files=file)
    assert "<b>turn 1.sav" in page.words("#position table")

    bobs = Surfer(club)
    href = (await bobs.take_seat("Bob")).tree.css_first("#plain-orders a").attrs["href"]
    await bobs.get(href, 403, headers={"Sec-Fetch-Site": "cross-site"})
    assert (await bobs.get(href)).answer.content == b"\x00\xff\r\n"
    page = await page.press("Take it back")
    assert "taken back" in page.words("#position table")
    assert (await bob.get(game))["waiting_for"] == ["Ann"]


async def test_the_page_shows_a_saves_turn_and_leaders_and_takes_corrections(club, ann, surfer):
    game = await club.game(rules="relay")
    await ann.request("PUT", f"{game}/steps/1/save?filename=a.sav", content=civ6(36, [0]))
    page = await surfer.take_seat("Bob")
    assert "turn 36" in page.words("#standing") and "Bob Gandhi" in page.words("#players")
    page = await page.press("Upload", {"lines": "side Cleopatra"})
    assert "Ann Gandhi" in page.words("#players") and PASSWORD not in page.answer.text

    page, file = await Surfer(club).take_seat("Ann"), {"file": ("b.sav", civ6(36, [0], body=b"1"))}
    page = await page.press("Upload", status=422, files=file)
    assert "This save is still your turn: end it in the game, and save again" in page.words()
    await page.press("Upload", {"lines": "send anyway"}, files=file)
    assert (await ann.get(game))["waiting_for"] == ["Bob"]


@needs_shared_data
async def test_a_real_move_passes_by_the_page_with_its_bytes_unchanged(club):
    game = await club.game(["Ann", "Bob", "Cy"], "relay")
    page = await Surfer(club).take_seat("Ann")
    for step, when, seat in [(2, "before", "Bob"), (3, "after", "Cy")]:
        save = DATA / f"saves/newSlack19-{when}.Civ5Save"
        await page.press("Upload", files={"file": (save.name, save.read_bytes())})
        page = await Surfer(club).take_seat(seat)
        fetched = await page.surfer.http.get(f"{game}/steps/{step}/save")
        assert fetched.content == save.read_bytes()
    assert "turn 19" in page.words("#standing") and "Cy Casimir" in page.words("#players")


@pytest.mark.settings(max_file_mb=1)
async def test_a_file_over_the_limit_is_refused_by_name(club, surfer):
    await club.game(rules="relay")
    page = await surfer.take_seat("Ann")
    for size in (2**20 + 1, 4 * 2**20):
        refused = await page.press("Upload", status=413, files={"file": ("big", b"x" * size)})
        assert "at most 1 MB" in refused.words()


async def test_a_paused_games_page_says_where_each_file_is(club, ann, bob, surfer):
    game = await club.game(["Ann", "Bob", "Cy"], "relay")
    other = Surfer(club)
    await other.sign_in(bob)
    await surfer.sign_in(ann)
    await (await surfer.get(game)).press("Upload", files={"file": ("a.sav", b"Ann's")})
    await club.admin.post(f"/admin{game}/pause")
    typed, file = {"lines": "next Ann"}, {"file": ("b.sav", b"Bob's")}
    page = await (await other.get(game)).press("Upload", typed, files=file)
    assert "goes nowhere until the game resumes" in page.words() and "next Ann" in page.words()
    assert "passed on" not in page.words() + (await surfer.get(game)).words()

    async def linked(reader):
        links = (await reader.get(game)).tree.css("#position td a")
        return {a.text(): (await reader.get(a.attrs["href"])).html for a in links}

    assert await linked(other) == {"b.sav": "Bob's"}
    await other.get(f"{game}/steps/1/uploads/0", 404)
    await bob.post(f"{game}/surrender")
    assert await linked(other) == {}
    assert "never played" in (await other.get(game)).words("#position")
    await ann.post(f"{game}/surrender")
    assert await linked(other) == {"a.sav": "Ann's"}


async def test_text_replaces_no_list_unseen_and_the_draft_that_stands_is_shown(club, ann, surfer):
    game = await club.game(options=FACE_OFF)
    page = await surfer.take_seat("Ann")
    whole = [{"type": "deploy", "territory": "Alaska", "armies": 5}]
    await ann.send(game, 1, whole, commit=False)
    page = await page.press("Save as a draft", {"orders": "deploy 1 Alaska"}, 409)
    assert page.value("orders") == "deploy 1 Alaska"
    assert "another page or device" in page.words("#stored")
    page = await page.press("Save as a draft", {"orders": "deploy 9 Alaska"}, 422)
    assert "this draft stands" in page.words("#stored")
    assert page.words("#stored pre") == "deploy 5 Alaska"

    await club.admin.post(f"/admin{game}/force", {"step": 1})
    page = await surfer.get(game)
    assert "turn 1, so your draft was played" in page.words("#news")
    await page.press("Save as a draft", {"orders": "deploy 1 Alaska"})
    await club.admin.post(f"/admin{game}/force", {"step": 2})
    assert "turn 2, and your draft wasn't played" in (await surfer.get(game)).words("#news")
