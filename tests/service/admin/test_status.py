from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.club import FACE_OFF, HOLD, URL
from turnpost.mail.smtp_errors import AddressRefused, ServerFault
from turnpost.rules.conquest import Conquest
from turnpost.service.common import alerts, outages
from turnpost.service.outbox import send_mail


class Refusing:
    def __init__(self, error):
        self.error = error

    async def send(self, envelope_from, to, raw):
        raise self.error


async def status(club):
    return await club.admin.get("/admin/status")


async def metrics(club):
    answer = await club.admin.request("GET", "/admin/metrics")
    assert answer.headers["content-type"].startswith("text/plain; version=0.0.4")
    return {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(answer.text)
        for sample in family.samples
    }


async def test_the_status_counts_games_and_shows_how_long_mail_has_waited(club):
    await club.lobby()
    paused = await club.game(options=FACE_OFF)
    await club.admin.post(f"/admin{paused}/pause")
    await club.wait(seconds=90)
    now, measured = await status(club), await metrics(club)
    assert now["games"] == {"lobby": 1, "playing": 0, "paused": 1, "finished": 0}
    assert now["outbox"] == {"queued": 6, "oldest_seconds": 90, "blocked": 0, "failed": 0}
    assert (now["players"], now["alerts"], now["held"]) == (2, [], False)
    assert measured["turnpost_outbox_age_seconds", "mail"] == 90
    assert measured["turnpost_outbox_age_seconds", "webhook"] == 0
    assert measured["turnpost_games", "paused"] == 1

    await club.mail()
    assert (await status(club))["outbox"]["queued"] == 0
    assert (await metrics(club))["turnpost_outbox_age_seconds", "mail"] == 0


async def test_a_step_is_overdue_only_once_the_time_lost_to_an_outage_has_passed_too(club):
    await club.game(options=FACE_OFF, clock={"limit": "PT1H"})
    club.now += timedelta(hours=5)
    stopped = await status(club)
    assert not stopped["worker_running"]
    assert stopped["worker_lag_seconds"] >= 4 * 3600

    await outages.heartbeat(club.server)
    running = await status(club)
    assert (running["worker_running"], running["overdue_steps"]) == (True, 0)
    await club.wait(minutes=61)
    assert (await metrics(club))["turnpost_overdue_steps",] == 1


async def test_mail_that_is_down_and_an_address_that_is_dead_both_show(club):
    await club.game(options=FACE_OFF)
    await send_mail.send_next(club.server, Refusing(AddressRefused("550 no such user")))
    await send_mail.send_next(club.server, Refusing(ServerFault("connection refused")))
    now = await status(club)
    assert now["mail_down_since"] == "2030-03-04T12:00:00Z"
    assert "mail" in [alert["subject"] for alert in now["alerts"]]
    assert (now["dead_addresses"], now["outbox"]["blocked"]) == (1, 1)
    assert (await metrics(club))["turnpost_mail_down",] == 1


async def test_a_failed_step_shows_and_its_alert_can_be_dismissed(club, ann, bob, monkeypatch):
    game = await club.game(options=FACE_OFF)
    monkeypatch.setattr(Conquest, "resolve", lambda *_: 1 / 0)
    for player in (ann, bob):
        await player.send(game, 1, HOLD[player.name])
    await club.work()
    now = await status(club)
    (alert,) = now["alerts"]
    assert now["failed_steps"] == 1

    await club.admin.json("DELETE", f"/admin/alerts/{alert['subject']}", status=204)
    await club.admin.json("DELETE", f"/admin/alerts/{alert['subject']}", status=404)
    now = await status(club)
    assert (now["alerts"], now["failed_steps"]) == ([], 1)


async def test_latency_is_counted_by_route_and_never_by_path(club, ann):
    game = await club.game(options=FACE_OFF)

    async def views():
        measured = await metrics(club)
        assert not [key for key in measured if game in "".join(key)]
        return sum(
            count
            for (name, *labels), count in measured.items()
            if name == "turnpost_request_seconds_count" and "/games/{id}/view" in "".join(labels)
        )

    before = await views()
    await ann.get(f"{game}/view")
    assert await views() == before + 1


async def test_only_the_admin_sees_or_changes_the_server(ann):
    await ann.get("/admin/status", 403)
    await ann.get("/admin/metrics", 403)
    await ann.json("DELETE", "/admin/alerts/mail", status=403)
    await ann.post("/admin/release", {"play_lost": False}, 403)


@pytest.mark.settings(admin_email="admin@club.test")
async def test_an_alert_and_its_mail_name_the_page_that_has_its_rows(club):
    async with club.server.db.write() as connection:
        await alerts.raise_once(club.server, connection, "outbox", "Mail 7 failed.")
    [alert], [mail] = (await status(club))["alerts"], await club.mail("admin")
    assert alert["page"] == "/admin/outbox?only=failed"
    assert mail.links == [URL + alert["page"]]
