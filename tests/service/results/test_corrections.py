from tests.harness.club import TRIO
from tests.harness.post import on_one_database
from tests.harness.results import DREW, correct, decided, end, ratings, surrendered


def outcomes(result):
    return [(seat["outcome"], seat["place"]) for seat in result["seats"]]


async def test_a_correction_is_logged_told_and_listed_again_and_the_record_stays(club, ann, bob):
    game = await surrendered(club, rated=True)
    await decided(club)
    await club.mail()
    record, (played, later) = (
        await ann.get(f"{game}/record"),
        (await club.admin.get("/admin/results"))["items"],
    )
    assert (played["turn"], played["seats"][1]["holders"][0]["left"]) == (2, "surrendered")

    for _ in range(2):
        result = await correct(club, game, winners=["bob"], reason="Ann looked\nat his screen")
    assert (result["reason"], outcomes(result)) == ("corrected", [("lost", 2), ("won", 1)])
    assert result["finished_at"] == played["finished_at"]
    assert (await club.admin.get("/admin/results", cursor=later["cursor"]))["items"] == [result]
    assert (await ann.get(game))["winners"] == ["Bob"]
    assert await ann.get(f"{game}/record") == record
    said = "The admin corrected the result, with Bob winning: “Ann looked at his screen”."
    assert (await club.log(game)).count(said) == 1
    mails = await club.mail()
    assert sorted(mail.to for mail in mails) == [ann.email, bob.email]
    assert "Bob won" in mails[0].subject and "Ann looked at his screen" in mails[0].text


@on_one_database
async def test_a_surrender_can_be_made_a_draw_and_then_void(club):
    game = await surrendered(club, rated=True)
    await club.mail()
    result = await correct(club, game)
    assert (result["kind"], outcomes(result)) == ("draw", [("none", 1)] * 2)
    assert await ratings(club, "conquest") == {"Ann": DREW, "Bob": DREW}
    result = await correct(club, game, void=True)
    assert (result["kind"], result["rated"], outcomes(result)) == (
        "void",
        False,
        [("none", None)] * 2,
    )
    assert [mail.subject for mail in await club.mail("Ann")] == ["[Test] The result is void"]


@on_one_database
async def test_who_surrendered_stays_last_unless_the_admin_names_them(club, ann):
    game = await club.game(TRIO, "relay")
    await ann.post(f"{game}/surrender")
    await end(club, game, "Bob")
    assert outcomes(await correct(club, game, "Cat")) == [("lost", 3), ("lost", 2), ("won", 1)]


@on_one_database
async def test_what_cannot_be_corrected_is_refused_with_the_cause(club, ann):
    game = await decided(club)
    for wrong, why in [
        ({"void": False}, "name the winners"),
        ({"void": True, "winners": ["Ann"]}, "name the winners"),
        ({"winners": ["Zed"]}, "Zed"),
        ({"void": True, "reason": " "}, "give a reason"),
    ]:
        assert why in (await correct(club, game, status=422, **wrong))["detail"]
    lobby = await club.lobby()
    assert "isn't over" in (await correct(club, lobby, status=409))["detail"]
    await ann.post(f"{lobby}/cancel")
    assert "cancelled" in (await correct(club, lobby, status=409))["detail"]
    assert (await ann.get(game))["winners"] == ["Ann"]
