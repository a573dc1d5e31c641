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
    told = {mail.to: "Go north" in mail.text for mail in mails}
    assert (told, len(mails)) == ({bob.email: True, cat.email: False}, 2)


async def test_a_teammate_cannot_tell_the_board_to_one_who_has_not_begun(club, ann, bob):
    game = await club.game(TEAMS, options={"move_order": "no_luck_cycle"})
    await ann.post(f"{game}/messages", {"text": "We hold Peru", "to": "team"})
    assert await heard(bob, game) == []
    assert not any("Peru" in mail.text for mail in await club.mail("Bob"))
    await bob.post(f"{game}/begin")
    assert await heard(bob, game) == ["We hold Peru"]


async def test_a_message_needs_words_and_a_reader(ann, toy):
    game = await toy()
    for bad in ({"text": " "}, {"text": "a\0"}, {"text": "x" * 4001}, {"text": "a", "to": "team"}):
        await ann.post(f"{game}/messages", bad, 422)
