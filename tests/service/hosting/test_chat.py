import re

from tests.harness.club import TRIO

TEAMS = [{"name": "Ann", "team": "A"}, {"name": "Bob", "team": "A"}, {"name": "Cat", "team": "B"}]


async def heard(player, game):
    return [one["text"] for one in (await player.get(f"{game}/messages"))["items"]]


async def test_a_team_message_reaches_only_the_team_and_leaves_no_trace(club, ann, bob, cat):
    game = await club.game(TEAMS)
    await ann.post(f"{game}/messages", {"text": "Good luck"})
    before = await cat.get(game)
    await ann.post(f"{game}/messages", {"text": "Go north", "to": "team"})
    assert await cat.get(game) == before
    assert await heard(bob, game) == ["Go north", "Good luck"]
    assert await heard(cat, game) == ["Good luck"]
    mails = [mail for mail in await club.mail() if "Message" in mail.subject]
    told = [(mail.to, "Go north" in mail.text) for mail in mails]
    assert told == [(bob.email, False), (cat.email, False), (bob.email, True)]


async def test_a_teammate_cannot_tell_the_board_to_one_who_has_not_begun(club, ann, bob):
    game = await club.game(TEAMS, options={"move_order": "no_luck_cycle"})
    await ann.post(f"{game}/messages", {"text": "We hold Peru", "to": "team"})
    await ann.post(f"{game}/messages", {"text": "Peru is safe", "to": ["Bob"]})
    assert await heard(bob, game) == []
    assert not any("Peru" in mail.text for mail in await club.mail("Bob"))
    await bob.post(f"{game}/begin")
    assert await heard(bob, game) == ["Peru is safe", "We hold Peru"]
    await club.wait(minutes=1)
    assert ["Peru" in mail.text for mail in await club.mail("Bob")] == [True, True]


async def test_a_message_needs_words_and_a_reader(ann, toy):
    game = await toy()
    for bad in ({"text": " "}, {"text": "a\0"}, {"text": "x" * 4001}, {"text": "a", "to": "team"}):
        await ann.post(f"{game}/messages", bad, 422)


async def all_that_shows(player, game):
    paths = [game, f"{game}/log", f"{game}/messages", f"{game}/view", "/me/outbox"]
    return [await player.get(path) for path in paths]


async def test_a_private_message_leaves_no_trace_for_another_seat(club, ann, bob, cat):
    game = await club.game(TRIO)
    await ann.post(f"{game}/messages", {"text": "Good luck"})
    await club.mail()
    before = await all_that_shows(cat, game)
    sent = await bob.post(f"{game}/messages", {"text": "Get Cat", "to": ["ann", "ANN"]})
    assert (sent["id"], sent["to"]) == (2, ["Ann"])
    [mail] = await club.mail()
    assert (mail.to, mail.subject) == (ann.email, "[Test] Private message from Bob")
    assert await all_that_shows(cat, game) == before
    assert await heard(ann, game) == await heard(bob, game) == ["Get Cat", "Good luck"]

    await ann.post(f"{game}/messages", {"text": "Peace"})
    first = await cat.get(f"{game}/messages", limit=1)
    rest = await cat.get(f"{game}/messages", cursor=first["next"])
    assert [one["id"] for one in first["items"] + rest["items"]] == [2, 1]
    assert first["next"] == "2"
    await club.admin.post(f"/admin{game}/end")
    assert await heard(cat, game) == ["Peace", "Good luck"]
    assert b"Get Cat" not in (await cat.request("GET", f"{game}/record")).content


async def test_a_substitute_reads_none_of_the_seats_private_messages(club, ann, bob):
    game, dan = await club.game(TRIO), await club.player("Dan")
    await ann.post(f"{game}/messages", {"text": "Between us", "to": ["Bob"]})
    await bob.post(f"{game}/messages", {"text": "Between us two", "to": ["Ann"]})
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": dan.email})
    await ann.post(f"{game}/messages", {"text": "Welcome", "to": ["Bob"]})
    assert await heard(dan, game) == ["Welcome"]
    assert not any("Between us" in mail.text for mail in await club.mail("Dan"))


async def test_the_host_turns_private_messages_off_and_on(club, ann, bob):
    game = await club.game(TRIO, private_messages=False)
    switch, secret = f"{game}/private-messages", {"text": "Psst", "to": ["Cat"]}
    await bob.post(f"{game}/messages", secret, 403)
    await bob.json("PUT", switch, {"allowed": True}, 403)
    for _ in range(2):
        assert (await ann.json("PUT", switch, {"allowed": True}))["private_messages"]
    await bob.post(f"{game}/messages", secret)
    await ann.json("PUT", switch, {"allowed": False})
    assert await heard(bob, game) == ["Psst"]
    assert await club.log(game) == [f"Ann turned private messages {to}." for to in ("on", "off")]


async def test_a_private_message_needs_another_player_to_read_it(club, ann):
    game = await club.game(["Ann", "Bob", {"name": "Grey", "bot": True}])
    for to in ([], "Bob", ["Ann"], ["Grey"], ["Bob", "Bbo"], [1]):
        await ann.post(f"{game}/messages", {"text": "Psst", "to": to}, 422)
    assert await heard(ann, game) == []


async def test_a_mail_holds_one_conversation_and_each_message_once(club, ann):
    game = await club.game(TEAMS)
    await club.mail()
    said = {"one": "table", "two": ["Bob"], "three": "team", "four": "table", "five": ["Bob"]}
    for text, to in said.items():
        await ann.post(f"{game}/messages", {"text": text, "to": to})
    held = [re.findall(r"^\| (\w+)$", mail.text, re.M) for mail in await club.mail("Bob")]
    assert held == [["one", "four"], ["two", "five"], ["three"]]
    await ann.post(f"{game}/messages", {"text": "six"})
    [mail] = await club.mail("Bob")
    assert "| six" in mail.text and "| four" not in mail.text
