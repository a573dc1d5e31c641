"""Which addresses a reply may come from, and go to."""

import pytest

from tests.harness.club import FACE_OFF, HOLD
from tests.harness.post import answer, bounce_of, hand_in, on_one_database, outcomes


@on_one_database
@pytest.mark.parametrize(
    ("own", "sender", "outcome"),
    [
        ("red+games@gmail.test", "red@gmail.test", "accepted"),
        ("red@gmail.test", "R.ed+phone@Gmail.test", "accepted"),
        ("red+games@gmail.test", "games@gmail.test", "wrong_sender"),
        ("red+games@gmail.test", "red+games@other.test", "wrong_sender"),
        ("red+games@gmail.test", "nobody", "wrong_sender"),
    ],
)
async def test_the_spellings_of_one_mailbox_are_one_sender(club, ann, bob, own, sender, outcome):
    await club.admin.json("PATCH", f"/admin/players/{ann.id}", {"email": own})
    ann.email = own
    await club.game(options=FACE_OFF)
    mail = [mail for mail in await club.mail() if mail.to == own][-1]
    [receipt] = await answer(club, mail, HOLD["Ann"], sender=sender)
    assert (await outcomes(club), receipt.to) == ([outcome], own)


async def test_mail_to_an_earlier_reply_address_is_acted_on(club, mails):
    club.server.settings.reply_address = "games@new.test"
    [receipt] = await answer(club, mails["Ann"], HOLD["Ann"])
    assert receipt.message["Reply-To"].endswith("@new.test")
    await hand_in(club, bounce_of(mails["Bob"]))
    assert [outcome.split()[0] for outcome in await outcomes(club)] == ["accepted", "bounce"]
