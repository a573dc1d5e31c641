import asyncio

import pytest

from tests.harness.club import Caller
from tests.harness.post import ADDRESS, answer
from turnpost.store.outbox import PACE

LIST = "Name;E-mail;Time zone\nDan;dan@club.test;CET\n;eve@club.test\nAnnie;ANN@club.test;Tokyo\n"


async def send(club, text=LIST, status=200, **query):
    path = "/admin/players/import"
    return (await club.admin.request("POST", path, status, content=text, params=query)).json()


async def everyone(club):
    listed = (await club.admin.get("/admin/players"))["items"]
    return [(one["name"], one["named"], one["time_zone"]) for one in listed]


async def sign_in(club, mail, status=201):
    code = mail.links[0].rpartition("/")[2]
    redeemed = await club.http.post("/api/v1/tokens", json={"code": code})
    assert redeemed.status_code == status
    return Caller(club.http, redeemed.json().get("token"))


async def test_new_members_are_added_and_welcomed_once(club, ann):
    assert await send(club, dry_run="true") == {"created": 2, "existing": 1}
    assert (await everyone(club), await club.mail()) == ([("Ann", True, "UTC")], [])
    assert await send(club) == {"created": 2, "existing": 1}
    added = [("Ann", True, "UTC"), ("Dan", True, "Europe/Berlin"), ("eve", False, "UTC")]
    assert await everyone(club) == added
    assert [mail.to for mail in await club.mail()] == ["dan@club.test", "eve@club.test"]
    assert await send(club) == {"created": 0, "existing": 3}
    assert (await everyone(club), await club.mail()) == (added, [])


async def test_a_second_import_gives_a_name_to_one_who_had_none(club):
    await send(club, "eve@club.test", welcome="false")
    await send(club, "Eve Ray,eve@club.test")
    assert (await everyone(club), await club.mail()) == ([("Eve Ray", True, "UTC")], [])


async def test_one_bad_row_refuses_all(club):
    refused = await send(club, LIST + "Fay;fay.club.test\n", 422)
    assert [error["line"] for error in refused["errors"]] == [5]
    assert "2 MB" in (await send(club, " " * 2**22, 413))["detail"]
    await send(club, status=422, dryrun="true")
    assert await everyone(club) == []


async def test_two_imports_at_once_add_and_welcome_each_member_once(club):
    counts = await asyncio.gather(send(club), send(club))
    assert sum(one["created"] for one in counts) == len(await club.mail()) == 3


async def test_the_welcome_signs_in_once_within_two_weeks(club):
    await send(club)
    dan, eve, _ = await club.mail()
    await club.wait(days=13)
    assert (await (await sign_in(club, dan)).get("/me"))["name"] == "Dan"
    await sign_in(club, dan, 401)
    await club.wait(days=1)
    await sign_in(club, eve, 401)


@pytest.mark.settings(reply_address=ADDRESS)
async def test_an_answer_to_the_welcome_spends_the_link_that_it_quotes(club):
    await send(club, "dan@club.test")
    [welcome] = await club.mail()
    await answer(club, welcome, "Thank you all!")
    await sign_in(club, welcome, 401)


@pytest.mark.settings(rate_limit=1200)
async def test_many_welcomes_meet_no_quota_and_hold_up_no_other_mail(club):
    many = "\n".join(f"m{number}@club.test" for number in range(1000))
    assert (await send(club, many))["created"] == 1000
    await club.lobby()
    readers = [mail.to for mail in await club.mail()]
    assert len(readers) == PACE + 1 and "bob@club.test" in readers
    await club.wait(minutes=1)
    assert len(await club.mail()) == PACE


async def test_the_admin_sets_a_members_time_zone(club, ann):
    await club.admin.json("PATCH", f"/admin/players/{ann.id}", {"time_zone": "Asia/Tokyo"})
    await club.admin.json("PATCH", f"/admin/players/{ann.id}", {"time_zone": "Mars"}, 422)
    assert (await ann.get("/me"))["time_zone"] == "Asia/Tokyo"
