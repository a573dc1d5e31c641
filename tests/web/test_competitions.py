"""The pages of competitions, without scripts."""

from tests.harness.cups import Cup
from tests.web.surfer import Surfer


async def test_a_member_organises_a_swiss_that_others_join(club, surfer, ann, bob):
    await surfer.sign_in(ann)
    form = await surfer.get("/competitions/new/conquest")
    typed = {"name": "<Open>", "format": "swiss", "rounds": "3"}
    refused = await form.press("Create the competition", typed | {"clock.on_timeout": "skip"}, 422)
    assert "must boot a silent player" in refused.words() and refused.value("rounds") == "3"
    page = await form.press("Create the competition", typed)
    assert (await form.press("Create the competition", typed)).path == page.path
    page = await page.press("Join")
    assert "two entrants" in (await page.press("Start", status=409)).words()

    await (guest := Surfer(club)).sign_in(bob)
    assert "<Open>" in (await guest.get("/competitions")).words()
    assert "Start" not in (await (await guest.get(page.path)).press("Join")).buttons
    page = await page.press("Start")
    assert "Round 1 of 3" in page.words() and "You are playing Bob" in page.words()
    game = await surfer.get(page.tree.css_first("#entry a").attrs["href"])
    assert not {"substitute", "Pause", "bot"} & set(game.words("summary").split())

    page = await page.press("Withdraw")
    assert page.words(".champion") == "Champion Bob"
    assert '"Bob",1.0' in (await surfer.get(f"{page.path}/standings.csv")).html


async def test_the_admin_enters_everyone_with_seeds_by_name_or_address(club, admin, ann, bob, cat):
    form = await admin.get("/competitions/new/relay")
    typed = {"name": "Cup", "format": "knockout", "everyone": "on"}
    refused = await form.press("Create the competition", typed | {"entrants": "Zed"}, 422)
    assert "'Zed' is the name or address of no member" in refused.words()
    seeds = {"entrants": " cat \r\n\r\nBOB@club.test"}
    page = await form.press("Create the competition", typed | seeds)
    assert page.words("#standings tbody th") == "Cat Bob Ann"
    page = await page.press("Withdraw them", {"entrant": bob.id})
    assert page.words("#standings tbody th") == "Cat Ann"
    assert "no competition yet" in (await page.press("Delete the competition")).words()


async def test_a_bracket_shows_byes_results_and_what_is_undecided(club, surfer, ann):
    cup = await Cup.start(club, "double_knockout", 3)
    await cup.loses("Cat")
    await surfer.sign_in(ann)
    ties = (await surfer.get(cup.path)).tree.css(".tie")
    assert [" ".join(tie.text(separator=" ").split()) for tie in ties] == [
        "1 Ann goes on Bye",
        "2 Bob goes on 1 3 Cat 0",
        "1 Ann … 2 Bob …",
        "Bye 3 Cat goes on",
        "To be decided 3 Cat",
        "To be decided To be decided",
    ]


async def test_a_mailed_link_opens_no_competition(club, surfer):
    cup = await Cup.start(club, "knockout", 2)
    await surfer.take_seat("Ann")
    await surfer.get(cup.path, 401)
