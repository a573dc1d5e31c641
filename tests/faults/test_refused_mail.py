"""The alert about a refused mail lasts only as long as that mail waits."""

import pytest

from turnpost.mail.smtp_errors import MessageRefused
from turnpost.service.outbox import send_mail


@pytest.mark.parametrize("during_the_refusal", [False, True])
async def test_the_alert_ends_when_a_later_mail_overtakes_the_refused_one(
    club, ann, bob, toy, during_the_refusal
):
    async def play(step):
        for player in (ann, bob):
            await player.send(game, step, "pass")
        await club.work()

    async def alerts():
        return (await club.admin.get("/admin/status"))["alerts"]

    async def overtake():
        await play(2)
        assert await club.mail("Ann") == []

    class Refusing:
        async def send(self, envelope_from, to, raw):
            if during_the_refusal:
                await overtake()
            raise MessageRefused("relay access denied")

    game = await toy()
    await play(1)
    await send_mail.send_next(club.server, Refusing())
    assert len(await alerts()) == 1
    if not during_the_refusal:
        await overtake()
    await club.wait(minutes=1)
    [later] = await club.mail()
    assert (later.to, "turn 3" in later.subject) == (ann.email, True)
    assert await alerts() == []
