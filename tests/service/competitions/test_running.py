"""Each format from the start to its champion, with its mail and the admin's corrections."""

import asyncio

import pytest

from tests.harness import judges
from tests.harness.cups import CLOCK, Cup
from tests.service.admin.backups import release, restored
from turnpost.engine import registry
from turnpost.service.common import Server
from turnpost.service.competitions import new_games, running


@pytest.mark.parametrize(
    ("format", "games"),
    [("round_robin", 10), ("swiss", 6), ("knockout", 4), ("double_knockout", 8)],
)
async def test_it_runs_by_itself_to_a_champion(club, format, games):
    cup = await Cup.start(club, format, 5)
    await cup.favourites_win()
    shown = await cup.shown()
    assert (await cup.champion(), len(shown["games"])) == ("Ann", games)
    assert sum(row["won"] for row in shown["standings"]) == games
    rated = (await club.admin.get("/ratings", pool="conquest"))["items"]
    assert sum(row["games"] for row in rated) == 2 * games
    tables = [mail for mail in await club.mail() if "Final table" in mail.subject]
    assert [mail.subject for mail in tables] == ["[Cup] Final table: Ann won"] * 5
    assert "Your place is 1 of 5" in tables[0].text and "  1. Ann" in tables[4].text
    await cup.act("Ann", "withdraw", status=409)


async def test_players_are_mailed_their_pairing_or_their_bye(club):
    await Cup.start(club, "swiss", 3)
    subjects = {(mail.to[:3], mail.subject) for mail in await club.mail()}
    assert subjects >= {
        ("ann", "[Cup, round 1] You play Bob"),
        ("bob", "[Cup, round 1] You play Ann"),
        ("cat", "[Cup] No game for you: round 1"),
    }


async def test_a_knockouts_last_games_are_named_as_its_bracket_names_them(club):
    cup = await Cup.start(club, "knockout", 5)
    await cup.favourites_win()
    names = sorted(game["name"] for game in (await club.admin.get("/admin/games"))["items"])
    assert names == ["Cup, final", "Cup, quarter-final", "Cup, semi-final", "Cup, semi-final"]
    assert "  1. Ann\n  2. Bob\n" in (await club.mail("Ann"))[-1].text


@pytest.mark.parametrize("rules", registry.names())
async def test_every_rule_set_can_be_played_for_a_cup(club, tmp_path, rules):
    judges.install(tmp_path)
    cup = await Cup.start(club, "knockout", 3, {"rules": rules, "clock": CLOCK})
    await cup.loses("Bob")
    await cup.act("Ann", "withdraw")
    assert await cup.champion() == "Cat"


async def test_a_draw_is_replayed_with_the_seats_changed(club, ann, bob):
    cup = await Cup.start(club, "knockout", 2)
    for _ in range(2):
        game = await cup.game_of("Ann")
        for player in (ann, bob):
            await player.post(f"{game}/proposals", {"act": "end"})
    first, replay = (await cup.shown())["games"]
    assert replay["players"] == first["players"][::-1]
    assert await cup.champion() == "Ann"


async def test_a_correction_changes_a_table_at_once_and_mails_it_again(club):
    cup = await Cup.start(club, "round_robin", 2)
    game = await cup.loses("Bob")
    await club.mail()
    await cup.correct(game, winners=["Bob"])
    at_once = await club.admin.get(cup.path)
    assert [(row["name"], row["points"]) for row in at_once["standings"]] == [
        ("Bob", 1),
        ("Ann", 0),
    ]
    assert "[Cup] Corrected final table: Bob won" in [m.subject for m in await club.mail("Ann")]
    await cup.correct(game, void=True)
    assert await cup.table("points", "won") == [("Ann", 0, 0), ("Bob", 0, 0)]


async def test_a_correction_redoes_a_pairing_until_somebody_has_moved(club, ann):
    cup = await Cup.start(club, "knockout", 4)
    semi_final = await cup.loses("Dan", "Cat")
    first_final = await cup.game_of("Ann")
    await club.mail()
    await cup.correct(semi_final, winners=["Cat"])
    assert await cup.pairs() == ["Ann-Cat"]
    await ann.get(first_final, 404)
    assert "[Cup] Your pairing is taken back" in [mail.subject for mail in await club.mail("Bob")]

    final = await cup.game_of("Ann")
    await cup.moves("Ann")
    refusal = await cup.correct(semi_final, 409, winners=["Bob"])
    assert "Cat" in refusal["detail"] and "already started" in refusal["detail"]
    assert (await club.admin.get(semi_final))["winners"] == ["Cat"]
    assert await cup.playing() == {"Ann-Cat": final}


async def test_a_final_that_is_voided_is_played_again(club):
    cup = await Cup.start(club, "knockout", 2)
    final = await cup.loses("Bob")
    assert await cup.champion() == "Ann"
    await cup.correct(final, void=True)
    assert (await club.admin.get(cup.path))["champion"] is None
    await cup.loses("Ann")
    assert await cup.champion() == "Bob"
    await cup.correct(final, 409, winners=["Ann"])


async def test_two_workers_make_each_game_once(club):
    cup = await Cup.start(club, "round_robin", 6)
    second = Server(club.server.settings, club.server.now)

    async def work(server):
        await running.advance(server, cup.id)
        while await new_games.make_next(server):
            pass

    try:
        for _ in range(5):
            games = [g for g in (await club.admin.get(cup.path))["games"] if not g["outcome"]]
            ends = [club.admin.post(f"/admin/games/{g['id']}/end", {}) for g in games]
            await asyncio.gather(*ends, work(club.server), work(second))
            await asyncio.gather(*map(work, [club.server, second] * 2))
    finally:
        await second.close()
    assert {points for _, points in await cup.table("points")} == {2.5}
    assert len((await club.admin.get("/admin/games"))["items"]) == 15
    assert sum("Final table" in mail.subject for mail in await club.mail()) == 6


async def test_a_cup_goes_on_after_a_restore_into_the_other_database(club, other_url):
    cup = await Cup.start(club, "knockout", 4)
    await cup.loses("Dan")
    before = await cup.shown()
    async with restored(club, other_url) as new:
        await release(new, play_lost=False)
        cup = Cup(new, cup.id)
        assert await cup.shown() == before
        await cup.favourites_win()
        assert await cup.champion() == "Ann"
        rated = (await new.admin.get("/ratings", pool="conquest"))["items"]
        assert {one["name"]: one["games"] for one in rated} == {
            "Ann": 2,
            "Bob": 2,
            "Cat": 1,
            "Dan": 1,
        }
