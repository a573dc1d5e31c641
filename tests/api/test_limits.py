import pytest

from turnpost.service.common import quotas
from turnpost.service.common.errors import TooOften
from turnpost.service.players import authentication

pytestmark = pytest.mark.settings(rate_limit=1200)


def invite(email):
    seats = [{"name": "Tin", "bot": True}, {"name": "Guest", "email": email}]
    return {"name": "G", "rules": "toy", "seats": seats}


@pytest.mark.settings(rate_limit=5)
async def test_the_rate_limit_counts_each_token_and_each_stranger_apart(club, ann, bob):
    for _ in range(5):
        await ann.get("/me")
    answer = await ann.request("GET", "/me", 429)
    assert "5 requests a minute" in answer.json()["detail"]
    assert 1 <= int(answer.headers["retry-after"]) <= 60
    statuses = [(await club.http.get("/api/v1/me")).status_code for _ in range(6)]
    assert statuses == [401] * 5 + [429]
    await bob.get("/me")


async def test_invitations_are_capped_for_a_day_but_not_the_admins(club, ann, bob, cat, toy):
    for _ in range(quotas.INVITATIONS_BETWEEN.limit):
        await ann.post("/games", invite(bob.email))
    assert "20 invitations a day" in (await ann.post("/games", invite(bob.email), 429))["detail"]
    await ann.post("/games", invite(cat.email))
    await cat.post("/games", invite(bob.email))
    await club.admin.post("/games", invite(bob.email))
    await club.wait(days=1)
    await ann.post("/games", invite(bob.email))


@pytest.mark.parametrize("cap", ["INVITATIONS_SENT", "INVITATIONS_RECEIVED", "GAMES"])
async def test_a_game_over_a_cap_is_not_made(club, ann, bob, toy, monkeypatch, cap):
    monkeypatch.setattr(quotas, cap, quotas.Quota(1, cap))
    await ann.post("/games", invite(bob.email))
    assert cap in (await ann.post("/games", invite(bob.email), 429))["detail"]
    assert len((await bob.get("/games"))["items"]) == len(await club.mail()) == 1


async def test_one_stranger_can_neither_flood_a_member_nor_lock_them_out(club, ann):
    async def statuses(email):
        asked = [await club.http.post("/api/v1/sign-in", json={"email": email}) for _ in range(12)]
        return [answer.status_code for answer in asked]

    assert await statuses(ann.email) == await statuses("no@club.test") == [202] * 10 + [429] * 2
    for number in range(20):
        await authentication.ask_for_code(club.server, ann.email, f"elsewhere {number}")
    with pytest.raises(TooOften, match="30 sign-in mails a day to one address"):
        await authentication.ask_for_code(club.server, ann.email, "yet another")


async def test_a_forwarded_link_uses_up_only_its_own_seats_fresh_links(club, toy):
    for _ in range(2):
        await club.lobby(rules="toy")
    forwarded, kept = [mail.link_secret for mail in await club.mail()]
    for _ in range(quotas.LINKS_RECEIVED.limit):
        await authentication.renew_link(club.server, forwarded)
    with pytest.raises(TooOften):
        await authentication.renew_link(club.server, forwarded)
    await authentication.renew_link(club.server, kept)


@pytest.mark.settings(rate_limit=0)
async def test_a_rate_limit_of_zero_turns_the_quotas_off(club, ann):
    for _ in range(quotas.SIGN_INS_BETWEEN.limit + 1):
        assert (await club.http.post("/api/v1/sign-in", json={"email": ann.email})).is_success
