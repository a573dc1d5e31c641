"""The controls offer what their reader may do, and the page says how the table stands."""

from tests.harness.votes import agree, propose


async def test_the_hosts_controls_follow_the_time_that_is_left(club, ann, bob, surfer, toy):
    game = await toy(clock={"limit": "P1D"})
    await surfer.sign_in(ann)
    page = await surfer.get(game)
    assert "You have 7 days left" in page.words("#controls")
    month = {"amount": "30", "unit": "days"}
    page = await page.press("Extend the deadline", month, 403)
    page = await page.press("Ask the others instead", month, within="#act-extend")
    assert "Ann proposes to extend turn 1 by 30 days. Waiting for Bob." in page.words()
    page = await page.press("Pause")
    assert "ends by itself on Mon 11 Mar" in page.words("#act-pause")
    await club.wait(days=7)
    page = await (await surfer.get(game)).press("Propose it", within="#act-pause")
    assert "Ann proposes to pause the game" in page.words()


async def test_a_seat_whose_substitute_declined_is_not_shown_as_awaited(
    club, ann, bob, cat, surfer, toy
):
    game = await toy()
    await agree(await propose(bob, game, act="replace", seat="Bob", email=cat.email), ann)
    await cat.post(f"{game}/decline")
    await ann.send(game, 1, "pass")
    await surfer.sign_in(ann)
    seats = (await surfer.get(game)).words("#players")
    assert "Declined" in seats and "Awaited" not in seats


async def test_a_report_is_headed_by_its_turn(club, ann, surfer, toy):
    game = await toy(steps_a_turn=3)
    for step in (1, 2):
        await club.admin.post(f"/admin{game}/force", {"step": step})
    await surfer.sign_in(ann)
    assert (await surfer.get(f"{game}/steps/2/report")).words("h1") == "Turn 1"
