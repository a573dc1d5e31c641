import json

import pytest

from tests.harness import judges
from turnpost.engine import registry

ISLES = {
    "name": "Isles <b>",
    "territories": [
        {"id": n, "name": f"<i>Isle {n}", "connectedTo": [n % 8 + 1, (n - 2) % 8 + 1]}
        for n in range(1, 9)
    ],
    "bonuses": [],
}


@pytest.fixture
async def form(surfer, ann):
    await surfer.sign_in(ann)
    return await surfer.get("/new/conquest")


async def test_the_admin_plays_a_bot_with_the_second_click(surfer):
    home = await surfer.sign_in_as_admin()
    page = await home.press("Play a bot at Conquest")
    assert "Your move" in page.words("#standing") and "Bot" in page.words("#players")


async def test_each_form_as_it_comes_makes_the_game_that_the_api_makes(club, ann, bob, surfer):
    judges.install(club.server.settings.data_dir, seats=[1, 1])
    await surfer.sign_in(ann)
    for name in registry.names():
        for preset in ["", *registry.rule_set(name).presets]:
            page = await surfer.get(f"/new/{name}")
            typed = {"preset": preset} if preset else {}
            if page.tree.css('[name="seats.1.email"]'):
                typed["seats.1.email"] = bob.email
            made = await ann.get((await page.press("Create the game", typed)).path)
            options = dict(registry.rule_set(name).presets.get(preset, {}))
            seats = [{"name": seat["name"], "open": True} for seat in made["seats"]]
            same = {"name": "API", "rules": name, "seats": seats, "options": options}
            expected = (await ann.post("/games", same))["options"]
            assert made["options"] | {"preset": 0} == expected | {"preset": 0}, (name, preset)


async def test_a_judge_brings_its_own_seats_and_a_field_for_each_setting(club, ann, surfer):
    await surfer.sign_in(ann)
    assert "installed no judge" in (await surfer.get("/new/judge")).words("main")
    judges.install(club.server.settings.data_dir)
    (club.server.settings.judges_folder / "war.toml").write_text(
        'command = ["true"]\nseats = [3, 99]\n'
        "[settings]\nfog = true\nwidth = 24\nluck = 0.5\n[choices]\nwidth = [24, 32]"
    )
    assert (await ann.get("/judges"))["items"][1]["seats"] == [3, 40]
    page = await surfer.get("/new/judge")
    assert page.value("options.settings.size") == "small"
    page = await page.press("Update the form", {"judge": "war"})
    widths = page.tree.css('[name="options.settings.width"] option')
    assert [one.text() for one in widths] == ["24", "32"]
    typed = {"options.settings.fog": "no", "options.settings.width": "32"}
    page = await page.press("Create the game", typed | {f"seats.{n}.holder": "open" for n in "12"})
    made = await ann.get(page.path)
    assert made["options"] == {"judge": "war", "settings": {"fog": False, "width": 32, "luck": 0.5}}
    assert (await surfer.get("/")).words("#shelves .eyebrow") == "War"


async def test_a_preset_fills_in_what_the_host_has_not_changed(form, ann):
    page = await form.press("Update the form", {"preset": "all_cards", "options.luck": "0.5"})
    assert (page.value("options.luck"), page.value("options.rounding")) == ("0.5", "weighted")
    page = await page.press("Create the game", {"options.cards.bomb": "", "options.hand_limit": ""})
    options = (await ann.get(page.path))["options"]
    assert (options["luck"], options["hand_limit"], options["cards"].get("bomb")) == (
        0.5,
        None,
        None,
    )
    assert options["cards"]["spy"]["pieces"] == 2


async def test_seats_teams_and_a_schedule_are_set(form, ann, bob):
    for _ in range(3):
        form = await form.press("Add a seat")
    form = await form.press("Remove seat 2")
    typed = {"seats.0.team": "Red", "seats.1.team": "Red", "seats.3.holder": "open"}
    typed |= {"seats.2.name": "Bob", "seats.2.holder": "email", "seats.2.email": bob.email}
    typed |= {"clock": "schedule", "clock.time_zone": "Europe/Berlin", "clock.sun": ""}
    made = await ann.get((await form.press("Create the game", typed)).path)
    assert [(seat["team"], seat["status"], seat["bot"]) for seat in made["seats"]] == [
        ("Red", "joined", False),
        ("Red", "joined", True),
        (None, "invited", False),
        (None, "open", False),
    ]
    assert [seat["name"] for seat in made["seats"]] == ["Ann", "Bot 2", "Bob", "Player 4"]
    plan = made["clock"]["schedule"]
    assert (plan["at"], plan["time_zone"], len(plan["days"])) == ("20:00", "Europe/Berlin", 6)


async def test_a_time_bank_is_set_shown_and_offered_again(form, ann):
    typed = {"clock": "bank", "clock.increment": "36", "clock.increment_unit": "hours"}
    page = await form.press("Create the game", typed)
    bank = {"start": "P3D", "increment": "PT36H", "cap": "P7D"}
    assert (await ann.get(page.path))["clock"]["bank"] == bank
    assert "Bank: 3 days" in page.words("#players")
    assert "gains 1 day 12 hours after each move" in page.words("#settings")
    assert {name: page.value(name) for name in typed} == typed


async def test_an_uploaded_map_is_previewed_and_played_on(form, ann, surfer):
    page = await form.press("Update the form", files={"file": ("m.json", json.dumps(ISLES))})
    preview = await surfer.get(page.tree.css_first("img.picture").attrs["src"])
    assert "<i>Isle 3" in preview.words("text") and not preview.tree.css("i")
    page = await page.press("Create the game")
    assert "Map Isles <b>" in page.words("#settings")


async def test_each_mistake_is_named_and_what_was_typed_stays(form, ann):
    mistakes = {
        "Luck isn't a number": {"options.luck": "0,5"},
        "Starts: must be at least 1": {"options.starts": "0"},
        "Position isn't valid JSON": {"options.position": "[{"},
        "Seat 2: there is no member called 'bob'": {
            "seats.1.holder": "email",
            "seats.1.email": "bob",
        },
        "whole number": {"clock": "limit", "clock.amount": "1.5"},
        "no map 'mars'": {"material": "mars"},
    }
    for cause, typed in mistakes.items():
        page = await form.press("Create the game", typed | {"name": "Mine"}, 422)
        assert cause in page.words("#problems") and page.value("name") == "Mine"
    page = await form.press("Create the game", status=422, files={"file": ("m.map", b"")})
    assert "This is not a map" in page.words("#problems")
    assert (await ann.get("/games"))["items"] == []


async def test_a_double_click_makes_one_game_but_other_settings_make_another(form):
    first, again = await form.press("Create the game"), await form.press("Create the game")
    other = await form.press("Create the game", {"options.fog": "none"})
    assert first.path == again.path != other.path
