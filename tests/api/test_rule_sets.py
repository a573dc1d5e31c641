"""The rule sets besides conquest, each through the same routes."""

from importlib.resources import files

from tests.harness.club import TRIO
from turnpost.service.turns import deadlines, resolve

BOTS = [{"name": name, "bot": True} for name in "WXYZ"]
END_PHASE = [{"type": "end_phase"}]


def faction(name):
    units = [{"name": "Spears", "offense": 2, "defense": 2, "ht": 3}]
    return {"name": name, "order_skill": 1, "characters": 1, "units": units}


async def test_two_bots_finish_the_full_front_scenario(club):
    game = await club.game(BOTS[:2], "front", options={"scenario": "amber-coast"})
    await club.work()
    ended = await club.admin.get(game)
    assert (ended["status"], ended["turn"] >= 12) == ("finished", True)
    assert ended["reason"] != "stalled"


async def test_front_mails_only_as_the_move_passes_and_as_the_turn_ends(club, ann, bob):
    game = await club.game(rules="front", clock={"limit": "P1D"})
    await club.mail()
    mailed, hours_left = [], []
    for step, player in enumerate([ann, bob, ann, ann, bob, bob], 1):
        await club.wait(hours=1)
        await player.send(game, step, END_PHASE, save_as=f"after-{step}.json")
        mailed.append({mail.to[:3]: list(mail.files) for mail in await club.mail()})
        hours_left.append((await club.time_left(game)).total_seconds() / 3600)
    assert mailed == [
        {"bob": ["after-1.json"]},
        {"ann": ["after-2.json"]},
        {},
        {"bob": ["after-4.json"]},
        {},
        {"ann": ["after-6.json"], "bob": ["Test-Bob-turn-2-step-7.json"]},
    ]
    assert hours_left == [24, 24, 23, 24, 23, 24]
    for player in (ann, bob):
        phases = [(await player.get(f"{game}/steps/{n}/save"))["phase"] for n in range(1, 8)]
        assert phases == ["deploy", "deploy", "move", "combat", "move", "combat", "deploy"]


async def test_watchers_of_a_battle_are_mailed_each_fight_and_give_no_orders(club, ann, bob):
    options = {"factions": [faction("Reavers"), faction("Guard")]}
    game = await club.game(TRIO, "battle", options=options)
    await club.mail()
    await bob.send(game, 1, "finish", 409)
    await ann.send(game, 1, "fight", 422)
    readers = []
    lists = [
        "place Reavers left\nplace Guard right\nstart",
        "fight",
        "next",
        "stop",
        "finish",
    ]
    for step, orders in enumerate(lists, 1):
        await ann.send(game, step, orders)
        readers.append("".join(mail.to[0] for mail in await club.mail()))
    assert readers == ["", "bc", "", "bc", "abc"]


async def test_only_a_fight_or_a_stop_gives_a_game_master_a_new_deadline(club, ann, bob):
    options, clock = {"factions": [faction("A"), faction("B")]}, {"limit": "PT9H"}
    game = await club.game(rules="battle", options=options, clock=clock)
    lists = ["place A left", "place B right; start", "set left 3", "fight", "next", "stop"]
    hours = []
    for step, orders in enumerate(lists, 1):
        await club.wait(hours=1)
        await ann.send(game, step, orders)
        hours.append((await club.time_left(game)).seconds // 3600)
    assert hours == [8, 7, 6, 9, 8, 9]


async def test_a_draft_that_fights_no_round_saves_no_game_master(club, ann, bob):
    options = {"factions": [faction("A"), faction("B")]}
    clock = {"limit": "P1D", "on_timeout": "boot"}
    game = await club.game(rules="battle", options=options, clock=clock)
    await ann.send(game, 1, [{"type": "place", "faction": "A", "side": "left"}], commit=False)
    await club.wait(days=1)
    ended = await bob.get(game)
    assert ended["reason"] == "the GM left" and ended["step"] == 3


async def test_a_game_master_alone_needs_nobodys_consent(club, ann):
    game = await club.game(["Ann"], "battle", options={"factions": [faction("A"), faction("B")]})
    await ann.send(game, 1, "place A left")
    undo = await ann.post(f"{game}/proposals", {"act": "rewind", "to_step": 1})
    assert undo["state"] == "carried"
    assert [one["side"] for one in (await ann.get(f"{game}/view"))["factions"]] == [None, None]


async def test_a_regimes_turn_has_one_mail_and_its_save_once_it_has_begun(club, ann, bob):
    game = await club.game(rules="regimes")
    for player in (ann, bob, ann):
        [call] = [mail for mail in await club.mail(player.name) if "Your move" in mail.subject]
        assert call.files == {}
        await player.post(f"{game}/begin")
        assert await club.mail() == []
        step = await club.step(game)
        save = await player.get(f"{game}/steps/{step}/save")
        await player.send(game, step, "end turn")
    assert save["turn"] == 2


async def test_a_game_of_computer_regimes_holds_up_no_other(club, ann, toy):
    other = await toy(clock={"limit": "PT1S", "on_timeout": "skip"})
    game = await club.game(BOTS[:2], "regimes", options={"scenario": "five-crowns"})
    for _ in range(3):
        await club.pass_time(seconds=1)
        await deadlines.process_due_game(club.server)
        for _ in (other, game):
            assert await resolve.start_next(club.server)
        await club.server.drain()
    assert await club.step(other) == 4
    assert (await club.admin.get(game))["status"] == "playing"
    assert await club.step(game) > 1


async def test_a_scenario_is_uploaded_and_played_or_refused_with_its_place(club, ann):
    for rules in ("front", "regimes"):
        text = (files(f"turnpost.rules.{rules}") / "scenarios/tutorial.toml").read_text("utf-8")
        made = (await ann.request("POST", "/scenarios", 201, content=text)).json()
        assert (made["rules"], await ann.get(f"/scenarios/{made['id']}")) == (rules, made)
        game = await club.game(rules=rules, options={"scenario": made["id"]})
        await ann.post(f"{game}/begin")
        assert (await ann.get(f"{game}/steps/1/save"))["scenario"]["name"] == made["name"]
        refused = await ann.request("POST", "/scenarios", 422, content=f"colour = 1\n{text}")
        assert "colour" in refused.json()["detail"]
    new = {"name": "G", "rules": "front", "seats": BOTS[:2], "options": {"scenario": made["id"]}}
    await ann.post("/games", new, 422)


async def test_until_a_regime_begins_its_reports_hold_only_the_loop(club, ann):
    game = await club.game(rules="regimes")

    async def kinds():
        return {event["kind"] for event in (await ann.get(f"{game}/steps/0/report"))["events"]}

    assert await kinds() == {"loop"}
    await ann.post(f"{game}/begin")
    assert await kinds() > {"loop"}


async def test_options_may_be_null(club, ann):
    assert (await ann.get(await club.game(options=None)))["options"]["map"] == "world"
