async def test_one_digest_goes_before_the_deadline_to_those_who_have_not_committed(
    club, ann, bob, toy
):
    await bob.json("PATCH", "/me", {"time_zone": "America/New_York"})
    games = [await toy(clock={"limit": "P2D", "on_timeout": "skip"}) for _ in range(3)]
    for game in games:
        await ann.send(game, 1, [])
    await bob.send(games[0], 1, [], commit=False)
    await club.wait(hours=35)
    assert await club.mail() == []
    await club.wait(hours=1)
    [mail] = await club.mail()
    assert (mail.to, mail.subject) == (bob.email, "Reminder: 3 games are waiting for you")
    assert "Wed 6 Mar 2030, 07:00 (America/New_York)" in mail.text
    await club.wait(hours=11)
    assert await club.mail() == []


async def test_a_queued_reminder_is_dropped_once_its_reader_commits(club, ann, bob, toy):
    game = await toy(clock={"limit": "P2D"})
    await club.wait(hours=36)
    await ann.send(game, 1, "pass")
    assert [mail.to for mail in await club.mail()] == [bob.email]


async def test_with_no_deadline_reminders_come_ever_more_rarely(club, ann, toy):
    await ann.send(await toy(), 1, "pass")
    days = []
    for day in range(3, 80, 3):
        await club.wait(days=3)
        days += [day for _ in await club.mail()]
    assert days == [3, 6, 12, 24, 48, 78]


async def test_a_paused_game_reminds_nobody(club, toy):
    await club.admin.post(f"{await toy(clock={'limit': 'P1D'})}/pause")
    await club.mail()
    await club.wait(days=10)
    assert await club.mail() == []
