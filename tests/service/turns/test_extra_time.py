"""A seat's time starts once it has been told of its turn."""

import asyncio
from datetime import timedelta

import pytest

from tests.harness.club import Mail, open_club, statuses
from tests.harness.post import ADDRESS, alerts, bounce_of, hand_in, on_one_database
from tests.harness.postfix import Postfix, needs_postfix
from tests.mail.smtp_server import PROVIDERS_REFUSALS
from turnpost.mail.transport import open_transport
from turnpost.service.common import outages
from turnpost.service.outbox import send_mail

DAY = timedelta(days=1).total_seconds()
BOOT = {"limit": "P1D", "on_timeout": "boot"}
SKIP = {"limit": "P1D", "on_timeout": "skip"}
FULL = "452 4.2.2 Mailbox full"


@pytest.fixture
async def club(tmp_path, database_url, smtp):
    settings = {"smtp_url": smtp.url, "mail_from": ADDRESS, "reply_address": ADDRESS}
    async with open_club(tmp_path, database_url, **settings) as opened:
        opened.everyone_is_told = False
        yield opened


@pytest.fixture
def start(club, ann, bob, toy):
    """A game whose first turn mail is still queued."""

    async def start(clock=BOOT, **options):
        lobby = await club.lobby(rules="toy", clock=clock, options=options)
        await club.mail()
        await bob.post(f"{lobby}/join")
        return lobby

    return start


async def send(club):
    transport = open_transport(club.server.settings)
    while await send_mail.send_next(club.server, transport):
        pass
    await transport.close()


async def bob_is_in(club, game):
    return statuses(await club.admin.get(game))[1] == "joined"


async def bob_is_booted_after_exactly(club, game, **span):
    await club.wait(seconds=timedelta(**span).total_seconds() - 1)
    was_in = await bob_is_in(club, game)
    await club.wait(seconds=1)
    return was_in and not await bob_is_in(club, game)


@on_one_database
@pytest.mark.parametrize("refusal", PROVIDERS_REFUSALS)
async def test_a_providers_refusal_boots_nobody_and_loses_no_mail(
    club, smtp, ann, bob, start, refusal
):
    game = await start()
    deadline = (await ann.get(game))["deadline"]
    smtp.answer(*refusal)
    await send(club)
    await club.wait(days=2)
    await send(club)
    now = await ann.get(game)
    assert (statuses(now), now["deadline"]) == (["joined", "joined"], deadline)
    assert (await bob.get("/me"))["mail_problem"] is None
    assert refusal[1] in (await alerts(club))[f"refusal {bob.id}"]
    said = "The server gave Bob extra time for turn 1, since their mail is being refused."
    assert said in await club.log(game)

    smtp.behave()
    await club.wait(hours=1)
    await send(club)
    [mail] = [mail for mail in smtp.to(bob.email) if "Your move" in mail["Subject"]]
    assert "Deadline: Thu 7 Mar 2030, 13:00 (UTC), with extra time" in Mail(mail.envelope.raw).text
    assert await alerts(club) == {}
    await ann.send(game, 1, "pass")
    assert await bob_is_booted_after_exactly(club, game, days=1)


async def test_mail_in_a_long_queue_puts_off_only_the_seat_that_it_is_for(club, ann, start):
    game = await start(SKIP)
    await ann.get(f"{game}/view")
    await club.wait(days=1)
    seats = (await ann.get(game))["seats"]
    assert [(seat["misses"], seat["extra_seconds"]) for seat in seats] == [(1, 0), (0, DAY)]
    assert "Bob <bob@club.test>" in (await alerts(club))["queue"]
    await send(club)
    await club.pass_time(seconds=1)
    club.now += timedelta(seconds=2)
    await club.admin.post(f"/admin{game}/resume")  # Any act has the heart beat.
    assert await alerts(club) == {}


@pytest.mark.parametrize("route", ["view", "steps/1/save"])
async def test_a_players_own_look_starts_their_time_and_no_later_one_does(
    club, ann, bob, start, route
):
    game = await start()
    await ann.send(game, 1, "pass")
    await club.wait(hours=5)
    await bob.get(f"{game}/{route}")
    await club.wait(hours=5)
    await bob.get(f"{game}/{route}")
    await send(club)
    assert await bob_is_booted_after_exactly(club, game, hours=19)


async def test_an_earlier_steps_save_tells_of_no_turn(club, ann, bob, start):
    game = await start()
    for player, step in ((ann, 1), (bob, 1), (ann, 2)):
        await player.send(game, step, "pass")
    await bob.get(f"{game}/steps/1/save")
    assert await bob_is_booted_after_exactly(club, game, days=8)


async def test_a_later_step_of_a_span_starts_no_time(club, ann, bob, start):
    game = await start(steps_a_turn=2)
    await send(club)
    await club.wait(hours=20)
    for player, step in ((ann, 1), (bob, 1), (ann, 2)):
        await player.send(game, step, "pass")
    await send(club)
    assert await bob_is_booted_after_exactly(club, game, hours=4)


@pytest.mark.parametrize("looked", [False, True])
async def test_a_bounce_that_blames_the_sender_undoes_the_sending(club, ann, bob, start, looked):
    game = await start()
    await ann.send(game, 1, "pass")
    [mail] = await club.mail("Bob")
    if looked:
        await bob.get(f"{game}/view")
    await hand_in(club, bounce_of(mail, status="5.7.26 Unauthenticated email is not accepted"))
    assert (await bob.get("/me"))["mail_problem"] is None
    await club.wait(hours=6)
    [again] = await club.mail("Bob")
    assert again.files == mail.files
    assert await bob_is_booted_after_exactly(club, game, hours=18 if looked else 24)


@pytest.mark.parametrize("why", ["unsubscribed", "dead"])
@pytest.mark.parametrize("mail_is_tried", [False, True])
async def test_who_gets_no_mail_counts_as_told_at_once(
    club, smtp, ann, bob, start, why, mail_is_tried
):
    if why == "dead":
        smtp.refuse(bob.email)
        await club.http.post("/api/v1/sign-in", json={"email": bob.email})
        await send(club)
        smtp.behave()
    else:
        await bob.json("PATCH", "/me", {"unsubscribed": True})
    game = await start()
    await ann.send(game, 1, "pass")
    if mail_is_tried:
        await send(club)
    await club.wait(hours=23)
    if mail_is_tried:
        # Turning the mail on again at the last moment gains nothing.
        await bob.json("PATCH", "/me", {"unsubscribed": False})
        await bob.post("/me/address/retry")
        await send(club)
    assert await bob_is_booted_after_exactly(club, game, hours=1)


@pytest.mark.parametrize(("refused", "days"), [("Bob", [8, 1, 1]), ("Ann Bob", [8, 8, 8])])
async def test_a_week_is_the_most_for_a_step_and_for_a_game_if_only_their_own_mail_fails(
    club, smtp, ann, start, refused, days
):
    game = await start(SKIP)
    for name in refused.split():
        smtp.refuse(club.players[name].email, FULL)
    taken = []
    for step in (1, 2, 3):
        await send(club)
        await ann.send(game, step, "pass")
        taken.append(0)
        while await club.step(game) == step:
            await club.wait(days=1)
            taken[-1] += 1
    assert taken == days


async def test_a_pause_gives_no_extra_time_twice(club, ann, start):
    game = await start()
    await ann.send(game, 1, "pass")
    await ann.post(f"{game}/pause")
    await club.wait(days=3)
    await ann.post(f"{game}/resume")
    await send(club)
    assert await bob_is_booted_after_exactly(club, game, days=1)


async def test_a_fixed_schedule_waits_for_an_untold_seat_only_until_it_commits(
    club, ann, bob, start
):
    game = await start({"schedule": {"at": "20:00", "time_zone": "UTC"}, "on_timeout": "skip"})
    await ann.send(game, 1, "pass")
    await club.wait(hours=9)
    assert await club.step(game) == 1
    await bob.send(game, 1, "pass")
    assert await club.step(game) == 2


async def test_a_seat_that_was_not_told_still_has_its_say_on_being_booted(club, ann, start):
    game = await start({"limit": "P1D"})
    await ann.send(game, 1, "pass")
    await club.wait(days=2)
    proposal = await ann.post(f"{game}/proposals", {"act": "boot", "seat": "Bob"})
    assert proposal["waiting_for"] == ["Bob"]


async def test_a_substitute_is_told_afresh(club, ann, start):
    game = await start()
    await ann.send(game, 1, "pass")
    await send(club)
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": "cat@club.test"})
    await club.wait(days=2)
    await send(club)
    assert await bob_is_booted_after_exactly(club, game, days=1)


async def invite_cat(ann, bob, game):
    act = {"act": "replace", "seat": "Bob", "email": "cat@club.test"}
    proposal = await ann.post(f"{game}/proposals", act)
    await bob.post(f"{game}/proposals/{proposal['id']}/agree")


async def test_a_substitute_whose_invitation_is_stuck_misses_no_later_step(
    club, smtp, ann, bob, start
):
    game = await start()
    await send(club)
    await bob.send(game, 1, "pass")
    smtp.refuse("cat@club.test", FULL)
    await invite_cat(ann, bob, game)
    await send(club)
    for step in (1, 2):
        await ann.send(game, step, "pass")
    await club.wait(days=2)
    smtp.behave()
    await send(club)
    await club.wait(hours=23)
    assert statuses(await ann.get(game))[1] == "invited"
    await club.wait(hours=1)
    assert statuses(await ann.get(game))[1] == "booted"


async def test_an_invitation_that_was_late_gives_extra_time_once(club, ann, bob, start):
    game = await start(SKIP)
    await ann.send(game, 1, "pass")
    await invite_cat(ann, bob, game)
    await club.wait(days=2)
    await send(club)
    await club.wait(days=1)
    await ann.send(game, 2, "pass")
    await club.wait(days=1)
    assert await club.step(game) == 3


async def test_the_alert_about_a_refusal_ends_when_its_player_unsubscribes(club, smtp, bob, start):
    await start()
    smtp.refuse(bob.email, FULL)
    await send(club)
    await bob.json("PATCH", "/me", {"unsubscribed": True})
    await club.wait(hours=1)
    await send(club)
    assert await alerts(club) == {}


async def test_the_alert_about_the_queue_outlasts_no_backlog(club, smtp, bob, start):
    await start()
    await club.wait(days=1)
    smtp.refuse(bob.email, FULL)
    for _ in range(3):
        await send(club)
        await club.pass_time(minutes=1)
    await send(club)
    club.now += outages.BEAT
    await outages.heartbeat(club.server)
    assert list(await alerts(club)) == [f"refusal {bob.id}"]


@on_one_database
async def test_mail_that_keeps_bouncing_arrives_soon_after_the_fault_is_mended(club, ann, start):
    game = await start()
    await ann.send(game, 1, "pass")
    for _ in range(12):
        for mail in await club.mail("Bob"):
            await hand_in(club, bounce_of(mail, status="5.7.26 Unauthenticated email"))
        await club.wait(hours=12)
    assert any("Your move" in mail.subject for mail in await club.mail("Bob"))


@needs_postfix
class TestThroughPostfix:
    @pytest.fixture
    def smtp(self):
        with Postfix([ADDRESS, "ann@club.test"]) as postfix:
            yield postfix

    async def test_denied_relay_boots_nobody(self, club, smtp, ann, bob, start):
        await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"email": "bob@far.test"})
        bob.email = "bob@far.test"
        smtp.configure(mynetworks="192.0.2.1", smtpd_relay_restrictions="reject_unauth_destination")
        game = await start()
        await send(club)
        await ann.send(game, 1, "pass")
        await club.wait(days=2)
        assert await bob_is_in(club, game)
        assert "Relay access denied" in (await alerts(club))[f"refusal {bob.id}"]

    @on_one_database
    @pytest.mark.parametrize(("command", "answer"), PROVIDERS_REFUSALS[1:-1])
    async def test_a_sending_cap_boots_nobody_and_loses_no_mail(
        self, club, smtp, ann, bob, start, command, answer
    ):
        stage = {"RCPT": "smtpd_recipient_restrictions", "DATA": "smtpd_end_of_data_restrictions"}
        smtp.configure(**{stage[command]: f"check_client_access static:{{{answer}}}"})
        game = await start()
        await send(club)
        await club.wait(days=2)
        assert statuses(await ann.get(game)) == ["joined", "joined"]
        assert answer.split()[-1] in (await alerts(club))[f"refusal {ann.id}"]
        smtp.configure(**{stage[command]: None})
        await send(club)
        mails = map(Mail, await asyncio.to_thread(smtp.wait_for, ann.email, 2))
        assert [len(mail.files) for mail in mails if "Your move" in mail.subject] == [1]

    async def test_a_refused_attachment_goes_again_as_a_link(self, club, smtp, ann, start):
        smtp.configure(mime_header_checks=r"regexp:{ {/\.json/ REJECT 5.7.0 No such attachments} }")
        await start()
        await send(club)
        [mail] = map(Mail, await asyncio.to_thread(smtp.wait_for, ann.email))
        assert not mail.files and "get it by the link above" in mail.text

    @pytest.mark.parametrize("status", ["5.7.26", "5.1.1"])
    async def test_its_bounce_kills_only_an_address_that_does_not_exist(
        self, club, smtp, ann, bob, start, status
    ):
        smtp.configure(transport_maps=f"inline:{{ {{bob@club.test = error:{status} refused}} }}")
        game = await start()
        await send(club)
        await ann.send(game, 1, "pass")
        await hand_in(club, *await asyncio.to_thread(smtp.wait_for, ADDRESS))
        await club.wait(days=1)
        is_dead = (await bob.get("/me"))["mail_problem"] is not None
        assert (is_dead, await bob_is_in(club, game)) == (status == "5.1.1", status != "5.1.1")
