import pytest

from tests.harness.club import FACE_OFF
from turnpost.service.common import quotas

OPEN = ["Ann", {"name": "Blue", "open": True}]


@pytest.fixture(autouse=True)
async def keen(ann, bob, cat, club):
    await club.player("Dan")
    for player in ann, bob, cat:
        await player.json("PATCH", "/me", {"seat_offers": True})


async def offers(club):
    return [mail for mail in await club.mail() if "A seat is free" in mail.subject]


async def test_an_open_seat_is_offered_to_those_who_ask(club, bob, cat):
    await club.lobby(OPEN)
    assert [mail.to for mail in await offers(club)] == [bob.email, cat.email]


async def test_a_substitute_is_sought_outside_the_game_and_sees_no_position(club, bob, cat):
    game = await club.game(options=FACE_OFF)
    await bob.post(f"{game}/substitute")
    [mail] = await offers(club)
    assert (mail.to, mail.files) == (cat.email, {})
    assert "Free: Bob (1 of 2 seats)" in mail.text
    assert not any(word in mail.raw.decode() for word in ("Kamchatka", "image/", "/play/", "bob@"))


async def test_one_who_has_left_a_game_isnt_offered_its_seats(club, bob, cat):
    game, dan = await club.game(), club.players["Dan"]
    await bob.post(f"{game}/substitute")
    await dan.post(f"{game}/join")
    await dan.post(f"{game}/substitute")
    assert [mail.to for mail in await offers(club)] == [cat.email]


async def test_no_offer_goes_out_once_it_is_taken_or_unwanted(club, bob, cat):
    await bob.post(f"{await club.lobby(OPEN)}/join")
    assert await offers(club) == []
    await club.lobby(OPEN)
    await cat.json("PATCH", "/me", {"seat_offers": False})
    assert [mail.to for mail in await offers(club)] == [bob.email]


async def test_an_erased_players_seat_is_offered(club, bob, cat):
    await club.game()
    await club.admin.json("DELETE", f"/admin/players/{bob.id}")
    assert [mail.to for mail in await offers(club)] == [cat.email]


@pytest.mark.settings(rate_limit=1200)
async def test_nobody_can_flood_the_club_with_offers(club, bob):
    game, sent = await club.game(), []
    for _ in range(quotas.OFFERS_OF.limit + 1):
        await bob.post(f"{game}/substitute")
        sent += await offers(club)
        await bob.json("DELETE", f"{game}/substitute")
    assert len(sent) == quotas.OFFERS_OF.limit
    for _ in range(quotas.OFFERS_BY.limit + 1):
        await club.lobby(OPEN)
    assert len(await offers(club)) == 2 * quotas.OFFERS_BY.limit
